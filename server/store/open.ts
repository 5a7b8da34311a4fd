import { openSqlite } from './sqlite.ts';
import type { Storage } from './storage.ts';

export interface DatabasePlace {
  dataDir: string;
  /** A PostgreSQL address. Without it, the database is a file in `dataDir`. */
  databaseUrl?: string;
}

/** Opens the database and brings it up to date. */
export async function openStorage({ dataDir, databaseUrl }: DatabasePlace): Promise<Storage> {
  return databaseUrl ? (await import('./postgres.ts')).openPostgres(databaseUrl) : openSqlite(dataDir);
}
