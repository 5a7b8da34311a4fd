import { Cookie, defaultPath, pathMatch } from 'tough-cookie';
import { bodyText } from '../body-text.ts';
import { headerValues, type HttpRequest, type HttpResponse, type NewExchange } from '../exchange.ts';
import { decodePercent } from '../secrets/escapes.ts';
import { originOf } from '../secrets/head-slots.ts';
import { MIN_VALUE_LENGTH } from '../secrets/randomness.ts';
import { isRecord, parseJson } from '../select/json.ts';
import { decodeJwt } from '../tokens/jwt.ts';
import { csrfTokensIn, issuedTokenIn } from './handed-out.ts';
import {
  cookiesOf,
  fieldsOf,
  isCredentialHeader,
  isCsrfName,
  isSessionCookie,
  isTokenField,
  type Named,
} from './places.ts';
import type { Site, SiteCookie } from './stored.ts';
import { isRenewal, isSignInUrl, loginOf } from './turns.ts';

const MOST_COOKIES = 180;
const MOST_TOKENS = 20;
const MAX_READ_BYTES = 2 * 1024 * 1024;

/** The site for a URL's origin, which is added if it is new. */
export function siteFor(sites: Site[], url: string): Site {
  const origin = originOf(url) ?? '';
  const found = sites.find((site) => site.origin === origin);
  if (found) return found;
  const site: Site = { origin, cookies: [], headers: [], fields: [], csrf: [] };
  sites.push(site);
  return site;
}

function put(list: Named[], fresh: readonly Named[]): Named[] {
  const byName = new Map(list.map((item) => [item.name, item]));
  for (const { name, value } of fresh) {
    byName.delete(name);
    byName.set(name, { name, value });
  }
  return [...byName.values()].slice(-MOST_TOKENS);
}

export function cookiesFor(site: Site, url: string, now: number): SiteCookie[] {
  const path = URL.parse(url)?.pathname ?? '/';
  return site.cookies
    .filter((cookie) => pathMatch(path, cookie.path) && (cookie.expires ?? Infinity) > now)
    .toSorted((a, b) => b.path.length - a.path.length);
}

/** Takes the credentials that a request of this user carried. */
export function takeSent(site: Site, request: HttpRequest): void {
  for (const { name, value } of cookiesOf(request)) {
    const namesakes = site.cookies.filter((cookie) => cookie.name === name);
    if (namesakes.some((cookie) => cookie.value === value)) continue;
    const replaced = cookiesFor({ ...site, cookies: namesakes }, request.url, 0)[0];
    const others = site.cookies.filter((cookie) => cookie !== replaced);
    site.cookies = [...others, { name, value, path: replaced?.path ?? '/' }].slice(-MOST_COOKIES);
  }
  const named = ([name, value]: readonly [string, string]): Named => ({ name: name.toLowerCase(), value });
  const fields = fieldsOf(request);
  site.headers = put(site.headers, request.headers.filter(isCredentialHeader).map(named));
  site.fields = put(site.fields, fields.filter(isTokenField));
  const offered = [...request.headers.map(named), ...fields];
  // A token that repeats a cookie is taken from that cookie when it is needed.
  const inCookies = new Set(site.cookies.flatMap(({ value }) => [value, decodePercent(value)]));
  site.csrf = put(
    site.csrf,
    offered.filter(({ name, value }) => value.length >= MIN_VALUE_LENGTH && isCsrfName(name) && !inCookies.has(value)),
  );
}

function takeCookies(site: Site, url: string, response: HttpResponse, at: number): Named[] {
  const issued: Named[] = [];
  for (const line of headerValues(response.headers, 'set-cookie')) {
    const parsed = Cookie.parse(line, { loose: true });
    if (!parsed) continue;
    const { key: name, value } = parsed;
    const path = parsed.path ?? defaultPath(URL.parse(url)?.pathname);
    const expires = parsed.expiryTime(new Date(at)) ?? Infinity;
    // A cookie that was only seen being sent has a guessed path, so a namesake at the root gives way too.
    site.cookies = site.cookies.filter((cookie) => cookie.name !== name || ![path, '/'].includes(cookie.path));
    if (expires <= at) continue;
    const cookie = { name, value, path, ...(Number.isFinite(expires) && { expires }) };
    site.cookies = [...site.cookies, cookie].slice(-MOST_COOKIES);
    if (isSessionCookie(cookie)) issued.push(cookie);
  }
  return issued;
}

/** Follows what a response hands out. Gives the values among it that say who is signed in. */
export function takeReceived(site: Site, { request, response, startedAt }: NewExchange): Named[] {
  if (!response) return [];
  const issued = takeCookies(site, request.url, response, startedAt);
  const text = (response.body.bytes.length <= MAX_READ_BYTES && bodyText(response)) || '';
  site.csrf = put(site.csrf, csrfTokensIn(response, text));

  // A token in any other answer may be someone else's.
  const token = issuedTokenIn(text);
  if (token === undefined || !(isSignInUrl(request.url) || isRenewal(request) || loginOf(request))) return issued;
  const { issued: old } = site;
  const renewed = ({ name, value }: Named): Named => ({ name, value: old ? value.replace(old, () => token) : value });
  Object.assign(site, { issued: token, headers: site.headers.map(renewed), fields: site.fields.map(renewed) });
  return [...issued, { name: 'issued', value: token }];
}

export function heldValues({ cookies, headers, fields, issued }: Site): Named[] {
  const token = issued === undefined ? [] : [{ name: 'issued', value: issued }];
  return [...cookies.filter(isSessionCookie), ...headers, ...fields, ...token];
}

/** What it holds, in words and without values. */
export function describeHeld(sites: readonly Site[]): string[] {
  const words = sites.flatMap(({ cookies, headers, fields, csrf, issued }) => [
    ...cookies.map(({ name }) => `cookie ${name}`),
    ...headers.map(({ name }) => `header ${name}`),
    ...fields.map(({ name }) => `parameter ${name}`),
    ...(issued !== undefined && headers.length === 0 ? ['bearer token'] : []),
    ...(csrf.length > 0 ? ['CSRF token'] : []),
  ]);
  return [...new Set(words)];
}

export function jwtClaims(value: string): Record<string, unknown> | undefined {
  const claims = parseJson(decodeJwt(value)?.claims ?? '');
  return isRecord(claims) ? claims : undefined;
}

export function expiryOf(sites: readonly Site[]): number | undefined {
  const times = sites.flatMap((site) => [
    ...site.cookies.filter(isSessionCookie).flatMap(({ expires }) => expires ?? []),
    ...heldValues(site).flatMap(({ value }) => {
      const { exp } = jwtClaims(value) ?? {};
      return typeof exp === 'number' && Math.abs(exp) < 1e12 ? exp * 1000 : [];
    }),
  ]);
  return times.length > 0 ? Math.min(...times) : undefined;
}

/** The exchange as if its answer had set only some of its cookies. */
export function keepingCookies(exchange: NewExchange, keeps: (name: string, line: string) => boolean): NewExchange {
  const { response } = exchange;
  if (!response) return exchange;
  const headers = response.headers.filter(
    ([header, line]) => header.toLowerCase() !== 'set-cookie' || keeps(line.split('=', 1)[0]?.trim() ?? '', line),
  );
  return { ...exchange, response: { ...response, headers } };
}
