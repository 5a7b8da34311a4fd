import { bodyText, toByteString } from '../body-text.ts';
import { type Header, headerValues, type HttpRequest } from '../exchange.ts';
import { bodySlots } from '../secrets/body-slots.ts';
import { urlSlots } from '../secrets/head-slots.ts';
import { kindOfName, snakeCase } from '../secrets/names.ts';
import { cookiePairs } from '../secrets/pairs.ts';
import { isCredential, looksRandom } from '../secrets/randomness.ts';
import { type Slot, slotValue } from '../secrets/slot.ts';

const MAX_SLOTS = 5000;

const CSRF_NAME =
  /[cx]srf|forgery|authenticity_token|request_?verification_?token|^(?:sectok|(?:jenkins_)?crumb|sesskey|form_key|form_token|user_token|(?:x_)?wp_?nonce|(?:x_)?requesttoken)$/;
const TOKEN_FIELD =
  /^(?:(?:access|auth|api|session|bearer|private|id|oauth)_?token|token|jwt|auth|api_?key|sid|(?:j|php)?sess(?:ion)?_?(?:id|key)?)$/;
const USER_HEADER =
  /^(?:x-(?:(?:auth-|remote-)?user(?:-?id|-?name)?|auth|access|session(?:-?id)?|identity|login)|authentication)$/i;
const TRACING_HEADER = /request|trace|span|correlation|idempoten|version|build|b3|datadog|newrelic/i;
const SESSION_COOKIE = /sess|sid$|auth|token|jwt|login|logged|remember|identity|^u(?:ser)?_?(?:id|name)?$/i;
/** Set by analytics, consent banners, load balancers and one-time messages, whoever is signed in. */
const BYSTANDER_COOKIE =
  /^(?:_ga|_gid|_gat|_gcl|_fb[pc]|_hj|_pk_|_cl[cs]k|_uet|_dd_s|__utm|__cf|cf_|__stripe|ajs_|amp_|mp_|ph_|intercom|optanon|awsalb)|consent|flash|redirect/i;

export interface Named {
  name: string;
  value: string;
}

export function isCsrfName(name: string): boolean {
  return name === '_token' || CSRF_NAME.test(snakeCase(name));
}

export function isCredentialHeader([name, value]: Header): boolean {
  if (/^(?:cookie|sec-.*)$/i.test(name) || isCsrfName(name)) return false;
  const kind = kindOfName(name);
  return (kind !== undefined && isCredential(kind, value)) || USER_HEADER.test(name) || /^eyJ[\w-]+\.eyJ/.test(value);
}

/** The name of a header of the app's own whose random value may say who is asking, though its name does not. */
export function opaqueHeaderIn({ headers }: HttpRequest): string | undefined {
  return headers.find(
    ([name, value]) => /^x-/i.test(name) && !TRACING_HEADER.test(name) && !isCsrfName(name) && looksRandom(value),
  )?.[0];
}

/** Whether a cookie may be what says who is signed in. */
export function isSessionCookie({ name, value }: Named): boolean {
  if (value === '' || value === 'deleted' || isCsrfName(name) || BYSTANDER_COOKIE.test(name)) return false;
  return SESSION_COOKIE.test(name) || looksRandom(value);
}

/** Values are as they were sent, quotes included. */
export function cookiesOf({ headers }: Pick<HttpRequest, 'headers'>): Named[] {
  return headerValues(headers, 'cookie').flatMap((line) =>
    Array.from(cookiePairs(line, { start: 0, end: line.length }), ({ name, start, end }) => {
      const quotes = line[start - 1] === '"' ? 1 : 0;
      return { name, value: line.slice(start - quotes, end + quotes) };
    }),
  );
}

export interface Field extends Slot, Named {}

function fields(text: string, slots: Iterable<Slot>): Field[] {
  return Iterator.from(slots)
    .take(MAX_SLOTS)
    .map((slot) => ({
      ...slot,
      name: slot.place.replace(/^(?:path parameter|\w+) /, ''),
      value: slotValue(text, slot),
    }))
    .toArray();
}

export function urlFields(url: string): Field[] {
  return fields(url, urlSlots(url));
}

/** Offsets are into `text`, which has a character for each byte, so that an upload survives an edit. */
export function bodyFieldsByByte({ headers, body }: HttpRequest): { text: string; fields: Field[] } {
  const text = toByteString(body.bytes);
  return { text, fields: fields(text, bodySlots(headers, text)) };
}

/** The named values of the query and the body. */
export function fieldsOf(request: HttpRequest): Field[] {
  const text = bodyText(request) ?? '';
  return [...urlFields(request.url), ...fields(text, bodySlots(request.headers, text))];
}

export function csrfFieldsOf(request: HttpRequest): Named[] {
  const named = [...request.headers.map(([name, value]) => ({ name, value })), ...fieldsOf(request)];
  return named.filter(({ name }) => isCsrfName(name));
}

export function carriesCsrfToken(request: HttpRequest): boolean {
  return csrfFieldsOf(request).some(({ value }) => value !== '');
}

export function isTokenField({ name, value }: Named): boolean {
  const kind = kindOfName(name);
  return TOKEN_FIELD.test(snakeCase(name)) && isCredential(kind ?? 'likely', value);
}

/** The values in a request that say who is asking, each named by its place. */
export function sessionValues(request: HttpRequest): Named[] {
  const inHead = [
    ...cookiesOf(request).filter(isSessionCookie),
    ...request.headers
      .filter(isCredentialHeader)
      .map(([name, value]) => ({ name: name.toLowerCase(), value: withoutScheme(value) })),
  ];
  // Beside a cookie, a token in a URL is more often that of one link.
  return inHead.length > 0 ? inHead : fieldsOf(request).filter(isTokenField);
}

export function withoutScheme(value: string): string {
  return value.replace(/^[A-Za-z-]{3,15} +/, '');
}
