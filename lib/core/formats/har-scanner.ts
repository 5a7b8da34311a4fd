import { ByteFinder } from '../byte-finder.ts';
import { type Bytes, joinBytes } from '../exchange.ts';
import { MAX_ITEM_BYTES } from './file-chunks.ts';

const LINE_FEED = 0x0a;
const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const SPACE = 0x20;
/** A square bracket differs from its curly twin in this bit alone. */
const CURLY_BIT = 0x20;
const OPEN = 0x7b;
const CLOSE = 0x7d;
/** Inside the document, its `log` and that log's `entries`. */
const ENTRIES_DEPTH = 3;
const LONGEST_KEY = 'entries'.length;
/** For each chunk. A wrong guess may cost a pass over the rest of it. */
const MOST_WRONG_GUESSES = 2;
const LONGEST_SEAM = 64;

export const NOT_JSON = Symbol('not JSON');
export const TOO_LARGE = Symbol('too large');

type Parse<Entry> = (bytes: Bytes) => Entry | typeof NOT_JSON;

/**
 * The bytes from one entry's last, just before `end`, to the first of the `next`, and to its first key if there is no
 * indentation. A tool writes them alike each time, so their next place is probably the end of an entry.
 */
function seamBetween(chunk: Bytes, end: number, next: number): ByteFinder | undefined {
  const near = chunk.subarray(end - 1, end + LONGEST_SEAM);
  const gap = near.subarray(0, next - end + 2);
  const length = gap.includes(LINE_FEED) ? gap.length : near.indexOf(COLON) + 1;
  return length >= gap.length ? new ByteFinder(near.subarray(0, length)) : undefined;
}

/**
 * Cuts the members of `log.entries` out of a stream of JSON, for `JSON.parse` to read one at a time. It only follows
 * strings and brackets, which makes it several times faster than a streaming parser. Most entries are not even
 * followed: their end is guessed, and the guess is right if they parse, since an object has only one end.
 */
export class HarScanner {
  sawLog = false;
  sawEntries = false;
  #depth = 0;
  #inString = false;
  #escaped = false;
  /** The start of the latest string, and the key last met at each depth above the entries. */
  #string = '';
  readonly #keys = ['', '', ''];
  #inEntries = false;
  /** The entry that is still open. Past the size limit it is only counted. */
  #entry: { pieces: Bytes[]; size: number; depth: number } | undefined;

  /** Whether the input so far ends between documents. */
  get isComplete(): boolean {
    return this.#depth === 0;
  }

  /** The entries that end in this chunk. The chunk itself is not kept. */
  push<Entry>(chunk: Bytes, parse: Parse<Entry>): (Entry | typeof NOT_JSON | typeof TOO_LARGE)[] {
    const entries: (Entry | typeof NOT_JSON | typeof TOO_LARGE)[] = [];
    let wrongGuesses = 0;
    let seam: ByteFinder | undefined;
    for (let start = 0; start < chunk.length;) {
      const entry = this.#entry;
      if (!entry) {
        const next = this.#findEntry(chunk, start);
        if (start > 0 && wrongGuesses < MOST_WRONG_GUESSES) seam ??= seamBetween(chunk, start, next);
        const end = seam && chunk[next] === OPEN ? seam.indexIn(chunk, next) + 1 : 0;
        const guessed = end > 0 ? parse(chunk.subarray(next, end)) : NOT_JSON;
        if (guessed === NOT_JSON) {
          if (seam) wrongGuesses++;
          [start, seam] = [next, undefined];
        } else {
          entries.push(guessed);
          [start, this.#entry] = [end, undefined];
        }
        continue;
      }
      const end = this.#findEnd(chunk, start, entry);
      const piece = end === undefined ? chunk.slice(start) : chunk.subarray(start, end);
      entry.size += piece.length;
      if (entry.size <= MAX_ITEM_BYTES) entry.pieces.push(piece);
      else entry.pieces = [];
      if (end === undefined) break;
      const bytes = entry.pieces.length > 1 ? joinBytes(entry.pieces) : entry.pieces[0];
      entries.push(bytes ? parse(bytes) : TOO_LARGE);
      this.#entry = undefined;
      start = end;
    }
    return entries;
  }

  #findEntry(chunk: Bytes, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at] ?? 0;
      if (this.#inString) {
        this.#inString = this.#escaped || byte !== QUOTE;
        this.#escaped = !this.#escaped && byte === BACKSLASH;
        if (this.#inString && this.#string.length <= LONGEST_KEY) this.#string += String.fromCharCode(byte);
      } else if (byte <= SPACE || byte === COMMA) {
        continue;
      } else if ((byte | CURLY_BIT) === CLOSE) {
        this.#depth = Math.max(0, this.#depth - 1);
        this.#inEntries = false;
      } else if (this.#inEntries) {
        this.#entry = { pieces: [], size: 0, depth: 0 };
        return at;
      } else if ((byte | CURLY_BIT) === OPEN) {
        this.#open(byte !== OPEN);
      } else if (byte === QUOTE && this.#depth > 0) {
        this.#inString = true;
        this.#string = '';
      } else if (byte === COLON && this.#depth < ENTRIES_DEPTH) {
        this.#keys[this.#depth] = this.#string;
      }
    }
    return chunk.length;
  }

  #open(isArray: boolean): void {
    const depth = ++this.#depth;
    if (depth < ENTRIES_DEPTH) this.#keys[depth] = '';
    if (this.#keys[1] !== 'log') return;
    this.sawLog = true;
    this.#inEntries = isArray && depth === ENTRIES_DEPTH && this.#keys[2] === 'entries';
    this.sawEntries ||= this.#inEntries;
  }

  /** Every byte of a large entry passes through this loop, so its state is held in locals. */
  #findEnd(chunk: Bytes, from: number, entry: { depth: number }): number | undefined {
    const { length } = chunk;
    let { depth } = entry;
    let inString = this.#inString;
    let at = this.#escaped ? from + 1 : from;
    this.#inString = false;
    this.#escaped = false;
    while (at < length) {
      const byte = chunk[at++] ?? 0;
      if (inString) {
        if (byte === BACKSLASH) at++;
        else if (byte === QUOTE) inString = false;
      } else if (byte === QUOTE) inString = true;
      else if ((byte | CURLY_BIT) === OPEN) depth++;
      // A member that is no object, such as `null`, ends at the comma or bracket after it.
      else if (depth === 0 && (byte === COMMA || (byte | CURLY_BIT) === CLOSE)) return at - 1;
      else if ((byte | CURLY_BIT) === CLOSE && --depth === 0) return at;
    }
    entry.depth = depth;
    this.#inString = inString;
    this.#escaped = at > length;
    return undefined;
  }
}
