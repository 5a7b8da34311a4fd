import { sha256 } from '@noble/hashes/sha2.js';

const MARKER_START = 'zq';
const MARKER_LETTERS = 7;
export const MARKER = new RegExp(`${MARKER_START}[a-z]{${MARKER_LETTERS}}`);

/** Where a marker stands, or -1. An application may change its case. */
export const findMarker = (text: string, marker: string): number => text.search(new RegExp(marker, 'i'));

const hash = (text: string): Uint8Array => sha256(new TextEncoder().encode(text));

/** Tells values apart, and holds none of them. */
export function fingerprint(value: unknown): string {
  return hash(JSON.stringify(value)).toHex().slice(0, 12);
}

/** Values that stand nowhere by chance. The same seed gives the same ones, so a resumed step knows its own. */
export class Markers {
  readonly #seed: string;
  #count = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** Lower-case letters alone, which pass any filter and any change of case. */
  word(): string {
    const letters = Array.from(this.#bytes().subarray(0, MARKER_LETTERS), (byte) => 97 + (byte % 26));
    return MARKER_START + String.fromCharCode(...letters);
  }

  number(digits: number): number {
    const least = 10 ** (digits - 1);
    return least + (new DataView(this.#bytes().buffer).getUint32(0) % (9 * least));
  }

  /** A host that cannot exist. */
  host(): string {
    return `${this.word()}.invalid`;
  }

  #bytes(): Uint8Array {
    return hash(`${this.#seed} ${this.#count++}`);
  }
}
