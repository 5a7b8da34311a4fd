import { codeAt } from '../code-at.ts';

const GRAM = 3;
const BITS = 5;
const MASK = (1 << (GRAM * BITS)) - 1;
const LOW = (1 << BITS) - 1;

/**
 * Finds any of a few dozen short words, ignoring case. Every imported byte passes through here, and one table look-up
 * a character is several times faster than a regular expression with as many alternatives.
 */
export class StemScanner {
  readonly #grams = new Uint8Array(MASK + 1);
  readonly #exact: RegExp;

  /** A stem has at least two characters. */
  constructor(stems: readonly string[]) {
    this.#exact = new RegExp(stems.map((stem) => RegExp.escape(stem)).join('|'), 'iy');
    for (const stem of stems) {
      const head = (((stem.charCodeAt(0) & LOW) << BITS) | (stem.charCodeAt(1) & LOW)) << BITS;
      if (stem.length < GRAM) this.#grams.fill(1, head, head + LOW + 1);
      else this.#grams[head | (stem.charCodeAt(2) & LOW)] = 1;
    }
  }

  /** Where the next stem starts, or -1. */
  next(text: string, from: number): number {
    const grams = this.#grams;
    let gram = 0;
    for (let at = from, { length } = text; at < length; at++) {
      gram = ((gram << BITS) | (codeAt(text, at) & LOW)) & MASK;
      if (grams[gram] === 0) continue;
      const start = at - GRAM + 1;
      this.#exact.lastIndex = start;
      if (start >= from && this.#exact.test(text)) return start;
    }
    return -1;
  }
}
