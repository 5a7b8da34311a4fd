import type { Annotation, Bytes, Exchange, StreamMessage } from '../exchange.ts';
import type { Pack } from './pack.ts';
import type { Segment } from './segment.ts';
import type { Chunk } from './stream-chunk.ts';

export interface Counters {
  nextId: number;
  nextPart: number;
  nextPack: number;
  /** Rows have been removed, and their parts may not all be erased yet. */
  sweepDue: boolean;
}

/** One transaction. Deletions come first. Opening a store is the change that puts everything in place. */
export interface Change {
  counters?: Counters;
  /** The whole journal has been sealed into segments. */
  clearJournal?: boolean;
  /** Deletes these exchanges' journal entries, annotations and stream messages. */
  removedIds?: readonly number[];
  removedSegments?: readonly number[];
  removedPacks?: readonly number[];
  journal?: readonly Exchange[];
  segments?: readonly Segment[];
  packs?: readonly { pack: Pack; bytes?: Bytes[] }[];
  annotations?: readonly { id: number; annotation: Annotation }[];
  chunks?: readonly { chunk: Chunk; messages?: readonly StreamMessage[] }[];
}

export interface ByteRange {
  start: number;
  end: number;
}

export interface Disk {
  /** Everything but the packs' bytes and the chunks' messages, in order of key. */
  load(): Promise<Change>;
  /** All or nothing. */
  commit(change: Change): Promise<void>;
  /** `undefined` if there is no such pack. The buffers are the caller's own. */
  readPack(key: number, ranges: readonly ByteRange[]): Promise<Bytes[] | undefined>;
  /** Empty if there is no such chunk. */
  readChunk(chunk: Chunk): Promise<StreamMessage[]>;
  close(): void;
}
