import { exactText, textBody } from '../body-text.ts';
import { type Header, headerValue, mediaType } from '../exchange.ts';
import { splitHead } from '../formats/raw-http.ts';
import { parseHeaderLine } from '../request/order.ts';
import type { Pasted } from './parse-curl.ts';

export const REQUEST_LINE =
  /^([A-Z][A-Z-]{1,30}) {1,8}((?:\/|https?:\/\/)\S*)(?: {1,8}HTTP\/[\d.]{1,3})?[ \t]*(?:\r?\n|$)/;

/** Raw HTTP does not say whether it went over TLS. */
function schemeFor(host: string, hints: readonly (string | undefined)[], notes: string[]): string {
  const known = hints.map((url) => URL.parse(url ?? '')).find((url) => url?.host === host.toLowerCase());
  if (known) return known.protocol;
  if (/:(?:80|443)$/.test(host)) return host.endsWith(':80') ? 'http:' : 'https:';
  const scheme = /^(?:localhost|127\.[\d.]+|\[::1\])(?::\d+)?$/i.test(host) ? 'http' : 'https';
  notes.push(`The text does not say whether it is http or https, so ${scheme} was chosen.`);
  return `${scheme}:`;
}

/** Copying adds line breaks at the end, and a text box turns CR LF into LF. */
function bodyOf(text: string, headers: readonly Header[], notes: string[]): string {
  if (text.trim() === '' && headerValue(headers, 'content-length') !== String(text.length)) return '';
  if (mediaType(headers).startsWith('multipart/')) {
    if (text.includes('\r')) return text;
    notes.push('The line breaks of the multipart body were changed to CR LF.');
    return text.replaceAll('\n', '\r\n');
  }
  const extra = textBody(text).bytes.length - Number(headerValue(headers, 'content-length'));
  return extra > 0 && /^[\r\n]+$/.test(text.slice(-extra)) ? text.slice(0, -extra) : text;
}

export function parseRaw(text: string, currentUrl: string | undefined): Pasted {
  const [, method = '', target = ''] = REQUEST_LINE.exec(text) ?? [];
  const { lines, rest } = splitHead(new TextEncoder().encode(text));
  const headers = lines.slice(1).flatMap((line) => (line.trim() === '' ? [] : [parseHeaderLine(line.trimEnd())]));
  if (/chunked/i.test(headerValue(headers, 'transfer-encoding') ?? ''))
    throw new Error('A browser cannot send a chunked body. Join the chunks and remove Transfer-Encoding.');

  const notes: string[] = [];
  const body = textBody(bodyOf(exactText(rest) ?? '', headers, notes));
  if (!target.startsWith('/')) return { request: { method, url: target, headers, body }, notes };
  const host = headerValue(headers, 'host') ?? headerValue(headers, ':authority') ?? URL.parse(currentUrl ?? '')?.host;
  if (!host) throw new Error('This request names no host. Add a Host header, or write the whole URL.');
  const scheme = schemeFor(host, [headerValue(headers, 'origin'), headerValue(headers, 'referer'), currentUrl], notes);
  return { request: { method, url: `${scheme}//${host}${target}`, headers, body }, notes };
}
