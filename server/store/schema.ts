import type { Kysely } from 'kysely';
import type { AccountTables } from '../auth/tables.ts';
import type { CallbackTables } from '../callbacks/tables.ts';

export interface SessionRow {
  /** From `keyOf`. */
  key: string;
  account: string;
  id: string;
  title: string;
  engagement_id: string | null;
  archived: 0 | 1;
  /** The device that last claimed the session. */
  holder: string | null;
  /** The connection that last claimed it, which may have ended since. */
  connection_id: string | null;
  /** That of its latest event. */
  sequence: number;
  updated_at: number;
  run_id: string | null;
  /** Only this attempt at the run may write to it. */
  run_attempt: number;
  /** A `SessionState`. */
  state: string;
}

/** JSON is kept as text, because PostgreSQL's `jsonb` rejects NUL and lone surrogates. */
export interface Tables extends AccountTables, CallbackTables {
  sessions: SessionRow;
  /** `position` orders the events of all an account's sessions. */
  events: { account: string; position: number; session_key: string; sequence: number; event: string };
  /** Each account's last position. One is never used again. */
  event_counters: { account: string; position: number };
  /** Where a deleted session's events stood, so that a stream can still resume from one of their ids. */
  event_marks: { session_key: string; sequence: number; position: number };
  /** Every accepted message. `queued` holds it until the run takes it up. */
  messages: { session_key: string; id: string; sequence: number; queued: string | null };
  /** Each thread's history. `folded` is a short form that the model gets instead. `image` waits to be shown once. */
  turns: {
    session_key: string;
    ordinal: number;
    thread: string;
    role: string;
    message: string;
    folded: string | null;
    image: string | null;
  };
  /** A `Memory` for each thread. */
  memories: { session_key: string; thread: string; memory: string };
  /** The tool calls that have no result yet. */
  calls: { session_key: string; id: string; thread: string; ordinal: number; call: string };
  /** The browsers' open streams. One is `ready` once its MCP handshake is done. */
  connections: { id: string; account: string; device: string; replica: string; ready: 0 | 1; opened_at: number };
}

export type Database = Kysely<Tables>;

export const SESSION_TABLES = ['events', 'messages', 'turns', 'memories', 'calls'] as const;
