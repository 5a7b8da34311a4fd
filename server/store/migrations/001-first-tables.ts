import type { Kysely } from 'kysely';

export async function createFirstTables(db: Kysely<{ event_counter: { position: number } }>): Promise<void> {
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
