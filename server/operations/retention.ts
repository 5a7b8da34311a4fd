import type { Logger } from 'pino';
import type { Agent } from '../agent/agent.ts';
import type { Database } from '../store/schema.ts';

const DAY_MS = 24 * 60 * 60_000;
/** Few enough that no delete holds the database for long. */
const SESSIONS_AT_ONCE = 20;

/** Deletes the sessions in which nothing has happened for that many days, as their testers could have. */
export async function deleteIdleSessions(db: Database, agent: Agent, days: number, log: Logger): Promise<void> {
  const idle = db
    .selectFrom('sessions')
    .select(['account', 'id as sessionId'])
    .where('updated_at', '<', Date.now() - days * DAY_MS)
    .where('run_id', 'is', null)
    .limit(SESSIONS_AT_ONCE);
  for (let some = await idle.execute(); some.length > 0; some = await idle.execute()) {
    await agent.delete(some);
    log.info({ sessions: some.length, days }, 'idle sessions deleted');
  }
}
