import type { Kysely } from 'kysely';
import type { Migration } from 'kysely/migration';
import { createCallbackTables } from '../callbacks/tables.ts';

export interface SessionRow {
  id: string;
  title: string;
  engagement_id: string | null;
  archived: 0 | 1;
  /** The device that last claimed the session. */
  holder: string | null;
  /** That of its latest event. */
  sequence: number;
  updated_at: number;
  run_id: string | null;
  /** How many replies the model has given in this run. */
  steps: number;
  /** The reply that is being streamed, and the sequence after which its events begin. */
  reply_id: string | null;
  reply_after: number;
}

/** JSON is kept as text, because PostgreSQL's `jsonb` rejects NUL and lone surrogates. */
export interface Tables {
  devices: { id: string; token_hash: string; created_at: number };
  sessions: SessionRow;
  /** `position` orders the events of all sessions. */
  events: { position: number; session_id: string; sequence: number; event: string };
  /** One row. Taking a position locks it, so positions are committed in order and never used again. */
  event_counter: { position: number };
  /** Where a deleted session's events stood, so that a stream can still resume from one of their ids. */
  event_marks: { session_id: string; sequence: number; position: number };
  /** Every accepted message. `queued` holds it until the run takes it up. */
  messages: { session_id: string; id: string; sequence: number; queued: string | null };
  /** The history as the model is given it. */
  turns: { session_id: string; ordinal: number; message: string };
  /** The tool calls that have no result yet. */
  calls: { session_id: string; id: string; ordinal: number; call: string };
}

export type Database = Kysely<Tables>;

export const SESSION_TABLES = ['events', 'messages', 'turns', 'calls'] as const;

async function createFirstTables(db: Database): Promise<void> {
  await db.schema
    .createTable('devices')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('token_hash', 'text', (column) => column.notNull().unique())
    .addColumn('created_at', 'bigint', (column) => column.notNull())
    .execute();
  await db.schema
    .createTable('sessions')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('title', 'text', (column) => column.notNull())
    .addColumn('engagement_id', 'text')
    .addColumn('archived', 'integer', (column) => column.notNull())
    .addColumn('holder', 'text')
    .addColumn('sequence', 'integer', (column) => column.notNull())
    .addColumn('updated_at', 'bigint', (column) => column.notNull())
    .addColumn('run_id', 'text')
    .addColumn('steps', 'integer', (column) => column.notNull())
    .addColumn('reply_id', 'text')
    .addColumn('reply_after', 'integer', (column) => column.notNull())
    .execute();
  await db.schema
    .createTable('events')
    .addColumn('position', 'bigint', (column) => column.primaryKey())
    .addColumn('session_id', 'text', (column) => column.notNull())
    .addColumn('sequence', 'integer', (column) => column.notNull())
    .addColumn('event', 'text', (column) => column.notNull())
    .addUniqueConstraint('events_in_session', ['session_id', 'sequence'])
    .execute();
  await db.schema
    .createTable('event_counter')
    .addColumn('position', 'bigint', (column) => column.notNull())
    .execute();
  await db.insertInto('event_counter').values({ position: 0 }).execute();
  await db.schema
    .createTable('event_marks')
    .addColumn('session_id', 'text', (column) => column.notNull())
    .addColumn('sequence', 'integer', (column) => column.notNull())
    .addColumn('position', 'bigint', (column) => column.notNull())
    .addPrimaryKeyConstraint('event_marks_key', ['session_id', 'position'])
    .execute();
  await db.schema
    .createTable('messages')
    .addColumn('session_id', 'text', (column) => column.notNull())
    .addColumn('id', 'text', (column) => column.notNull())
    .addColumn('sequence', 'integer', (column) => column.notNull())
    .addColumn('queued', 'text')
    .addPrimaryKeyConstraint('messages_key', ['session_id', 'id'])
    .execute();
  await db.schema
    .createTable('turns')
    .addColumn('session_id', 'text', (column) => column.notNull())
    .addColumn('ordinal', 'integer', (column) => column.notNull())
    .addColumn('message', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('turns_key', ['session_id', 'ordinal'])
    .execute();
  await db.schema
    .createTable('calls')
    .addColumn('session_id', 'text', (column) => column.notNull())
    .addColumn('id', 'text', (column) => column.notNull())
    .addColumn('ordinal', 'integer', (column) => column.notNull())
    .addColumn('call', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('calls_key', ['session_id', 'id'])
    .execute();
}

/** They run in the order of their names. A released one never changes. */
export const migrations: Record<string, Migration> = {
  '001-first-tables': { up: createFirstTables },
  '003-callbacks': { up: createCallbackTables },
};
