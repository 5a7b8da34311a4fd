import { boundedBody, textBody } from '../body-text.ts';
import { type Body, EMPTY_BODY, type Header, headerValue, type HttpRequest } from '../exchange.ts';
import { applyInsertions } from '../insertion/apply.ts';
import type { Lens } from '../lens.ts';
import { FRAMING } from './framing.ts';
import type { RequestEdits } from './order.ts';
import { type Swap, swapInBody, swapVisible } from './swap.ts';

const FRAGMENT = 'Not sent: a browser drops a # and all that follows it from a URL. Write it as %23, or leave it out.';

/** The request that a new one is edited from. */
export function blankRequest(userAgent: string): HttpRequest {
  const headers: Header[] = [
    ['User-Agent', userAgent],
    ['Accept', '*/*'],
  ];
  return { method: 'GET', url: '', headers, body: EMPTY_BODY };
}

/** HTTP/2 splits cookies over several lines and adds pseudo-headers; neither can be sent as recorded. */
function portableHeaders(headers: readonly Header[]): Header[] {
  const cookies = headers.filter(([name]) => name.toLowerCase() === 'cookie');
  return headers.flatMap((header): Header[] => {
    if (header[0].startsWith(':')) return [];
    if (header === cookies[0]) return [[header[0], cookies.map(([, value]) => value).join('; ')]];
    return cookies.includes(header) ? [] : [header];
  });
}

export function withoutFraming(request: HttpRequest): HttpRequest {
  return { ...request, headers: portableHeaders(request.headers).filter(([name]) => !FRAMING.has(name.toLowerCase())) };
}

function editHeaders(headers: readonly Header[], { setHeaders = [], removeHeaders = [] }: RequestEdits): Header[] {
  if (removeHeaders.some((name) => /[:=]/.test(name.slice(1)))) {
    throw new Error(
      'remove_headers takes names alone, such as "Cookie". To drop one cookie, set the header without it.',
    );
  }
  const dropped = new Set(
    [...removeHeaders, ...setHeaders.map(([name]) => name)].map((name) => name.trim().toLowerCase()),
  );
  return [...headers.filter(([name]) => !dropped.has(name.toLowerCase())), ...portableHeaders(setHeaders)];
}

/** Joined as text, because a URL parser would quietly tidy the very things that a test is about. */
function editUrl(original: string, url: string | undefined): string {
  if (url === undefined) return original;
  if (/^\s*[a-z][\w+.-]*:\/\//i.test(url)) return url;
  if (original !== '' && url.startsWith('/')) return new URL(original).origin + url;
  if (original !== '' && url.startsWith('?')) return original.replace(/[?#].*/s, '') + url;
  const others = original === '' ? '' : ', or as a path that starts with /';
  throw new Error(`Write the URL in full, starting with http:// or https://${others}.`);
}

/** Whoever meant to take a credential away must learn that it is still there. */
export function idleRemovals({ headers }: HttpRequest, { removeHeaders = [] }: RequestEdits): string[] {
  const absent = removeHeaders.filter((name) => headerValue(headers, name.trim()) === undefined);
  if (absent.length === 0) return [];
  const present = portableHeaders(headers).map(([name]) => name);
  return [`NOT REMOVED, as there is no such header: ${absent.join(', ')}. The original had: ${present.join(', ')}.`];
}

function editBody(original: Body, body: RequestEdits['body']): Body {
  if (body === undefined) return original;
  return typeof body === 'string' ? textBody(body) : boundedBody(body);
}

function applySwap(request: HttpRequest, swap: Swap, lens: Lens): HttpRequest {
  // The origin is left alone: swapping "1" for "2" means an id, never the address 127.0.0.1.
  const [, origin = '', rest = ''] = /^([^/]*\/\/[^/?#]*)?(.*)$/s.exec(request.url) ?? [];
  const path = swapVisible(rest, lens.url(request.url).replace(/^[^/]*\/\/[^/?#]*/, ''), swap);
  const body = swapInBody(request, lens, swap);
  if (path === undefined && body === undefined) {
    throw new Error('The text to find is in neither the path, the query nor the body. Check it with get_exchange.');
  }
  if (path !== undefined && swap.replace.includes('#')) throw new Error(FRAGMENT);
  return { ...request, url: origin + (path ?? rest), body: body ?? request.body };
}

export function applyEdits(original: HttpRequest, edits: RequestEdits, lens: Lens): HttpRequest {
  if (edits.url?.includes('#')) throw new Error(FRAGMENT);
  const request: HttpRequest = {
    method: edits.method ?? original.method,
    url: editUrl(original.url, edits.url),
    headers: editHeaders(withoutFraming(original).headers, edits),
    body: editBody(original.body, edits.body),
  };
  const swapped = edits.swap ? applySwap(request, edits.swap, lens) : request;
  return edits.insertions ? applyInsertions(swapped, edits.insertions, lens) : swapped;
}
