import { type Bytes, joinBytes } from '../exchange.ts';
import { MAX_ITEM_BYTES } from './file-chunks.ts';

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

/**
 * Cuts the members of `log.entries` out of a stream of JSON, for `JSON.parse` to read one at a time. It only follows
 * strings and brackets, which makes it several times faster than a streaming parser.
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

  /** The entries that end in this chunk, with `undefined` for one that is too large. The chunk itself is not kept. */
  push(chunk: Bytes): (Bytes | undefined)[] {
    const entries: (Bytes | undefined)[] = [];
    for (let start = 0; start < chunk.length;) {
      const entry = this.#entry;
      if (!entry) {
        start = this.#findEntry(chunk, start);
        continue;
      }
      const end = this.#findEnd(chunk, start, entry);
      const piece = end === undefined ? chunk.slice(start) : chunk.subarray(start, end);
      entry.size += piece.length;
      if (entry.size <= MAX_ITEM_BYTES) entry.pieces.push(piece);
      else entry.pieces = [];
      if (end === undefined) break;
      entries.push(entry.pieces.length > 1 ? joinBytes(entry.pieces) : entry.pieces[0]);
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

  /** Nearly every byte of the file passes through this loop, so its state is held in locals. */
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
