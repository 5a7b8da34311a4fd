import type { Logger } from 'pino';
import { dropSpentMarks } from '../store/events.ts';
import type { Database } from '../store/schema.ts';
import type { SessionStore } from '../store/sessions.ts';

const DAY_MS = 24 * 60 * 60_000;
/** Few enough that no delete holds the database for long. */
const SESSIONS_AT_ONCE = 20;

/** Deletes the sessions in which nothing has happened for that many days, as their testers could have. */
export async function deleteIdleSessions(
  db: Database,
  sessions: SessionStore,
  days: number,
  log: Logger,
): Promise<void> {
  // It comes first, so that a stream has until the next round to resume from a session that goes in this one.
  await dropSpentMarks(db);
  const idleSince = Date.now() - days * DAY_MS;
  const idle = db
    .selectFrom('sessions')
    .select(['account', 'id as sessionId'])
    .where('updated_at', '<', idleSince)
    .where('run_id', 'is', null)
    .limit(SESSIONS_AT_ONCE);
  for (let some = await idle.execute(); some.length > 0; some = await idle.execute()) {
    await sessions.wipe(some, idleSince);
    log.info({ sessions: some.length, days }, 'idle sessions deleted');
  }
}
