import type { Exchange } from '../exchange.ts';
import { release } from '../slab.ts';
import type { ByteRange } from './disk.ts';
import type { History } from './history.ts';
import { type Pack, partFrom, partOffset, partSize } from './pack.ts';
import { NO_PART, type Part } from './part.ts';
import { toExchange } from './row.ts';

/** Reading through a gap of this size costs about as much as starting another read. */
const GAP_BYTES = 96 * 1024;
const BATCH_ROWS = 1000;
const BATCH_BYTES = 4 * 1024 * 1024;

function damaged(): Error {
  return new Error('Some stored traffic is missing from the browser profile, which may have been damaged.');
}

/** Takes ascending ids. `undefined` if the pack is not on the disk. */
async function readFromPack(history: History, pack: Pack, ids: number[]): Promise<Map<number, Part> | undefined> {
  const runs: (ByteRange & { ids: number[] })[] = [];
  for (const id of ids) {
    const start = partOffset(pack, id);
    let run = runs.at(-1);
    if (!run || start - run.end > GAP_BYTES) runs.push((run = { start, end: start, ids: [] }));
    run.end = start + partSize(pack, id);
    run.ids.push(id);
  }
  const stretches = await history.disk.readPack(pack.key, runs);
  if (!stretches) return undefined;
  const parts = new Map<number, Part>();
  for (const [index, run] of runs.entries()) {
    for (const id of run.ids) {
      const part = partFrom(pack, id, stretches[index] ?? new Uint8Array(), run.start);
      if (part) parts.set(id, part);
    }
  }
  return parts;
}

/** Takes the ascending ids of parts that were sealed together, and leaves out those that have been erased. */
export async function readParts(history: History, ids: readonly number[]): Promise<Map<number, Part>> {
  const pack = history.packOf(ids[0] ?? NO_PART);
  const stored = pack ? ids.filter((id) => partSize(pack, id) > 0) : [];
  if (!pack || stored.length === 0) return new Map();
  const parts = await readFromPack(history, pack, stored);
  if (parts) return parts;
  // A sweep has just rewritten or deleted the pack.
  await history.caughtUp;
  if (history.packs.includes(pack)) throw damaged();
  return readParts(history, ids);
}

/** Leaves out ids that do not exist. */
export async function readExchanges(history: History, ids: readonly number[]): Promise<Exchange[]> {
  const { segments } = history;
  const entries = ids.flatMap((id) => history.journal.get(id) ?? history.sealedRow(id) ?? []);
  const wanted = new Set(entries.flatMap((entry) => ('parts' in entry ? entry.parts : [])));
  wanted.delete(NO_PART);
  const byPack = Map.groupBy(
    [...wanted].toSorted((a, b) => a - b),
    (id) => history.packOf(id),
  );
  const loaded = await Promise.all(byPack.values().map((group) => readParts(history, group)));
  const parts = new Map(loaded.flatMap((group) => [...group]));
  if (parts.size < wanted.size) {
    if (history.segments === segments) throw damaged();
    // Some of the rows were removed meanwhile.
    return readExchanges(history, ids);
  }
  const exchanges = entries.map((entry) => {
    const exchange =
      'parts' in entry
        ? toExchange(
            entry,
            entry.parts.map((id) => parts.get(id)),
          )
        : entry;
    const annotation = history.annotations.get(entry.id);
    return annotation ? { ...exchange, annotation } : exchange;
  });
  for (const { bytes } of parts.values()) release(bytes);
  return exchanges;
}

function storedSize(history: History, id: number): number {
  let bytes = 0;
  for (const part of history.sealedRow(id)?.parts ?? []) {
    const pack = history.packOf(part);
    if (pack) bytes += partSize(pack, part);
  }
  return bytes;
}

export async function* readInBatches(history: History, ids: Iterable<number>): AsyncGenerator<Exchange> {
  let batch: number[] = [];
  let bytes = 0;
  for (const id of ids) {
    batch.push(id);
    bytes += storedSize(history, id);
    if (batch.length < BATCH_ROWS && bytes < BATCH_BYTES) continue;
    yield* await readExchanges(history, batch);
    batch = [];
    bytes = 0;
  }
  yield* await readExchanges(history, batch);
}
