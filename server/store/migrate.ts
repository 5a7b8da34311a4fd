import { sql } from 'kysely';
import { DEFAULT_MIGRATION_TABLE, Migrator } from 'kysely/migration';
import { migrations } from './migrations/index.ts';
import type { Database } from './schema.ts';

export async function migrate(db: Database): Promise<void> {
  const migrator = new Migrator({ db, provider: { getMigrations: () => Promise.resolve(migrations) } });
  const { error } = await migrator.migrateToLatest();
  if (error === undefined) return;

  const names = sql<{ name: string }>`select name from ${sql.table(DEFAULT_MIGRATION_TABLE)}`;
  const applied = await names.execute(db).catch(() => ({ rows: [] }));
  if (applied.rows.every(({ name }) => name in migrations)) {
    throw new Error('The database could not be updated. Check that the disk is not full.', { cause: error });
  }
  throw new Error(
    'The database was written by a newer Sidescope. Update Sidescope, or choose another --data-dir or DATABASE_URL.',
  );
}
