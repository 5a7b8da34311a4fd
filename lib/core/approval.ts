import type { Header } from './exchange.ts';

export const APPROVAL_TTL_MS = 10 * 60_000;

/** `agent` is a chat session, `mcp` an outside client, and `tester` a button or a slash command. */
export type Actor = 'agent' | 'mcp' | 'tester';

/** The session of every call that starts from a button or a slash command. */
export const BY_HAND_SESSION = 'by-hand';

/** One way in which a request differs from the one that it replays. A missing side means added or removed. */
export interface Change {
  part: string;
  before?: string;
  after?: string;
}

export interface RequestPreview {
  method: string;
  url: string;
  headers: readonly Header[];
  /** Text, or the size of a binary body. */
  body: string;
  identity?: string;
  originalId?: number;
  changes: readonly Change[];
}

/** Built from the parsed arguments alone. Secrets appear as handles. */
export interface ApprovalCard {
  id: string;
  callId: string;
  sessionId: string;
  actor: Actor;
  tool: string;
  args: Record<string, unknown>;
  /** The action in one line. */
  summary: string;
  /** The whole text of a script that would run. */
  script?: string;
  /** The first few requests; `requestCount` is the most that the approval allows. */
  requests: readonly RequestPreview[];
  requestCount: number;
  hosts: readonly string[];
  expectedMs: number;
  /** Why this call asks in every mode. */
  concerns: readonly string[];
  offersGrant: boolean;
  offersAlways: boolean;
  expiresAt: number;
}

export type ApprovalAnswer =
  | { kind: 'once' }
  | { kind: 'grant'; requests: number }
  | { kind: 'always' }
  | { kind: 'reject'; reason: string };

/** Leave to run one tool on one host in one session. */
export interface Grant {
  sessionId: string;
  tool: string;
  host: string;
  remaining: number;
}

export interface Caller {
  actor: Actor;
  sessionId: string;
  callId: string;
}

/** What one call has been allowed to send. Egress counts against it. */
export interface Permit {
  /** How it was allowed, in words for the audit log. */
  approval: string;
  requestsLeft: number;
  /** Set by a grant. Otherwise a redirect may lead to any host in scope. */
  onlyHost?: string;
  /** Set when a job has more requests than were reviewed. It pauses at the first replay of any other exchange. */
  onlyOriginals?: ReadonlySet<number>;
  /** The concerns that the tester saw and accepted. A request that raises another is not sent. */
  accepted: readonly string[];
}
