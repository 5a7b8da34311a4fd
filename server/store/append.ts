import { sql } from 'kysely';
import type { EventRow } from './events.ts';
import type { Database } from './schema.ts';
import type { Chain, Storage } from './storage.ts';

export interface NewEvent {
  session_key: string;
  /** From `fenceOf`. The event is stored only if the session is still at that attempt of that run. */
  fence: string;
  /** Becomes the session's `updated_at`. */
  at: number;
  event: string;
}

export function fenceOf(runId: string | null, attempt: number): string {
  return `${runId ?? ''}${attempt}`;
}

/**
 * Numbers and stores the events of any number of sessions. Sessions are locked before counters, and counters in one
 * order, so two of these cannot deadlock. A counter stays locked until the commit, so its positions appear in order.
 *
 * The shape keeps PostgreSQL's work in step with the batch. With `key in`, it would scan all sessions. The last join has
 * the same rows as an inner one, for which it would compare every pair.
 */
function chainFor({ forUpdateIfFree }: Storage): Chain {
  const fence = sql`coalesce(run_id, '') || cast(run_attempt as text)`;
  const accepted = sql`batch join advanced using (session_key, fence)`;
  return {
    input: {
      name: 'batch',
      columns: { place: 'integer', session_key: 'text', fence: 'text', at: 'bigint', event: 'text' },
    },
    steps: [
      {
        name: 'advanced',
        columns: { session_key: 'text', fence: 'text', account: 'text', sequence: 'integer' },
        statement: sql`
          update sessions set sequence = sequence + wanted.added, updated_at = wanted.at
          from (select session_key, fence, count(*) as added, max(at) as at from batch group by 1, 2) as wanted
          where key = wanted.session_key and ${fence} = wanted.fence
            and key = (select key from sessions where key = wanted.session_key ${forUpdateIfFree})
          returning key as session_key, ${fence} as fence, account, sequence`,
      },
      {
        name: 'counted',
        columns: { account: 'text', position: 'bigint' },
        statement: sql`
          insert into event_counters (account, position)
          select account, count(*) from ${accepted} where true group by account order by account
          on conflict (account) do update set position = event_counters.position + excluded.position
          returning account, position`,
      },
    ],
    last: sql`
      insert into events (account, position, session_key, sequence, event)
      select account, position + 1 - row_number() over (partition by account order by place desc),
        session_key, sequence + 1 - row_number() over (partition by session_key order by place desc), event
      from ${accepted} full join counted using (account)
      returning account, position, session_key, sequence, event`,
  };
}

/** Gives the rows in order. A session that is gone, has passed its fence, or is locked by another, gets none. */
export async function appendEvents(storage: Storage, db: Database, events: readonly NewEvent[]): Promise<EventRow[]> {
  const batch = events.map((event, place) => ({ place, ...event }));
  const rows = await storage.runChain<EventRow>(db, chainFor(storage), batch);
  return rows.toSorted((a, b) => a.position - b.position);
}
