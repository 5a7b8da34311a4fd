import type { Annotation, Exchange } from '../exchange.ts';
import type { Change, Counters, Disk } from './disk.ts';
import type { Pack } from './pack.ts';
import type { Row } from './row.ts';
import { rowAt, type Segment } from './segment.ts';
import type { Chunk } from './stream-chunk.ts';

/** The index of the last item whose key is at most `key`, or -1. */
function floorIndex<Item>(items: ArrayLike<Item>, key: number, keyOf: (item: Item) => number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const item = items[middle];
    if (item !== undefined && keyOf(item) <= key) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Roughly the bytes that an exchange takes before it is sealed. */
export function weigh({ request, response }: Pick<Exchange, 'request' | 'response'>): number {
  let bytes = request.url.length;
  for (const { headers, body } of response ? [request, response] : [request]) {
    bytes += body.bytes.length;
    for (const [name, value] of headers) bytes += name.length + value.length;
  }
  return bytes;
}

/**
 * What is held in memory of the stored traffic. It changes only after the disk has, and by the same `Change`, so the two
 * agree whatever fails. `segments` and `packs` are replaced and never edited, so a search can keep the ones it began with.
 */
export class History {
  readonly disk: Disk;
  counters: Counters = { nextId: 1, nextPart: 1, nextPack: 1, sweepDue: false };
  segments: readonly Segment[] = [];
  packs: readonly Pack[] = [];
  /** Exchanges that are not sealed yet, in order of id. They are all newer than those in segments. */
  readonly journal = new Map<number, Exchange>();
  readonly annotations = new Map<number, Annotation>();
  readonly streams = new Map<number, Chunk[]>();
  /** The ids of the parts that have a digest. */
  readonly partsByDigest = new Map<string, number>();
  journalBytes = 0;
  sealedCount = 0;
  /** Settles once memory has caught up with the write that is under way. */
  caughtUp: Promise<unknown> = Promise.resolve();

  constructor(disk: Disk, stored: Change) {
    this.disk = disk;
    this.#apply(stored);
  }

  /** One at a time. */
  commit(change: Change): Promise<void> {
    const applied = this.disk.commit(change).then(() => this.#apply(change));
    this.caughtUp = applied.catch(() => undefined);
    return applied;
  }

  locate(id: number): { segment: Segment; index: number } | undefined {
    const segment = this.segments[floorIndex(this.segments, id, ({ key }) => key)];
    const index = segment ? floorIndex(segment.ids, id, (other) => other) : -1;
    return segment?.ids[index] === id ? { segment, index } : undefined;
  }

  sealedRow(id: number): Row | undefined {
    const place = this.locate(id);
    return place && rowAt(place.segment, place.index);
  }

  has(id: number): boolean {
    return this.journal.has(id) || this.locate(id) !== undefined;
  }

  /** The only pack that could hold this part. */
  packOf(part: number): Pack | undefined {
    return this.packs[floorIndex(this.packs, part, ({ firstPart }) => firstPart)];
  }

  #apply(change: Change): void {
    this.counters = change.counters ?? this.counters;
    if (change.clearJournal) {
      this.journal.clear();
      this.journalBytes = 0;
    }
    for (const id of change.removedIds ?? []) {
      this.#setJournalEntry(id, undefined);
      this.annotations.delete(id);
      this.streams.delete(id);
    }
    for (const exchange of change.journal ?? []) {
      this.#setJournalEntry(exchange.id, exchange);
      // Journal writes leave the stored counters alone, to stay cheap.
      if (exchange.id >= this.counters.nextId) this.counters = { ...this.counters, nextId: exchange.id + 1 };
    }
    for (const { id, annotation } of change.annotations ?? []) this.annotations.set(id, annotation);
    for (const { chunk } of change.chunks ?? []) {
      const chunks = this.streams.get(chunk.exchangeId) ?? [];
      if (chunks.at(-1)?.first === chunk.first) chunks.pop();
      chunks.push(chunk);
      this.streams.set(chunk.exchangeId, chunks);
    }
    if (change.segments ?? change.removedSegments) this.#applySegments(change);
    if (change.packs ?? change.removedPacks) this.#applyPacks(change);
  }

  #setJournalEntry(id: number, exchange: Exchange | undefined): void {
    const old = this.journal.get(id);
    this.journalBytes += (exchange ? weigh(exchange) : 0) - (old ? weigh(old) : 0);
    if (exchange) this.journal.set(id, exchange);
    else this.journal.delete(id);
  }

  #applySegments({ segments = [], removedSegments = [] }: Change): void {
    const gone = new Set([...removedSegments, ...segments.map(({ key }) => key)]);
    this.segments = [...this.segments.filter(({ key }) => !gone.has(key)), ...segments].toSorted(
      (a, b) => a.key - b.key,
    );
    this.sealedCount = this.segments.reduce((sum, { ids }) => sum + ids.length, 0);
  }

  #applyPacks({ packs = [], removedPacks = [] }: Change): void {
    const gone = new Set(removedPacks);
    for (const { digests } of this.packs.filter(({ key }) => gone.has(key))) {
      for (const digest of digests.values()) this.partsByDigest.delete(digest);
    }
    const added = packs.map(({ pack }) => pack);
    for (const { digests } of added) {
      for (const [id, digest] of digests) this.partsByDigest.set(digest, id);
    }
    this.packs = [...this.packs.filter(({ key }) => !gone.has(key)), ...added].toSorted(
      (a, b) => a.firstPart - b.firstPart,
    );
  }
}
