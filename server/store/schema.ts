import type { Kysely } from 'kysely';
import type { AccountTables } from '../auth/tables.ts';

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
  /** A `SessionState`. */
  state: string;
}

/** JSON is kept as text, because PostgreSQL's `jsonb` rejects NUL and lone surrogates. */
export interface Tables extends AccountTables {
  sessions: SessionRow;
  /** `position` orders the events of all sessions. */
  events: { position: number; session_id: string; sequence: number; event: string };
  /** One row. Taking a position locks it, so positions are committed in order and never used again. */
  event_counter: { position: number };
  /** Where a deleted session's events stood, so that a stream can still resume from one of their ids. */
  event_marks: { session_id: string; sequence: number; position: number };
  /** Every accepted message. `queued` holds it until the run takes it up. */
  messages: { session_id: string; id: string; sequence: number; queued: string | null };
  /** Each thread's history. `folded` is a short form that the model gets instead. `image` waits to be shown once. */
  turns: {
    session_id: string;
    ordinal: number;
    thread: string;
    role: string;
    message: string;
    folded: string | null;
    image: string | null;
  };
  /** A `Memory` for each thread. */
  memories: { session_id: string; thread: string; memory: string };
  /** The tool calls that have no result yet. */
  calls: { session_id: string; id: string; thread: string; ordinal: number; call: string };
}

export type Database = Kysely<Tables>;

export const SESSION_TABLES = ['events', 'messages', 'turns', 'memories', 'calls'] as const;
