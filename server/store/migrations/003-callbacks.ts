import type { Kysely } from 'kysely';

export async function createCallbackTables(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('callback_addresses')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('device', 'text', (column) => column.notNull())
    .addColumn('inbox', 'text', (column) => column.notNull())
    .addColumn('public_key', 'text', (column) => column.notNull())
    .addColumn('received', 'integer', (column) => column.notNull())
    .addColumn('expires_at', 'bigint', (column) => column.notNull())
    .execute();
  await db.schema.createIndex('callback_addresses_by_device').on('callback_addresses').column('device').execute();
  await db.schema.createIndex('callback_addresses_by_expiry').on('callback_addresses').column('expires_at').execute();
  await db.schema
    .createTable('callback_interactions')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('address_id', 'text', (column) => column.notNull())
    .addColumn('device', 'text', (column) => column.notNull())
    .addColumn('inbox', 'text', (column) => column.notNull())
    .addColumn('sealed', 'text', (column) => column.notNull())
    .addColumn('received_at', 'bigint', (column) => column.notNull())
    .execute();
  await db.schema
    .createIndex('callback_interactions_by_inbox')
    .on('callback_interactions')
    .columns(['device', 'inbox', 'received_at'])
    .execute();
}
