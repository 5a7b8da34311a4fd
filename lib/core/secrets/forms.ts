import { decodeLayer } from './escapes.ts';
import { MIN_VALUE_LENGTH } from './randomness.ts';

/** One way to write a value. In Base64, the character on either side may hold some of its bits. */
export interface Form {
  text: string;
  sharesBefore: boolean;
  sharesAfter: boolean;
}

const encoder = new TextEncoder();

function plain(text: string): Form {
  return { text, sharesBefore: false, sharesAfter: false };
}

/** The Base64 characters that depend on these bytes alone, when `offset` other bytes precede them in their group. */
function base64Form(padded: Uint8Array, offset: number): Form {
  const bytes = padded.slice(2 - offset);
  const text = bytes.toBase64().slice(Math.ceil((offset * 8) / 6), Math.floor((bytes.length * 8) / 6));
  return { text, sharesBefore: offset > 0, sharesAfter: bytes.length % 3 !== 0 };
}

function encodedForms(spelling: string): Form[] {
  const padded = encoder.encode(`  ${spelling}`);
  return [plain(padded.slice(2).toHex()), base64Form(padded, 0), base64Form(padded, 1), base64Form(padded, 2)];
}

/** Escapes in the text are undone before a search, so escaped spellings are listed only inside Base64 and hex. */
export function formsOf(value: string): Form[] {
  if (/^[\w.-]*$/.test(value)) return [plain(value), ...encodedForms(value)];
  const decoded = decodeLayer(value);
  const spellings = [value, decoded, decodeLayer(decoded)].filter(({ length }) => length >= MIN_VALUE_LENGTH);
  const json = JSON.stringify(value).slice(1, -1);
  const escaped = [encodeURIComponent(value.toWellFormed()), json, json.replaceAll('/', '\\/')];
  return [...[...new Set(spellings)].map(plain), ...[...new Set([...spellings, ...escaped])].flatMap(encodedForms)];
}
