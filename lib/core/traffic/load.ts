import type { Change } from './disk.ts';
import type { History } from './history.ts';
import { seal } from './seal.ts';
import type { TrafficRecord } from './store.ts';
import { buildChunks } from './stream-chunk.ts';

/** Bulk records skip the journal. Their message bodies must not be views of larger buffers. */
export async function loading(history: History, records: readonly TrafficRecord[], nextId: number): Promise<Change> {
  let free = history.counters.nextId;
  const numbered = records.map(({ id = free, ...record }) => {
    if (id < free) throw new RangeError(`Exchange #${id} is repeated or out of order.`);
    free = id + 1;
    return { ...record, id };
  });
  const sealed = await seal(
    history,
    numbered.map(({ id, exchange }) => ({ ...exchange, id })),
  );
  return {
    ...sealed,
    counters: { ...sealed.counters, nextId: Math.max(free, nextId) },
    annotations: numbered.flatMap(({ id, annotation }) => (annotation ? [{ id, annotation }] : [])),
    chunks: numbered.flatMap(({ id, messages = [] }) => buildChunks(id, 0, messages)),
  };
}
