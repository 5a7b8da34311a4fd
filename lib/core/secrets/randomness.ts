import { decodePercent } from './escapes.ts';
import type { Kind } from './names.ts';

/** Who chose a value. A lens cannot tell, so what it meets first may be the agent's own words. */
export type Author = 'tester' | 'target' | 'unknown' | 'agent';

/** Nothing shorter is masked by value. */
export const MIN_VALUE_LENGTH = 6;

const JUDGED_LENGTH = 200;
const ORDINARY =
  /^(?:-?\d{1,5}(?:[.x]\d{1,4}){0,2}|(?:[A-Z]?[a-z]{1,11}|[A-Z]{1,8})(?:[-_/ ,](?:[A-Z]?[a-z]{1,9}|[A-Z]{1,8}))?)$/;
const CAMEL_WORD = '[A-Z][a-z]{2,14}|Id|To|By|In|Of|Or|Is|On|At|JSON|URL|URI|API|RPC|HTTP|HTML|XML';
const WORD = new RegExp(`^(?:\\d{1,13}|(?:[a-z]{1,15}|[A-Z]{1,12}|[a-z]{0,15}(?:${CAMEL_WORD})+)\\d{0,4})$`);
const UNPRONOUNCEABLE = /[b-df-hj-np-tv-xz]{6}|^[B-DF-HJ-NP-TV-XZ]{6}/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;

/** Words that fill every site's traffic. Blanking one would ruin the text, and its gaps would spell the password. */
const WEB_WORD =
  /^(?:passwords?|administrator|username|default|undefined|function|document|localhost|required|security|customer|internet|database|application|response|base64|sha256|sha512|oauth2)$/i;

/** A setting such as `en-GB`, `dark` or `20`. */
export function isOrdinary(value: string): boolean {
  return ORDINARY.test(value) && !UNPRONOUNCEABLE.test(value);
}

export function looksRandom(value: string): boolean {
  if (value.length < 8) return false;
  const sample = value.slice(0, JUDGED_LENGTH);
  let unwordly = 0;
  for (const run of sample.split(/[^A-Za-z\d]+/)) {
    if (!WORD.test(run) || UNPRONOUNCEABLE.test(run)) unwordly += run.length;
  }
  return unwordly >= 8 || UUID.test(sample);
}

/** Letters with a digit or a symbol that words, paths and member expressions do not have. */
export function looksLikePassword(value: string): boolean {
  return value.length >= MIN_VALUE_LENGTH && /\p{L}/u.test(value) && /[\d!@#$%^&*?+~]/.test(value) && !/\s/.test(value);
}

/** Whether a value in a position of this kind is to be masked. */
export function isCredential(kind: Kind, value: string): boolean {
  switch (kind) {
    case 'password':
      return value !== '';
    case 'token':
      return !/^(?:|true|false|null|undefined|\$\{[a-z_$.]+\}\W*)$/i.test(value);
    case 'likely':
      return value !== '' && !isOrdinary(value);
    case 'code':
      return /^\d{6,8}$/.test(value) || (!/[\s(<]/.test(value) && looksRandom(value));
    case 'possible':
      return value.length >= 16 && !/\s|:\/\/|^\//.test(value) && looksRandom(value);
  }
}

/** The floor of length and randomness above which a value is masked wherever it appears. */
export function clearsFloor(value: string, kind: Kind, author: Author): boolean {
  if (author === 'agent' || value.length < MIN_VALUE_LENGTH || WEB_WORD.test(value)) return false;
  if (new Set(value.slice(0, JUDGED_LENGTH)).size < 4) return false;
  // A cookie often holds the path to return to, which only its escapes would make look random.
  if (kind === 'possible') return looksRandom(decodePercent(value));
  if (kind === 'password') {
    if (author === 'tester') return value.length >= 8 || !/^(?:[a-z]+|\d+)$/i.test(value);
    if (value.length > MIN_VALUE_LENGTH && looksLikePassword(value) && !/[/.=:]/.test(value)) return true;
  }
  if (looksRandom(value)) return true;
  const named = kind === 'password' || kind === 'token' || kind === 'likely';
  if (!named || author === 'unknown' || isOrdinary(value) || /\s/.test(value)) return false;
  return value.length >= 12 || (value.length >= 8 && looksLikePassword(value));
}
