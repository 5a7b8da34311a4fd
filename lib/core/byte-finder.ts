import type { Bytes } from './exchange.ts';

const LONGEST_SKIP = 255;

/** Horspool's search, which looks at only a few of the bytes that it passes. Typed arrays can find just one byte. */
export class ByteFinder {
  readonly #wanted: Bytes;
  /** For each byte that may lie under the last wanted one, how far the search can move on. */
  readonly #skips = new Uint8Array(256);

  constructor(wanted: Bytes) {
    this.#wanted = wanted;
    this.#skips.fill(Math.min(wanted.length, LONGEST_SKIP));
    for (const [at, byte] of wanted.subarray(0, -1).entries()) {
      this.#skips[byte] = Math.min(wanted.length - 1 - at, LONGEST_SKIP);
    }
  }

  /** Where the wanted bytes next begin, or -1. */
  indexIn(bytes: Bytes, from = 0): number {
    const [wanted, skips] = [this.#wanted, this.#skips];
    const last = wanted.length - 1;
    for (let at = from; at + last < bytes.length; at += skips[bytes[at + last] ?? 0] ?? 1) {
      let same = last;
      while (same >= 0 && bytes[at + same] === wanted[same]) same--;
      if (same < 0) return at;
    }
    return -1;
  }
}
