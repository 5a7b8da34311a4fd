import { Kysely, PostgresDialect, sql, type PostgresPool, type PostgresPoolClient } from 'kysely';
import { DatabaseError, Pool, TypeOverrides, types, type ClientConfig, type PoolClient } from 'pg';
import { migrate } from './migrate.ts';
import type { Database, Tables } from './schema.ts';
import { DatabaseAway, type Chain, type Storage } from './storage.ts';

/** How long PostgreSQL lets a replica that has fallen silent keep its locks, and its place among the replicas. */
export const SILENCE_MS = 10_000;
const POOL_SIZE = 10;
/** Each connection parses and plans this many statements only once. Those with a list of values have no end. */
const MOST_PREPARED = 300;

/** Lost connections, a lack of resources, a shutdown, a deadlock, a silent transaction, and a primary turned standby. */
const PASSING_FAILURE = /^(08|53|57P|40|25P03|25006)/;

const names = new Map<string, string>();

export function clientConfig(url: string): ClientConfig {
  return {
    connectionString: url,
    fallback_application_name: 'sidescope',
    connectionTimeoutMillis: 15_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: SILENCE_MS,
  };
}

export async function openPostgres(url: string): Promise<Storage> {
  if (!/^postgres(ql)?:\/\//i.test(url)) {
    throw new Error('DATABASE_URL must be a PostgreSQL address, such as postgres://user:password@host/sidescope.');
  }
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool: openPool(url) }) });
  try {
    await sql`select 1`.execute(db);
    await migrate(db);
  } catch (error) {
    await db.destroy();
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    const reason = cause instanceof AggregateError ? cause.errors[0] : cause;
    if (reason instanceof TypeError && 'code' in reason && reason.code === 'ERR_INVALID_URL') {
      throw new Error('DATABASE_URL is no valid address. Percent-encode its password, or give that in PGPASSWORD.', {
        cause: error,
      });
    }
    throw new Error(`Cannot use the database that DATABASE_URL names. ${String(reason)}`, { cause: error });
  }
  const locks = { forUpdate: sql`for update`, forUpdateIfFree: sql`for update skip locked` };
  return { db, ...locks, runChain, scrub: () => Promise.resolve() };
}

/** One statement, and so one round trip. */
async function runChain<Row>(db: Database, { input, steps, last }: Chain, rows: readonly object[]): Promise<Row[]> {
  const columns = Object.entries(input.columns).map(([name, type]) => `${name} ${type}`);
  const given = sql`select * from json_to_recordset(${JSON.stringify(rows)}) as given(${sql.raw(columns.join())})`;
  const parts = [{ ...input, statement: given }, ...steps].map(
    ({ name, statement }) => sql`${sql.id(name)} as (${statement})`,
  );
  return (await sql<Row>`with ${sql.join(parts)} ${last}`.execute(db)).rows;
}

function openPool(url: string): PostgresPool {
  const parsers = new TypeOverrides();
  parsers.setTypeParser(types.builtins.INT8, Number);
  const limits = { max: POOL_SIZE, idleTimeoutMillis: 60_000, idle_in_transaction_session_timeout: SILENCE_MS };
  const pool = new Pool({ ...clientConfig(url), ...limits, types: parsers });
  // A lost connection also fails its next query, and is then replaced.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  return { options: {}, connect: async () => adapt(await pool.connect().catch(rethrowAway)), end: () => pool.end() };
}

function adapt(client: PoolClient): PostgresPoolClient {
  // Kysely's type has an overload for cursors, which are not used here.
  // oxlint-disable-next-line typescript/no-explicit-any
  const query = (given: unknown, values: readonly unknown[] = []): any => {
    const text = String(given);
    const name = values.length > 0 ? nameOf(text) : undefined;
    return client.query({ name, text, values: values.map(withoutNul) }).catch((error: unknown) => {
      if (error instanceof DatabaseError && !PASSING_FAILURE.test(error.code ?? '')) throw error;
      rethrowAway(error);
    });
  };
  return { query, release: (destroy) => client.release(destroy) };
}

function nameOf(text: string): string | undefined {
  if (!names.has(text) && names.size < MOST_PREPARED) names.set(text, `s${names.size}`);
  return names.get(text);
}

/** PostgreSQL's text cannot hold NUL. JSON escapes it, so this touches only titles and names. */
function withoutNul(value: unknown): unknown {
  return typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : value;
}

function rethrowAway(cause: unknown): never {
  throw new DatabaseAway(cause);
}
