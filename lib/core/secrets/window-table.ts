const FIELDS = 4;
const FILTER_WORDS_PER_HEAD = 4;
const MOST_FILTER_WORDS = 2 ** 18;

/**
 * A multimap from a 32-bit hash to pairs of integers. It is asked about every character of every masked text and may
 * hold half a million entries, so it lives in typed arrays, behind a filter that fits the processor's cache.
 */
export class WindowTable {
  size = 0;
  #filter = new Int32Array(1024 * FILTER_WORDS_PER_HEAD);
  #heads = new Int32Array(1024);
  /** Hash, next entry, and the pair. Entries count from 1, so that 0 ends a chain. */
  #entries = new Int32Array(1024 * FIELDS);

  /** A hash is in the table only if `word & filterBits(hash)` is all of those bits, for the word at `hash >>> shift`. */
  get filter(): { words: Int32Array; shift: number } {
    return { words: this.#filter, shift: shiftFor(this.#filter) };
  }

  add(hash: number, first: number, second: number): void {
    if (this.size + 1 === this.#heads.length) this.#grow();
    const at = ++this.size * FIELDS;
    this.#entries[at] = hash;
    this.#entries[at + 2] = first;
    this.#entries[at + 3] = second;
    this.#link(this.size);
  }

  /** The next entry with this hash after the one given, or the first. 0 when there is none. */
  next(hash: number, after = 0): number {
    let entry = after === 0 ? (this.#heads[hash >>> shiftFor(this.#heads)] ?? 0) : this.#field(after, 1);
    while (entry !== 0 && this.#field(entry, 0) !== hash) entry = this.#field(entry, 1);
    return entry;
  }

  pair(entry: number): [number, number] {
    return [this.#field(entry, 2), this.#field(entry, 3)];
  }

  #field(entry: number, index: number): number {
    return this.#entries[entry * FIELDS + index] ?? 0;
  }

  #link(entry: number): void {
    const hash = this.#field(entry, 0);
    const [bucket, word] = [hash >>> shiftFor(this.#heads), hash >>> shiftFor(this.#filter)];
    this.#filter[word] = (this.#filter[word] ?? 0) | filterBits(hash);
    this.#entries[entry * FIELDS + 1] = this.#heads[bucket] ?? 0;
    this.#heads[bucket] = entry;
  }

  #grow(): void {
    const entries = new Int32Array(this.#entries.length * 2);
    entries.set(this.#entries);
    this.#entries = entries;
    this.#heads = new Int32Array(this.#heads.length * 2);
    this.#filter = new Int32Array(Math.min(this.#heads.length * FILTER_WORDS_PER_HEAD, MOST_FILTER_WORDS));
    for (let entry = 1; entry <= this.size; entry++) this.#link(entry);
  }
}

/** A place is a hash's first bits. The length is a power of two. */
function shiftFor({ length }: Int32Array): number {
  return Math.clz32(length) + 1;
}

export function filterBits(hash: number): number {
  return (1 << hash) | (1 << (hash >>> 5)) | (1 << (hash >>> 9));
}
