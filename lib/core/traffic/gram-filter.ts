import { codeAt } from '../code-at.ts';
import type { Bytes } from '../exchange.ts';
import { foldCase } from '../query/fold.ts';

// One bit for each run of four characters. A clear bit proves that a text holds no literal with that run in it.
// The hash is part of the stored format.

const GRAM = 4;
const MULTIPLIER = 0x9e3779b1;
const HASH_BITS = 22;
const MIN_BYTES = 16;
const MAX_BYTES = 2 ** HASH_BITS / 8;
/** A filter is halved for as long as no more than this share of its bits would be set. */
const MAX_FILL = 0.3;

const BITS_SET = Uint8Array.from({ length: 256 }, (_, byte) => byte.toString(2).replaceAll('0', '').length);

function shift(gram: number, code: number): number {
  return (gram << 8) | ((code ^ (code >>> 8)) & 0xff);
}

function hash(gram: number): number {
  return Math.imul(gram, MULTIPLIER) >>> (32 - HASH_BITS);
}

/** For ASCII, and each unit that has been met and folds to a single one, that one. It spares a folded copy of every text. */
const FOLDED = new Uint16Array(0x1_00_00);
for (let code = 0; code < 0x80; code++) FOLDED[code] = codeAt(foldCase(String.fromCharCode(code)), 0);

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

function maskOf(filter: Bytes): number {
  return (filter.length * 8 - 1) | 0;
}

function addGram(filter: Bytes, mask: number, gram: number): number {
  const bit = hash(gram) & mask;
  filter[bit >>> 3] = (filter[bit >>> 3] ?? 0) | (1 << (bit & 7));
  return gram;
}

/** Goes on from the gram `before`, and gives the last. */
function addText(filter: Bytes, text: string, before = 0): number {
  const mask = maskOf(filter);
  let gram = before;
  for (let index = 0, { length } = text; index < length; index++) {
    const known = FOLDED[codeAt(text, index)] ?? 0;
    if (known !== 0) {
      gram = addGram(filter, mask, shift(gram, known));
      continue;
    }
    const character = String.fromCodePoint(text.codePointAt(index) ?? 0);
    const folded = foldCase(character);
    const isSimple = folded.length === 1 && character.length === 1 && character.isWellFormed();
    if (isSimple) FOLDED[codeAt(character, 0)] = codeAt(folded, 0);
    for (let unit = 0; unit < folded.length; unit++) gram = addGram(filter, mask, shift(gram, codeAt(folded, unit)));
    index += character.length - 1;
  }
  return gram;
}

/** The same for a text's bytes, which spares decoding them. What is not in `FOLDED` is decoded, up to the next ASCII. */
function addUtf8(filter: Bytes, bytes: Bytes): void {
  const [mask, folded, length] = [maskOf(filter), FOLDED, bytes.length | 0];
  let gram = 0;
  for (let at = 0; at < length;) {
    // Nearly every imported byte passes through this loop, which is twice as fast for being bare.
    for (; at < length; at++) {
      const byte = bytes[at] ?? 0;
      if (byte >= 0x80) break;
      gram = (gram << 8) | (folded[byte] ?? 0);
      addGram(filter, mask, gram);
    }
    if (at === length) return;
    const start = at;
    const known = folded[unitAt(bytes, at)] ?? 0;
    if (known === 0) {
      while (at < length && (bytes[at] ?? 0) >= 0x80) at++;
      gram = addText(filter, decoder.decode(bytes.subarray(start, at)), gram);
    } else {
      gram = addGram(filter, mask, shift(gram, known));
      at += (bytes[at] ?? 0) < 0xe0 ? 2 : 3;
    }
  }
}

/** 0 unless the bytes from here are the shortest form of one UTF-16 unit, in two or three. */
function unitAt(bytes: Bytes, at: number): number {
  const first = bytes[at] ?? 0;
  const second = (bytes[at + 1] ?? 0) ^ 0x80;
  if (first < 0xe0) return first >= 0xc2 && second < 0x40 ? ((first & 0x1f) << 6) | second : 0;
  const third = (bytes[at + 2] ?? 0) ^ 0x80;
  const unit = ((first & 0x0f) << 12) | (second << 6) | third;
  return first < 0xf0 && (second | third) < 0x40 && unit >= 0x800 ? unit : 0;
}

function shrink(filter: Bytes): Bytes {
  if (filter.length <= MIN_BYTES) return filter;
  const half = new Uint8Array(filter.length / 2);
  let bitsSet = 0;
  for (let index = 0; index < half.length; index++) {
    const byte = (filter[index] ?? 0) | (filter[index + half.length] ?? 0);
    half[index] = byte;
    bitsSet += BITS_SET[byte] ?? 0;
  }
  return bitsSet > half.length * 8 * MAX_FILL ? filter : shrink(half);
}

/** Holds the texts, each a string or its UTF-8, in their case-folded form. It spends at most about one bit for each unit of them. */
export function buildFilter(texts: readonly (string | Bytes)[]): Bytes {
  const characters = texts.reduce((sum, text) => sum + text.length, 0);
  const bytes = 2 ** Math.round(Math.log2(characters / 8));
  const filter = new Uint8Array(Math.min(MAX_BYTES, Math.max(MIN_BYTES, bytes)));
  for (const text of texts) {
    if (typeof text === 'string') addText(filter, text);
    else addUtf8(filter, text);
  }
  return shrink(filter);
}

export function mayHold(filter: Bytes, literal: string): boolean {
  const mask = maskOf(filter);
  let gram = 0;
  for (let index = 0; index < literal.length; index++) {
    gram = shift(gram, literal.charCodeAt(index));
    const bit = hash(gram) & mask;
    if (index >= GRAM - 1 && ((filter[bit >>> 3] ?? 0) & (1 << (bit & 7))) === 0) return false;
  }
  return true;
}
