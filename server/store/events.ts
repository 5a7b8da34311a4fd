import { EventType, type AGUIEvent } from '@ag-ui/core';
import { sql } from 'kysely';
import type { Database, Tables } from './schema.ts';

export type EventRow = Tables['events'];

export const PAGE_SIZE = 200;

/** A session's events after one sequence and up to another, with the deltas of each message joined. */
export async function readSessionEvents(
  db: Database,
  sessionKey: string,
  after: number,
  upTo?: number,
): Promise<AGUIEvent[]> {
  let query = db
    .selectFrom('events')
    .select('event')
    .where('session_key', '=', sessionKey)
    .where('sequence', '>', after);
  if (upTo !== undefined) query = query.where('sequence', '<=', upTo);

  const events: AGUIEvent[] = [];
  const firstDeltas = new Map<string, { delta: string }>();
  for (const row of await query.orderBy('sequence').execute()) {
    const event: AGUIEvent = JSON.parse(row.event);
    if (event.type === EventType.TEXT_MESSAGE_CONTENT || event.type === EventType.REASONING_MESSAGE_CONTENT) {
      const first = firstDeltas.get(event.messageId);
      if (first) {
        first.delta += event.delta;
        continue;
      }
      firstDeltas.set(event.messageId, event);
    }
    events.push(event);
  }
  return events;
}

/** Where a reader stands: after a position in all an account's events, or after a sequence in one session's. */
export interface Cursor {
  account: string;
  sessionKey?: string;
  after: number;
}

export function readPage(db: Database, { account, sessionKey, after }: Cursor): Promise<EventRow[]> {
  const events = db.selectFrom('events').selectAll().limit(PAGE_SIZE);
  const page =
    sessionKey === undefined
      ? events.where('account', '=', account).where('position', '>', after).orderBy('position')
      : events.where('session_key', '=', sessionKey).where('sequence', '>', after).orderBy('sequence');
  return page.execute();
}

export async function latestPosition(db: Database, account: string): Promise<number> {
  const counter = db.selectFrom('event_counters').select('position').where('account', '=', account);
  return (await counter.executeTakeFirst())?.position ?? 0;
}

/** Where an event id stands. When in doubt it gives the earlier place, since a reader can skip a repeat. */
export async function positionOf(db: Database, sessionKey: string, sequence: number): Promise<number> {
  const found: number[] = [];
  for (const table of ['events', 'event_marks'] as const) {
    const row = await db
      .selectFrom(table)
      .select('position')
      .where('session_key', '=', sessionKey)
      .where('sequence', '>=', sequence)
      .orderBy('sequence')
      .limit(1)
      .executeTakeFirst();
    if (row) found.push(row.position);
  }
  return found.length > 0 && sequence > 0 ? Math.min(...found) : 0;
}

/** Marks the end of each unbroken stretch of a session's events. Once they are gone, it stands for all of them. */
export async function markEvents(db: Database, sessionKey: string): Promise<void> {
  const stretchEnds = db
    .selectFrom('events')
    .leftJoin('events as next', (join) =>
      join
        .onRef('next.session_key', '=', 'events.session_key')
        .on((row) => row('next.sequence', '=', row('events.sequence', '+', 1)))
        .on((row) => row('next.position', '=', row('events.position', '+', 1))),
    )
    .select(['events.session_key', 'events.sequence', 'events.position'])
    .where('events.session_key', '=', sessionKey)
    .where('next.position', 'is', null);
  await db.insertInto('event_marks').columns(['session_key', 'sequence', 'position']).expression(stretchEnds).execute();
}

/** Drops a session's marks once no event of its account is older. To resume from them is then to start at the first. */
export async function dropSpentMarks(db: Database): Promise<void> {
  await sql`
    delete from event_marks where session_key in (
      select session_key
      from (select session_key, max(position) as last from event_marks group by session_key) as marked
      join accounts on substr(session_key, 1, length(accounts.id) + 1) = accounts.id || '/'
      where not exists (select 1 from events where account = accounts.id and position < marked.last))`.execute(db);
}
