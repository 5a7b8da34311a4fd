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

/** For each UTF-16 unit that has been met and folds to a single unit, that unit. It spares a folded copy of every text. */
const FOLDED = new Uint16Array(0x1_00_00);

function addGram(filter: Bytes, gram: number): number {
  const bit = hash(gram) & (filter.length * 8 - 1);
  filter[bit >>> 3] = (filter[bit >>> 3] ?? 0) | (1 << (bit & 7));
  return gram;
}

function addText(filter: Bytes, text: string): void {
  let gram = 0;
  for (let index = 0, { length } = text; index < length; index++) {
    const known = FOLDED[codeAt(text, index)] ?? 0;
    if (known !== 0) {
      gram = addGram(filter, shift(gram, known));
      continue;
    }
    const character = String.fromCodePoint(text.codePointAt(index) ?? 0);
    const folded = foldCase(character);
    const isSimple = folded.length === 1 && character.length === 1 && character.isWellFormed();
    if (isSimple) FOLDED[codeAt(character, 0)] = codeAt(folded, 0);
    for (let unit = 0; unit < folded.length; unit++) gram = addGram(filter, shift(gram, codeAt(folded, unit)));
    index += character.length - 1;
  }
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

/** Holds the texts in their case-folded form, and spends at most about one bit a character. */
export function buildFilter(texts: readonly string[]): Bytes {
  const characters = texts.reduce((sum, text) => sum + text.length, 0);
  const bytes = 2 ** Math.round(Math.log2(characters / 8));
  const filter = new Uint8Array(Math.min(MAX_BYTES, Math.max(MIN_BYTES, bytes)));
  for (const text of texts) addText(filter, text);
  return shrink(filter);
}

export function mayHold(filter: Bytes, literal: string): boolean {
  const mask = filter.length * 8 - 1;
  let gram = 0;
  for (let index = 0; index < literal.length; index++) {
    gram = shift(gram, literal.charCodeAt(index));
    const bit = hash(gram) & mask;
    if (index >= GRAM - 1 && ((filter[bit >>> 3] ?? 0) & (1 << (bit & 7))) === 0) return false;
  }
  return true;
}
