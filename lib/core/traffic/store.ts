import type { Annotation, Exchange, ExchangeSummary, NewExchange, StreamMessage } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import type { Query } from '../query/query.ts';

/** The agent's view: what is in scope now, masked. */
export interface Reader {
  /** Verdicts are cached against this function's identity, so a new scope needs a new function. */
  sees: (url: string) => boolean;
  lens: Lens;
}

export interface SearchOptions {
  reader?: Reader;
  signal?: AbortSignal;
}

/** An exchange with all that is stored beside it. */
export interface TrafficRecord {
  exchange: NewExchange;
  /** Only when an engagement is restored. It must be above every id that has been given out. */
  id?: number;
  annotation?: Annotation;
  messages?: readonly StreamMessage[];
}

/** One engagement's history. A write resolves once it is committed; one that rejects has changed nothing. */
export interface TrafficStore {
  readonly count: number;
  readonly nextId: number;
  /** Ids start at 1, follow the order of the calls, and are never reused. */
  add(exchanges: readonly NewExchange[]): Promise<number[]>;
  /** A bulk `add`, in one transaction. No id below `nextId` is given out afterwards. */
  load(records: readonly TrafficRecord[], nextId?: number): Promise<void>;
  get(id: number): Promise<Exchange | undefined>;
  /** Bulk reads for exports and scans, in the order given. Leaves out ids that do not exist. */
  read(ids: Iterable<number>): AsyncIterable<Exchange>;
  /** From memory. */
  summary(id: number): ExchangeSummary | undefined;
  /** Ids, highest first. With a reader, the query is evaluated on that reader's view and on nothing else. */
  search(query: Query, options?: SearchOptions): Promise<Uint32Array>;
  /** Completes the record of a long-lived stream. Keeps its annotation and its messages. */
  replace(id: number, exchange: NewExchange): Promise<void>;
  /** Replaces the whole annotation. */
  annotate(id: number, annotation: Annotation): Promise<void>;
  addStreamMessages(id: number, messages: readonly StreamMessage[]): Promise<void>;
  /** Oldest first. */
  streamMessages(
    id: number,
    range: { offset: number; limit: number },
  ): Promise<{ total: number; rows: StreamMessage[] }>;
  /** Erases the bytes and frees the space. If only the erasing fails, it says so, and resumes at the next start. */
  remove(ids: Iterable<number>): Promise<void>;
  /** Bytes stored. */
  usage(): Promise<number>;
  /** A transaction that has begun is finished. Writes that still wait their turn reject. */
  close(): void;
}
