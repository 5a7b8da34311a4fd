import type { Kysely } from 'kysely';

interface Tables {
  accounts: { id: string; created_at: number };
}

/** Whatever was stored before there were accounts goes to the laptop's one account. */
export async function addAccounts(db: Kysely<Tables>): Promise<void> {
  await db.schema
    .createTable('accounts')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('created_at', 'bigint', (column) => column.notNull())
    .addColumn('revoked_at', 'bigint')
    .addColumn('budget', 'bigint')
    .addColumn('spent', 'bigint', (column) => column.notNull().defaultTo(0))
    .addColumn('spent_month', 'text', (column) => column.notNull().defaultTo(''))
    .execute();
  await db.insertInto('accounts').values({ id: 'owner', created_at: Date.now() }).execute();

  for (const table of ['devices', 'sessions']) {
    await db.schema
      .alterTable(table)
      .addColumn('account', 'text', (column) => column.notNull().defaultTo('owner'))
      .execute();
    await db.schema.createIndex(`${table}_by_account`).on(table).column('account').execute();
  }
  await db.schema.alterTable('devices').addColumn('used_at', 'bigint').execute();

  await db.schema
    .createTable('pairing_codes')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('code_hash', 'text', (column) => column.notNull())
    .addColumn('account', 'text', (column) => column.notNull())
    .addColumn('attempts', 'integer', (column) => column.notNull())
    .addColumn('expires_at', 'bigint', (column) => column.notNull())
    .execute();
}
