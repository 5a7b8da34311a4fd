import { constants, DatabaseSync, type SQLInputValue, type SQLOutputValue } from 'node:sqlite';

export type Row = Record<string, SQLOutputValue>;

const SCHEMA = `
  CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT, price REAL, stock INTEGER, region TEXT);
  INSERT INTO products VALUES
    (1, 'Two-person tent', 'camping', 189, 4, 'north'), (2, 'Down sleeping bag', 'camping', 140, 9, 'south'),
    (3, 'Enamel camping mug', 'kitchen', 9.5, 60, 'north'), (4, 'Pour-over kettle', 'kitchen', 34, 12, 'south'),
    (5, 'Merino hiking socks', 'clothing', 14, 85, 'north'), (6, 'Rain jacket', 'clothing', 120, 0, 'west')`;
const TABLES = /^(?:products|sqlite_master|sqlite_schema)$/;
const FUNCTIONS =
  /^(?:abs|char|coalesce|concat|count|glob|group_concat|hex|ifnull|iif|instr|json|length|like|lower|ltrim|m(?:ax|in)|nullif|round|rtrim|sqlite_version|substr(?:ing)?|sum|trim|typeof|unicode|upper)$/;
/** SQLite cannot be interrupted from here, so time is bounded by the plan: a few loops, each over a few rows. */
const MAX_LOOPS = 5;

let database: DatabaseSync | undefined;

function open(): DatabaseSync {
  const limits = { length: 2000, sqlLength: 600, likePatternLength: 50, attach: 0 };
  const opened = new DatabaseSync(':memory:', { limits });
  opened.exec(SCHEMA);
  opened.setAuthorizer((action, table, name) => {
    const allowed =
      action === constants.SQLITE_SELECT ||
      (action === constants.SQLITE_READ && TABLES.test(table ?? '')) ||
      (action === constants.SQLITE_FUNCTION && FUNCTIONS.test(name ?? ''));
    return allowed ? constants.SQLITE_OK : constants.SQLITE_DENY;
  });
  return opened;
}

/** Runs one statement on a real database that can only be read. A failure comes back as its message. */
export function select(sql: string, ...values: SQLInputValue[]): { rows: Row[]; error?: string } {
  database ??= open();
  try {
    const plan = database.prepare(`EXPLAIN QUERY PLAN ${sql}`).all(...values);
    const loops = plan.map(({ detail }) => String(detail)).filter((step) => /^(?:SCAN|SEARCH)/.test(step));
    if (loops.length > MAX_LOOPS || loops.some((step) => /CONSTANT ROWS|VALUES CLAUSE/.test(step)))
      throw new Error('query too complex');
    return {
      rows: database
        .prepare(sql)
        .all(...values)
        .slice(0, 50),
    };
  } catch (error) {
    return { rows: [], error: `SQLITE_ERROR: ${error instanceof Error ? error.message : String(error)}` };
  }
}
