import { errorMessage } from '../errors.ts';
import type { Annotation, Body, Exchange, ExchangeSummary, NewExchange, StreamMessage } from '../exchange.ts';
import type { Query } from '../query/query.ts';
import { Serial } from '../waiting.ts';
import type { Change, Disk } from './disk.ts';
import { History, weigh } from './history.ts';
import { loading } from './load.ts';
import { packSize } from './pack.ts';
import { removal, sweep } from './prune.ts';
import { readExchanges, readInBatches } from './read.ts';
import { toRow, toSummary } from './row.ts';
import { reseal, seal } from './seal.ts';
import { Searcher } from './search/searcher.ts';
import { segmentSize } from './segment.ts';
import { sharedWrites } from './shared-writes.ts';
import type { SearchOptions, TrafficRecord, TrafficStore } from './store.ts';
import { buildChunks, isFull, type NewChunk } from './stream-chunk.ts';

/** The journal is sealed when it reaches either size. It has no filters, so every search reads all of it. */
interface JournalLimits {
  rows: number;
  bytes: number;
}

const JOURNAL_LIMITS: JournalLimits = { rows: 500, bytes: 2 * 1024 * 1024 };

interface Appended {
  id: number;
  messages: readonly StreamMessage[];
}

/** Storing a view of a buffer would store the whole buffer. */
function withOwnBytes<Holder extends { body: Body }>(holder: Holder): Holder {
  const { bytes } = holder.body;
  if (bytes.length === bytes.buffer.byteLength) return holder;
  return { ...holder, body: { ...holder.body, bytes: new Uint8Array(bytes) } };
}

function journalEntry(exchange: Exchange): Exchange {
  const { annotation: _keptApart, request, response, ...rest } = exchange;
  return { ...rest, request: withOwnBytes(request), ...(response && { response: withOwnBytes(response) }) };
}

function sum<Item>(items: Iterable<Item>, sizeOf: (item: Item) => number): number {
  return Iterator.from(items).reduce((total, item) => total + sizeOf(item), 0);
}

class StoredTraffic implements TrafficStore {
  readonly #history: History;
  readonly #limits: JournalLimits;
  readonly #searcher: Searcher;
  readonly #queue = new Serial();
  readonly #add = sharedWrites(this.#queue, (calls: (readonly NewExchange[])[]) => this.#writeExchanges(calls));
  readonly #append = sharedWrites(this.#queue, (calls: Appended[]) => this.#writeMessages(calls));

  constructor(history: History, limits: JournalLimits) {
    this.#history = history;
    this.#limits = limits;
    this.#searcher = new Searcher(history);
    // If this fails too, the sweep stays due, and the next `remove` reports why.
    if (history.counters.sweepDue) this.#queue.run(() => sweep(history)).catch(() => undefined);
  }

  get count(): number {
    return this.#history.sealedCount + this.#history.journal.size;
  }

  get nextId(): number {
    return this.#history.counters.nextId;
  }

  async add(exchanges: readonly NewExchange[]): Promise<number[]> {
    return this.#add([...exchanges], sum(exchanges, weigh));
  }

  load(records: readonly TrafficRecord[], nextId = 0): Promise<void> {
    return this.#queue.run(async () => this.#history.commit(await loading(this.#history, records, nextId)));
  }

  async get(id: number): Promise<Exchange | undefined> {
    const [exchange] = await readExchanges(this.#history, [id]);
    return exchange;
  }

  read(ids: Iterable<number>): AsyncIterable<Exchange> {
    return readInBatches(this.#history, ids);
  }

  summary(id: number): ExchangeSummary | undefined {
    const entry = this.#history.journal.get(id);
    const row = entry ? toRow(entry, []) : this.#history.sealedRow(id);
    const annotation = this.#history.annotations.get(id);
    return row && (annotation ? { ...toSummary(row), annotation } : toSummary(row));
  }

  search(query: Query, options: SearchOptions = {}): Promise<Uint32Array> {
    return this.#searcher.search(query, options);
  }

  replace(id: number, exchange: NewExchange): Promise<void> {
    return this.#queue.run(async () => {
      this.#require(id);
      const history = this.#history;
      const place = history.locate(id);
      const entry = journalEntry({ ...exchange, id });
      await history.commit(place ? await reseal(history, place.segment, entry) : { journal: [entry] });
      this.#searcher.invalidate([id]);
    });
  }

  annotate(id: number, annotation: Annotation): Promise<void> {
    return this.#queue.run(async () => {
      this.#require(id);
      await this.#history.commit({ annotations: [{ id, annotation }] });
      this.#searcher.invalidate([id]);
    });
  }

  async addStreamMessages(id: number, messages: readonly StreamMessage[]): Promise<void> {
    await this.#append(
      { id, messages: messages.map(withOwnBytes) },
      sum(messages, ({ body }) => body.bytes.length),
    );
  }

  async streamMessages(
    id: number,
    { offset, limit }: { offset: number; limit: number },
  ): Promise<{ total: number; rows: StreamMessage[] }> {
    const chunks = this.#history.streams.get(id) ?? [];
    const total = sum(chunks, ({ count }) => count);
    const end = Math.min(total, offset + limit);
    const wanted = chunks.filter(({ first, count }) => first < end && first + count > offset);
    const skipped = wanted[0]?.first ?? 0;
    const messages = await Promise.all(wanted.map((chunk) => this.#history.disk.readChunk(chunk)));
    return { total, rows: messages.flat().slice(offset - skipped, end - skipped) };
  }

  remove(ids: Iterable<number>): Promise<void> {
    const doomed = new Set(ids);
    return this.#queue.run(async () => {
      await this.#history.commit(await removal(this.#history, doomed));
      this.#searcher.invalidate(doomed);
      await sweep(this.#history).catch((cause: unknown) => {
        const problem = 'The exchanges were removed, but their bytes could not all be erased yet';
        throw new Error(`${problem}: ${errorMessage(cause)}`, { cause });
      });
    });
  }

  usage(): Promise<number> {
    const { segments, packs, streams, journalBytes } = this.#history;
    const messages = sum(streams.values(), (chunks) => sum(chunks, ({ size, filter }) => size + filter.length));
    return Promise.resolve(journalBytes + sum(segments, segmentSize) + sum(packs, packSize) + messages);
  }

  close(): void {
    this.#history.disk.close();
  }

  #require(id: number): void {
    if (!this.#history.has(id)) throw new Error(`There is no exchange #${id}. It may have been removed.`);
  }

  async #writeExchanges(calls: (readonly NewExchange[])[]): Promise<number[][]> {
    const history = this.#history;
    let { nextId } = history.counters;
    const numbered = calls.map((exchanges) => exchanges.map((exchange) => ({ ...exchange, id: nextId++ })));
    const added = numbered.flat();
    const fits =
      history.journal.size + added.length < this.#limits.rows &&
      history.journalBytes + sum(added, weigh) < this.#limits.bytes;
    const change: Change = fits ? { journal: added.map(journalEntry) } : await seal(history, added);
    await history.commit(change);
    return numbered.map((exchanges) => exchanges.map(({ id }) => id));
  }

  async #writeMessages(calls: Appended[]): Promise<undefined[]> {
    const history = this.#history;
    const streams = Map.groupBy(calls, ({ id }) => id).entries();
    const chunks = streams.map(async ([id, appended]): Promise<NewChunk[]> => {
      this.#require(id);
      const messages = appended.flatMap((call) => call.messages);
      const last = history.streams.get(id)?.at(-1);
      if (!last || isFull(last)) return buildChunks(id, last ? last.first + last.count : 0, messages);
      return buildChunks(id, last.first, [...(await history.disk.readChunk(last)), ...messages]);
    });
    await history.commit({ chunks: (await Promise.all(chunks)).flat() });
    return calls.map(() => undefined);
  }
}

export async function loadTrafficStore(disk: Disk, limits = JOURNAL_LIMITS): Promise<TrafficStore> {
  return new StoredTraffic(new History(disk, await disk.load()), limits);
}
