import { Parser } from 'htmlparser2';
import { type HttpResponse, mediaType } from '../exchange.ts';
import { isRecord, parseJson } from '../select/json.ts';
import { isCsrfName, type Named } from './places.ts';

const CSRF_STEM = /[cx]srf|forgery|_token|verificationtoken|sectok|crumb|sesskey|form_key|nonce|requesttoken/i;
/** `csrfToken: '…'` in a script, or `"csrf": "…"` in JSON. */
const ASSIGNED = /([cx]srf[\w-]{0,20})["']?\s{0,3}[:=]\s{0,3}["']([\w+/=:.-]{8,500})["']/gi;
const FIELD_TAG = /<(?:input|meta)\s[^<>]{0,2000}>/gi;
const TOKEN_KEYS = [/^access_?token$/i, /^(?:(?:auth|session|bearer|api)_?)?token$|^jwt$/i];
const MAX_SIGN_IN_CHARS = 100_000;

export function csrfTokensIn({ headers }: HttpResponse, text: string): Named[] {
  const found = headers.map(([name, value]) => ({ name: name.toLowerCase(), value }));
  const type = mediaType(headers);
  if (/html|json/.test(type) && CSRF_STEM.test(text)) {
    for (const [, name = '', value = ''] of text.matchAll(ASSIGNED)) found.push({ name, value });
    const onopentag = (tag: string, { name = '', value, content }: Record<string, string>): void => {
      if (tag === 'input' || tag === 'meta') found.push({ name, value: value ?? content ?? '' });
    };
    // Every page of a long history passes here, so only the tags that may hold a token are parsed.
    const tags = text.match(FIELD_TAG)?.filter((tag) => CSRF_STEM.test(tag)) ?? [];
    if (type.includes('html')) new Parser({ onopentag }).end(tags.join(''));
  }
  // `csrf-param` and `csrfHeaderName` say where the token goes.
  return found.filter(({ name, value }) => value !== '' && isCsrfName(name) && !/param|header|name$/i.test(name));
}

/** The bearer token in a sign-in's JSON answer, at its top or one level down. */
export function issuedTokenIn(text: string): string | undefined {
  const json = text.length < MAX_SIGN_IN_CHARS && /token|jwt/i.test(text) ? parseJson(text) : undefined;
  if (!isRecord(json)) return undefined;
  const entries = [json, ...Object.values(json).flatMap((value) => (isRecord(value) ? [value] : []))].flatMap(
    (record) => Object.entries(record),
  );
  return TOKEN_KEYS.flatMap((pattern) =>
    entries.flatMap(([key, value]) => (pattern.test(key) && typeof value === 'string' && value ? [value] : [])),
  )[0];
}
