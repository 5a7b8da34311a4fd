import { toByteString } from '../body-text.ts';
import { decodeLayer } from './escapes.ts';
import { MIN_VALUE_LENGTH } from './randomness.ts';

/** One way to write a value. In Base64, the character on either side may hold some of its bits. */
export interface Form {
  text: string;
  sharesBefore: boolean;
  sharesAfter: boolean;
}

const HEX_PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));
const encoder = new TextEncoder();

export function plain(text: string): Form {
  return { text, sharesBefore: false, sharesAfter: false };
}

/** The Base64 characters that depend on these bytes alone, when `offset` other bytes precede them in their group. */
function base64Form(bytes: string, offset: number): Form {
  const length = offset + bytes.length;
  const text = btoa(bytes.padStart(length)).slice(Math.ceil((offset * 8) / 6), Math.floor((length * 8) / 6));
  return { text, sharesBefore: offset > 0, sharesAfter: length % 3 !== 0 };
}

function encodedForms(spelling: string): Form[] {
  const bytes = /^[ -~]*$/.test(spelling) ? spelling : toByteString(encoder.encode(spelling));
  let hex = '';
  for (let at = 0; at < bytes.length; at++) hex += HEX_PAIRS[bytes.charCodeAt(at)] ?? '';
  return [plain(hex), base64Form(bytes, 0), base64Form(bytes, 1), base64Form(bytes, 2)];
}

/** The value itself comes first. A text's escapes are undone for a search, so escaped spellings are only encoded. */
export function formsOf(value: string): Form[] {
  if (/^[\w.-]*$/.test(value)) return [plain(value), ...encodedForms(value)];
  const decoded = decodeLayer(value);
  const spellings = [value, decoded, decodeLayer(decoded)].filter(({ length }) => length >= MIN_VALUE_LENGTH);
  const json = JSON.stringify(value).slice(1, -1);
  const escaped = [encodeURIComponent(value.toWellFormed()), json, json.replaceAll('/', '\\/')];
  return [...[...new Set(spellings)].map(plain), ...[...new Set([...spellings, ...escaped])].flatMap(encodedForms)];
}
