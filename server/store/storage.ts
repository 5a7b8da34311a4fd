import type { RawBuilder } from 'kysely';
import { Refusal } from '../refusal.ts';
import type { Database } from './schema.ts';

/** Rows that later statements of a chain read as a table. */
export interface Relation {
  name: string;
  columns: Record<string, 'text' | 'integer' | 'bigint'>;
}

/** Writes that happen together or not at all. Each may read the input, and what the earlier ones returned. */
export interface Chain {
  input: Relation;
  steps: (Relation & { statement: RawBuilder<unknown> })[];
  last: RawBuilder<unknown>;
}

/** All that differs from one database to another. */
export interface Storage {
  db: Database;
  /** Ends a `select`, to lock its rows until the transaction ends. */
  forUpdate: RawBuilder<unknown>;
  /** The same, but leaves out the rows that another transaction has locked. */
  forUpdateIfFree: RawBuilder<unknown>;
  /** Gives what the last statement returns. */
  runChain<Row>(db: Database, chain: Chain, input: readonly object[]): Promise<Row[]>;
  /** Removes what is left on disk of deleted rows, where the database can. */
  scrub(): Promise<void>;
}

/** A failure that may pass. What was being written may or may not have been stored. */
export class DatabaseAway extends Refusal {
  constructor(cause?: unknown) {
    super(503, 'The agent server cannot reach its database just now. Try again in a moment.');
    this.cause = cause;
  }
}
