import { EventType, type AGUIEvent } from '@ag-ui/core';
import type { Database, Tables } from './schema.ts';

export type EventRow = Tables['events'];

const PAGE_SIZE = 200;

/** A session's events after one sequence and up to another, with the deltas of each message joined. */
export async function readSessionEvents(
  db: Database,
  sessionId: string,
  after: number,
  upTo?: number,
): Promise<AGUIEvent[]> {
  let query = db.selectFrom('events').select('event').where('session_id', '=', sessionId).where('sequence', '>', after);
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

/** Where a reader stands: in all sessions' events by position, or in one session's by sequence. */
export type Cursor = { position: number } | { sessionId: string; sequence: number };

export function readPage(db: Database, cursor: Cursor): Promise<EventRow[]> {
  const events = db.selectFrom('events').selectAll().limit(PAGE_SIZE);
  if ('position' in cursor) return events.where('position', '>', cursor.position).orderBy('position').execute();
  return events
    .where('session_id', '=', cursor.sessionId)
    .where('sequence', '>', cursor.sequence)
    .orderBy('sequence')
    .execute();
}

export async function latestPosition(db: Database): Promise<number> {
  return (await db.selectFrom('event_counter').select('position').executeTakeFirstOrThrow()).position;
}

/** Where an event id stands. When in doubt it gives the earlier place, since a reader can skip a repeat. */
export async function positionOf(db: Database, id: { sessionId: string; sequence: number }): Promise<number> {
  const found: number[] = [];
  for (const table of ['events', 'event_marks'] as const) {
    const row = await db
      .selectFrom(table)
      .select('position')
      .where('session_id', '=', id.sessionId)
      .where('sequence', '>=', id.sequence)
      .orderBy('sequence')
      .limit(1)
      .executeTakeFirst();
    if (row) found.push(row.position);
  }
  return found.length > 0 && id.sequence > 0 ? Math.min(...found) : 0;
}

/** Marks the end of each unbroken stretch of a session's events. Once they are gone, it stands for all of them. */
export async function markEvents(db: Database, sessionId: string): Promise<void> {
  const stretchEnds = db
    .selectFrom('events')
    .leftJoin('events as next', (join) =>
      join
        .onRef('next.session_id', '=', 'events.session_id')
        .on((sql) => sql('next.position', '=', sql('events.position', '+', 1))),
    )
    .select(['events.session_id', 'events.sequence', 'events.position'])
    .where('events.session_id', '=', sessionId)
    .where('next.position', 'is', null);
  await db.insertInto('event_marks').columns(['session_id', 'sequence', 'position']).expression(stretchEnds).execute();
}
