import { fromByteString, textBody, toByteString } from '../body-text.ts';
import type { Body, Header, HttpRequest } from '../exchange.ts';
import { READ_METHODS } from '../request/routine.ts';
import { decodePercent } from '../secrets/escapes.ts';
import { originOf } from '../secrets/head-slots.ts';
import { MIN_VALUE_LENGTH } from '../secrets/randomness.ts';
import { SYNTAXES } from '../secrets/slot.ts';
import { cookiesFor } from './jar.ts';
import {
  bodyFieldsByByte,
  cookiesOf,
  type Field,
  isCredentialHeader,
  isCsrfName,
  isTokenField,
  type Named,
  urlFields,
  withoutScheme,
} from './places.ts';
import type { Site } from './stored.ts';

/** These speak of a copy in one user's cache, and would get an answer with no content. */
export const CACHE_VALIDATOR = /^if-(?:none-match|modified-since)$/i;

/** What takes a credential's place. With `undefined`, it is dropped. */
type Substitute = (credential: Named) => string | undefined;

const find = (list: readonly Named[] | undefined, wanted: string): string | undefined =>
  list?.find(({ name }) => name.toLowerCase() === wanted.toLowerCase())?.value;

function substitutes(request: HttpRequest, site: Site | undefined, cookies: readonly Named[]): Substitute {
  return ({ name, value }) => {
    if (!site) return undefined;
    if (!isCsrfName(name)) return find(site.fields, name) ?? site.issued;
    // Where the token repeats a cookie, it has to repeat this user's.
    const twin = cookiesOf(request).find((cookie) => [cookie.value, decodePercent(cookie.value)].includes(value));
    const own = twin && find(cookies, twin.name);
    if (twin && own !== undefined) return twin.value === value ? own : decodePercent(own);
    return site.csrf.at(-1)?.value ?? cookies.find((cookie) => isCsrfName(cookie.name))?.value;
  };
}

function rewrite(text: string, fields: readonly Field[], substitute: Substitute): string {
  let result = text;
  for (const field of fields.filter((each) => isCsrfName(each.name) || isTokenField(each)).toReversed()) {
    const value = substitute(field);
    let [head, tail] = [result.slice(0, field.start), result.slice(field.end)];
    if (value === undefined && field.syntax === 'form') {
      head = head.slice(0, Math.max(head.lastIndexOf('&'), head.indexOf('?')) + 1);
      if (tail.startsWith('&')) tail = tail.slice(1);
      else head = head.replace(/[?&]$/, '');
    }
    result = head + (value === undefined && field.syntax === 'form' ? '' : encoded(field, value ?? '')) + tail;
  }
  return result;
}

function encoded({ syntax }: Field, value: string): string {
  return toByteString(textBody(SYNTAXES[syntax].encode(value)).bytes);
}

function rewriteBody(request: HttpRequest, substitute: Substitute): Body {
  const { text, fields } = bodyFieldsByByte(request);
  const rewritten = rewrite(text, fields, substitute);
  return rewritten === text ? request.body : { ...request.body, bytes: fromByteString(rewritten) };
}

function ownHeaders(request: HttpRequest, site: Site | undefined): Header[] {
  if (!site) return [];
  const { headers, issued } = site;
  if (headers.length > 0 || issued === undefined) return headers.map(({ name, value }) => [name, value]);
  // It has not been seen in use, so it goes where the request's maker put theirs.
  const [name = 'Authorization', value = 'Bearer token'] = request.headers.find(isCredentialHeader) ?? [];
  return [[name, value.slice(0, value.length - withoutScheme(value).length) + issued]];
}

/** The request with none of its maker's credentials, and with those that `sites` holds for its origin. */
export function applyCredentials(request: HttpRequest, sites: readonly Site[], now: number): HttpRequest {
  const site = sites.find(({ origin }) => origin === originOf(request.url));
  const cookies = site ? cookiesFor(site, request.url, now) : [];
  const substitute = substitutes(request, site, cookies);
  const own = ownHeaders(request, site);
  const inUrl = (url: string, by: Substitute): string => rewrite(url, urlFields(url), by);

  const kept = request.headers.flatMap((header): Header[] => {
    const [name, value] = header;
    const lower = name.toLowerCase();
    if (lower === 'cookie' || isCredentialHeader(header) || own.some(([key]) => key.toLowerCase() === lower)) return [];
    if (CACHE_VALIDATOR.test(name) && READ_METHODS.has(request.method)) return [];
    if (lower === 'referer') return [[name, inUrl(value, () => undefined)]];
    if (!isCsrfName(name)) return [header];
    // A constant such as `X-CSRF: 1` only proves that a script sent the request.
    const token = value.length < MIN_VALUE_LENGTH ? value : substitute({ name, value });
    return token === undefined ? [] : [[name, token]];
  });
  const line = cookies.map(({ name, value }) => (name === '' ? value : `${name}=${value}`)).join('; ');
  return {
    method: request.method,
    url: inUrl(request.url, substitute),
    headers: [...kept, ...own, ...(line === '' ? [] : [['Cookie', line] as const])],
    body: rewriteBody(request, substitute),
  };
}
