import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { Kysely, sql, SqliteAdapter, SqliteDialect, type RawBuilder, type SqliteDatabase } from 'kysely';
import { migrate } from './migrate.ts';
import type { Database, Tables } from './schema.ts';
import type { Chain, Relation, Storage } from './storage.ts';

const SQLITE_BUSY = 5;
const KEPT_STATEMENTS = 200;

export async function openSqlite(dataDir: string): Promise<Storage> {
  const db = new Kysely<Tables>({ dialect: new Dialect({ database: adapt(openFile(dataDir)) }) });
  try {
    await migrate(db);
  } catch (error) {
    await db.destroy();
    throw error;
  }
  const scrub = async (): Promise<void> => {
    await sql`pragma wal_checkpoint(truncate)`.execute(db);
  };
  // The last process may have died between a delete and its scrub.
  await scrub();
  // One transaction runs at a time, so no row needs a lock.
  return { db, forUpdate: sql``, forUpdateIfFree: sql``, runChain, scrub };
}

/** SQLite cannot write inside `with`, so the statements run one by one, and each is given the rows of those before. */
async function runChain<Row>(db: Database, chain: Chain, input: readonly object[]): Promise<Row[]> {
  if (!db.isTransaction) return db.transaction().execute((transaction) => runChain(transaction, chain, input));
  const tables = [asTable(chain.input, input)];
  for (const step of chain.steps) {
    const { rows } = await sql<object>`with ${sql.join(tables)} ${step.statement}`.execute(db);
    tables.push(asTable(step, rows));
  }
  return (await sql<Row>`with ${sql.join(tables)} ${chain.last}`.execute(db)).rows;
}

function asTable({ name, columns }: Relation, rows: readonly object[]): RawBuilder<unknown> {
  const fields = Object.keys(columns).map((column) => `value ->> '${column}' as ${column}`);
  return sql`${sql.id(name)} as materialized (select ${sql.raw(fields.join())} from json_each(${JSON.stringify(rows)}))`;
}

function openFile(dataDir: string): DatabaseSync {
  const path = join(dataDir, 'sessions.db');
  const file = new DatabaseSync(path);
  try {
    chmodSync(path, 0o600);
    // The exclusive lock keeps a second server out, and the system lifts it however this process ends.
    file.exec(`
      pragma locking_mode = exclusive;
      pragma journal_mode = wal;
      pragma synchronous = full;
      pragma secure_delete = on;
      begin exclusive; commit;`);
    return file;
  } catch (cause) {
    file.close();
    const busy = cause instanceof Error && 'errcode' in cause && cause.errcode === SQLITE_BUSY;
    throw new Error(
      busy
        ? `Another Sidescope server is already using ${dataDir}. Stop it, or choose another --data-dir.`
        : `Cannot open ${path} (${String(cause)}). Restore it from a backup, or choose another --data-dir.`,
      { cause },
    );
  }
}

/** Kysely expects the interface of better-sqlite3. */
function adapt(file: DatabaseSync): SqliteDatabase {
  const prepared = new Map<string, StatementSync>();
  return {
    close: () => file.close(),
    get inTransaction() {
      return file.isTransaction;
    },
    prepare(query) {
      if (prepared.size >= KEPT_STATEMENTS) prepared.clear();
      const statement = prepared.get(query) ?? file.prepare(query);
      prepared.set(query, statement);
      return {
        reader: statement.columns().length > 0,
        all: (values: readonly SQLInputValue[]) => statement.all(...values),
        run: (values: readonly SQLInputValue[]) => statement.run(...values),
        iterate: (values: readonly SQLInputValue[]) => statement.iterate(...values),
      };
    },
  };
}

/** SQLite can roll a schema change back, though Kysely does not assume so. A crash then leaves no half a migration. */
class Adapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

class Dialect extends SqliteDialect {
  override createAdapter(): Adapter {
    return new Adapter();
  }
}
