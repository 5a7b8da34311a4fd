import { forgetSources } from '../../core/body-text.ts';
import { errorMessage } from '../../core/errors.ts';
import { type Bytes, EMPTY_BODY } from '../../core/exchange.ts';
import type { ImportReport } from '../../core/files-api.ts';
import { DamagedFile, type Reading } from '../../core/formats/reading.ts';
import { counted } from '../../core/describe/budget.ts';
import { Tally } from '../../core/formats/tally.ts';
import { weigh } from '../../core/traffic/history.ts';
import type { TrafficRecord } from '../../core/traffic/store.ts';
import { isInSlab, release } from '../../core/slab.ts';
import { sleep } from '../../core/waiting.ts';
import type { Learnt } from '../history.ts';
import type { Workspace } from '../workspace.ts';
import { BatchWriter } from './batch-writer.ts';

/** Of the memory that reading a body takes, this much is spared for one whose very bytes have come before. */
const SPARED_SHARE = 0.8;

function sizeOf({ exchange, messages = [] }: TrafficRecord, seen: WeakSet<Bytes>): number {
  const { bytes } = exchange.response?.body ?? EMPTY_BODY;
  const spared = seen.has(bytes) ? bytes.length * SPARED_SHARE : 0;
  if (!isInSlab(bytes)) seen.add(bytes);
  return messages.reduce((sum, { body }) => sum + body.bytes.length, weigh(exchange) - spared);
}

/**
 * Whatever ends it early, what was stored stays, and the tester is told how much that is.
 * A group's slabs are released once it is stored, so no two groups may share one.
 */
export async function importTraffic(
  { history, scope }: Workspace,
  readings: AsyncIterable<readonly Reading[]>,
  signal: AbortSignal,
): Promise<ImportReport> {
  const tally = new Tally(scope);
  const seen = new WeakSet<Bytes>();
  const writer = new BatchWriter<Learnt>(async (records) => {
    await history.load(records);
    for (const { exchange } of records) {
      release(exchange.request.body.bytes);
      if (exchange.response) release(exchange.response.body.bytes);
    }
  });
  const copy = async (): Promise<DamagedFile | undefined> => {
    try {
      for await (const group of readings) {
        if (signal.aborted) break;
        for (const reading of group) tally.note(reading);
        const records = history.learn(group.filter((reading) => 'exchange' in reading));
        forgetSources();
        await writer.add(
          records,
          records.reduce((sum, record) => sum + sizeOf(record, seen), 0),
        );
        // With nothing to write, nothing else would let a cancel or any other event in.
        if (group.length > 0 && records.length === 0) await sleep(0);
      }
    } catch (error) {
      if (error instanceof DamagedFile && tally.read > 0) return error;
      throw error;
    }
  };

  let damage: DamagedFile | undefined;
  try {
    damage = await copy();
    await writer.finish();
  } catch (cause) {
    await writer.abandon();
    if (cause instanceof DamagedFile) throw new Error(`Nothing was imported: ${cause.message}.`, { cause });
    const kept = `The import stopped, and kept ${counted(writer.written, 'exchange')}`;
    throw new Error(`${kept}: ${errorMessage(cause)}`, { cause });
  }

  const last = `entry ${tally.read.toLocaleString('en')}`;
  if (signal.aborted) {
    const note = `${errorMessage(signal.reason)} Everything up to ${last} was kept.`;
    return tally.report(writer.written, { word: 'then cancelled', note });
  }
  const note = `The file could not be read past ${last}: ${damage?.message}.`;
  return tally.report(writer.written, damage && { word: 'the rest unreadable', note });
}
