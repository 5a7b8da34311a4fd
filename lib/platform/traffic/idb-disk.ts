import { type DBSchema, deleteDB, type IDBPDatabase, type IDBPTransaction, openDB, type StoreNames } from 'idb';
import { BlobReader } from '../../core/blob-reader.ts';
import type { Annotation, Bytes, Exchange, StreamMessage } from '../../core/exchange.ts';
import { borrow } from '../../core/slab.ts';
import type { ByteRange, Change, Counters, Disk } from '../../core/traffic/disk.ts';
import type { Pack } from '../../core/traffic/pack.ts';
import type { Segment } from '../../core/traffic/segment.ts';
import type { Chunk } from '../../core/traffic/stream-chunk.ts';

const VERSION = 1;

type ChunkKey = [exchangeId: number, first: number];

interface Schema extends DBSchema {
  counters: { key: 'counters'; value: Counters };
  journal: { key: number; value: Exchange };
  segments: { key: number; value: Segment };
  packs: { key: number; value: Pack };
  /** A Blob is a file of its own, so a part can be read without the rest, and deleting it frees the space. */
  packBytes: { key: number; value: Blob };
  annotations: { key: number; value: { id: number; annotation: Annotation } };
  chunks: { key: ChunkKey; value: Chunk };
  chunkMessages: { key: ChunkKey; value: readonly StreamMessage[] };
}

type Stores = StoreNames<Schema>[];

const STORES: Stores = [
  'counters',
  'journal',
  'segments',
  'packs',
  'packBytes',
  'annotations',
  'chunks',
  'chunkMessages',
];

/** A Blob takes longer over each part than copying it here does. The memory is untouched until a pack is written. */
const joining = new Uint8Array(4 * 1024 * 1024);

function toBlob(parts: Bytes[]): Blob {
  let size = 0;
  for (const part of parts) {
    if (size + part.length > joining.length) return new Blob(parts);
    joining.set(part, size);
    size += part.length;
  }
  return new Blob([joining.subarray(0, size)]);
}

async function readBlob(blob: Blob): Promise<Bytes> {
  using reader = new BlobReader(blob);
  const bytes = await reader.read(borrow(blob.size), blob.size);
  if (bytes?.length !== blob.size) throw new Error('Stored traffic could not be read in full.');
  return bytes;
}

function* requestsFor(
  change: Change,
  transaction: IDBPTransaction<Schema, Stores, 'readwrite'>,
): Generator<Promise<unknown>> {
  const store = transaction.objectStore.bind(transaction);
  if (change.counters) yield store('counters').put(change.counters, 'counters');
  if (change.clearJournal) yield store('journal').clear();
  for (const id of change.removedIds ?? []) {
    const stream = IDBKeyRange.bound([id, 0], [id, Infinity]);
    yield store('journal').delete(id);
    yield store('annotations').delete(id);
    yield store('chunks').delete(stream);
    yield store('chunkMessages').delete(stream);
  }
  for (const key of change.removedSegments ?? []) yield store('segments').delete(key);
  for (const key of change.removedPacks ?? []) {
    yield store('packs').delete(key);
    yield store('packBytes').delete(key);
  }
  for (const exchange of change.journal ?? []) yield store('journal').put(exchange, exchange.id);
  for (const segment of change.segments ?? []) yield store('segments').put(segment, segment.key);
  for (const { pack, bytes } of change.packs ?? []) {
    yield store('packs').put(pack, pack.key);
    if (bytes) yield store('packBytes').put(toBlob(bytes), pack.key);
  }
  for (const entry of change.annotations ?? []) yield store('annotations').put(entry, entry.id);
  for (const { chunk, messages } of change.chunks ?? []) {
    yield store('chunks').put(chunk, [chunk.exchangeId, chunk.first]);
    if (messages) yield store('chunkMessages').put(messages, [chunk.exchangeId, chunk.first]);
  }
}

function isNamed(error: unknown, name: string): boolean {
  return error instanceof Error && error.name === name;
}

class IdbDisk implements Disk {
  readonly #database: IDBPDatabase<Schema>;

  constructor(database: IDBPDatabase<Schema>) {
    this.#database = database;
  }

  async load(): Promise<Change> {
    const transaction = this.#database.transaction(STORES);
    const [counters, journal, segments, packs, annotations, chunks] = await Promise.all([
      transaction.objectStore('counters').get('counters'),
      transaction.objectStore('journal').getAll(),
      transaction.objectStore('segments').getAll(),
      transaction.objectStore('packs').getAll(),
      transaction.objectStore('annotations').getAll(),
      transaction.objectStore('chunks').getAll(),
      transaction.done,
    ]);
    return {
      counters,
      journal,
      segments,
      annotations,
      packs: packs.map((pack) => ({ pack })),
      chunks: chunks.map((chunk) => ({ chunk })),
    };
  }

  async commit(change: Change): Promise<void> {
    // Recording writes only to the journal, and then holds up no reader.
    const journalOnly = Object.keys(change).every((key) => key === 'journal');
    const transaction = this.#database.transaction<Stores, 'readwrite'>(
      journalOnly ? ['journal'] : STORES,
      'readwrite',
    );
    let refusal: unknown;
    try {
      // A request that fails aborts the transaction, whose own error names the cause.
      for (const request of requestsFor(change, transaction)) request.catch(() => undefined);
      transaction.commit();
    } catch (error) {
      refusal = error;
      transaction.abort();
    }
    try {
      await transaction.done;
    } catch (error) {
      const cause = refusal ?? transaction.error ?? error;
      if (!isNamed(cause, 'QuotaExceededError')) throw cause;
      throw new DOMException(
        'There is no room to store more traffic. Free some disk space, or remove traffic.',
        'QuotaExceededError',
      );
    }
  }

  async readPack(key: number, ranges: readonly ByteRange[]): Promise<Bytes[] | undefined> {
    const blob = await this.#database.get('packBytes', key);
    return blob && Promise.all(ranges.map(({ start, end }) => readBlob(blob.slice(start, end))));
  }

  async readChunk({ exchangeId, first }: Chunk): Promise<StreamMessage[]> {
    return [...((await this.#database.get('chunkMessages', [exchangeId, first])) ?? [])];
  }

  close(): void {
    this.#database.close();
  }
}

function databaseName(engagementId: string): string {
  return `traffic-${engagementId}`;
}

export async function openDisk(engagementId: string): Promise<Disk> {
  try {
    const database = await openDB<Schema>(databaseName(engagementId), VERSION, {
      upgrade(created) {
        for (const name of STORES) created.createObjectStore(name);
      },
      // Otherwise deleting the engagement would wait for ever.
      blocking: () => database.close(),
    });
    return new IdbDisk(database);
  } catch (cause) {
    if (!isNamed(cause, 'VersionError')) throw cause;
    throw new Error(
      "This engagement's traffic was stored by a newer version of Sidescope. Update Sidescope to open it.",
      { cause },
    );
  }
}

export function deleteDisk(engagementId: string): Promise<void> {
  return deleteDB(databaseName(engagementId));
}
