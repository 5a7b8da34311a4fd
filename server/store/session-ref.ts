import type { SessionRow } from './schema.ts';

/** Each account has ids of its own, so a session can only be named together with its account. */
export interface SessionRef {
  account: string;
  sessionId: string;
}

/** One attempt at a run. A later attempt shuts the earlier ones out. */
export interface RunAttempt extends SessionRef {
  runId: string;
  attempt: number;
}

/** The id is escaped, so that no id can spell another account's key. */
export function keyOf({ account, sessionId }: SessionRef): string {
  return `${account}/${encodeURIComponent(sessionId.toWellFormed())}`;
}

export function idIn(key: string): string {
  return decodeURIComponent(key.slice(key.lastIndexOf('/') + 1));
}

export function refOf({ account, id }: SessionRow): SessionRef {
  return { account, sessionId: id };
}
