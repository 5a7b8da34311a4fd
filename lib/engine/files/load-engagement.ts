import type { Bytes } from '../../core/exchange.ts';
import { DamagedFile } from '../../core/formats/reading.ts';
import type { Admission } from '../../core/formats/saved-admission.ts';
import { readLine, type SavedLine } from '../../core/formats/saved-lines.ts';
import type { TrafficStore } from '../../core/traffic/store.ts';
import { type EngagementDb, openEngagementDb } from '../../platform/storage/engagement-db.ts';
import { hasStore, loadRows } from '../../platform/storage/store-dump.ts';
import { openTrafficStore } from '../../platform/traffic/open.ts';
import type { Archives } from '../chat/archives.ts';
import { BatchWriter } from './batch-writer.ts';

export interface Contents {
  exchanges: number;
  sessions: number;
  missingSessions: number;
}

async function writeLines(traffic: TrafficStore, db: EngagementDb, lines: readonly SavedLine[]): Promise<void> {
  const records = lines
    .filter((line) => line.kind === 'exchange')
    .map(({ exchange: { id, annotation, ...exchange } }) => ({ id, annotation, exchange }));
  const messages = lines.filter((line) => line.kind === 'message');
  const rows = lines.filter((line) => line.kind === 'row');
  await traffic.load(records, lines.find((line) => line.kind === 'end')?.nextId);
  await Promise.all(messages.map(({ exchangeId, message }) => traffic.addStreamMessages(exchangeId, [message])));
  await loadRows(db, rows);
}

/** Fills a new engagement's stores from the lines that follow a saved file's head. */
export async function loadEngagement(
  engagementId: string,
  lines: AsyncIterable<Bytes>,
  admission: Admission,
  archives: Archives,
  signal: AbortSignal,
): Promise<Contents> {
  const [db, traffic] = await Promise.all([openEngagementDb(engagementId), openTrafficStore(engagementId)]);
  const writer = new BatchWriter<SavedLine>((batch) => writeLines(traffic, db, batch));
  let number = 1;
  let sessions = 0;
  let end: (SavedLine & { kind: 'end' }) | undefined;
  try {
    // The loop goes on past the last line, since only then is the gzip checksum verified.
    for await (const bytes of lines) {
      signal.throwIfAborted();
      const line = readLine(bytes, ++number);
      if (line.kind === 'end') end = line;
      if (line.kind === 'session') {
        await archives.keep(admission.renameSession(line.id), engagementId, line.archive);
        sessions++;
      } else if (line.kind === 'row') {
        if (!hasStore(db, line.store)) throw new Error('The file holds data that only a newer Sidescope can read.');
        await writer.add([{ ...line, row: [line.row[0], admission.row(line.store, line.row[1])] }], bytes.length);
      } else await writer.add([line], bytes.length);
    }
    if (end?.lines !== number - 1) throw new DamagedFile('it is cut short, or lines are missing');
    await writer.finish();
    return { exchanges: traffic.count, sessions, missingSessions: end.missingSessions };
  } finally {
    await writer.abandon();
    traffic.close();
    await db.close();
  }
}
