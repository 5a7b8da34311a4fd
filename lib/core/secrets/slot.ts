import { escapeUTF8 } from 'entities/escape';
import { decodeBackslashes, decodeEntities, decodeForm, decodePercent } from './escapes.ts';
import type { Span } from './handle.ts';
import { formPairs } from './pairs.ts';

export type Syntax = 'url' | 'form' | 'json' | 'json-literal' | 'xml' | 'cookie' | 'raw';

/** One value in a request: a cookie's, a header's or a field's. */
export interface Slot extends Span {
  /** As in `SecretUse`. */
  place: string;
  syntax: Syntax;
}

function same(text: string): string {
  return text;
}

function percentEncode(value: string): string {
  return encodeURIComponent(value.toWellFormed());
}

export function jsonEscape(value: string): string {
  return JSON.stringify(value).slice(1, -1);
}

export const SYNTAXES: Record<Syntax, { decode(raw: string): string; encode(value: string): string }> = {
  url: { decode: decodePercent, encode: percentEncode },
  form: { decode: decodeForm, encode: percentEncode },
  json: { decode: decodeBackslashes, encode: jsonEscape },
  'json-literal': {
    decode: same,
    encode: (value) => (/^-?(?:0|[1-9]\d*)$/.test(value) ? value : JSON.stringify(value)),
  },
  xml: { decode: decodeEntities, encode: escapeUTF8 },
  // A cookie is kept as it was sent. Only a value from elsewhere can hold what would end it.
  cookie: { decode: same, encode: (value) => (/[;\p{Cc}]/u.test(value) ? percentEncode(value) : value) },
  raw: { decode: same, encode: same },
};

export function slotValue(text: string, { start, end, syntax }: Slot): string {
  return SYNTAXES[syntax].decode(text.slice(start, end));
}

export function* formSlots(text: string, span: Span, noun: string): Generator<Slot> {
  for (const { name, start, end } of formPairs(text, span)) {
    if (name !== '') yield { start, end, place: `${noun} ${decodeForm(name)}`, syntax: 'form' };
  }
}
