import type { Outcome } from '../protocol/mcp.ts';
import type { Actor } from './approval.ts';

/** Written before the thing happens, and completed afterwards. Secrets appear as handles. */
export interface AuditEntry {
  id: number;
  at: number;
  kind: 'call' | 'request' | 'setting';
  actor: Actor;
  sessionId?: string;
  callId?: string;
  tool?: string;
  /** A call's arguments as JSON, a request's method and URL, or a setting's new value. */
  detail: string;
  /** How it was allowed, in words: `approved once`, `session grant`, `by hand`. */
  approval?: string;
  outcome: Outcome | 'asking' | 'running';
  /** What the caller was told, or a request's status or error. */
  result?: string;
  exchangeId?: number;
}

export type Author = Pick<AuditEntry, 'actor' | 'sessionId' | 'callId'>;

export interface AuditFilter {
  /** Matches the tool, detail, approval or result, ignoring case. */
  text?: string;
  kind?: AuditEntry['kind'];
  actor?: Actor;
  outcome?: AuditEntry['outcome'];
  from?: number;
  until?: number;
}

export function matchesAudit(entry: AuditEntry, { text, kind, actor, outcome, from, until }: AuditFilter): boolean {
  const wanted = text?.trim().toLowerCase();
  return (
    (kind ?? entry.kind) === entry.kind &&
    (actor ?? entry.actor) === entry.actor &&
    (outcome ?? entry.outcome) === entry.outcome &&
    entry.at >= (from ?? -Infinity) &&
    entry.at <= (until ?? Infinity) &&
    (!wanted ||
      [entry.tool, entry.detail, entry.approval, entry.result].some((field) => field?.toLowerCase().includes(wanted)))
  );
}
