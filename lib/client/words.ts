import type { Actor } from '../core/approval.ts';
import type { AuditEntry } from '../core/audit.ts';
import type { ChatSession } from '../core/chat.ts';
import type { ScopeRule } from '../core/engagement.ts';
import type { Finding, Retest } from '../core/findings/finding.ts';
import type { TaskState } from '../core/task.ts';
import type { Mode } from '../protocol/launch.ts';
import type { ReportFormat } from '../protocol/report.ts';
import { formatCount } from './format.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'accent' | 'quiet';
export type Status = AuditEntry['outcome'] | TaskState;

export const STATUSES: Record<Status, { word: string; tone: Tone }> = {
  asking: { word: 'Waiting for approval', tone: 'warn' },
  running: { word: 'Running', tone: 'busy' },
  paused: { word: 'Paused', tone: 'warn' },
  done: { word: 'Done', tone: 'good' },
  failed: { word: 'Failed', tone: 'bad' },
  denied: { word: 'Denied', tone: 'bad' },
  expired: { word: 'Expired', tone: 'quiet' },
  cancelled: { word: 'Cancelled', tone: 'quiet' },
  unknown: { word: 'Outcome unknown', tone: 'warn' },
};

export const FINDING_TONES: Record<Finding['status'] | Retest['verdict'], Tone> = {
  draft: 'warn',
  confirmed: 'accent',
  'false positive': 'quiet',
  fixed: 'good',
  'still present': 'bad',
  inconclusive: 'warn',
};

export const REPORT_FORMATS: Record<ReportFormat, { name: string; use: string }> = {
  html: { name: 'HTML', use: 'One file to send to the client, or to print as a PDF.' },
  markdown: { name: 'Markdown', use: 'To edit, or to paste into a ticket or your own template.' },
  csv: { name: 'CSV', use: 'For a spreadsheet.' },
  json: { name: 'JSON', use: 'For your own scripts.' },
  sarif: { name: 'SARIF', use: 'For code scanning and other tools that read SARIF 2.1.0.' },
};

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export const UNTITLED = 'New session';

export const ACTORS: Record<Actor, string> = { agent: 'Agent', mcp: 'MCP client', tester: 'Tester' };

export const MODE_ORDER: readonly Mode[] = ['manual', 'smart', 'autonomous'];

export const MODES: Record<Mode, { name: string; meaning: string }> = {
  manual: { name: 'Manual', meaning: 'Each tool asks or acts as set here. By default, anything that sends asks.' },
  smart: {
    name: 'Smart',
    meaning: 'Repeats a single harmless GET, HEAD or OPTIONS from your own browsing unasked. Other sending asks.',
  },
  autonomous: { name: 'Autonomous', meaning: 'Sends without asking, within the scope and the rules of engagement.' },
};

export function sessionTitle(sessions: readonly ChatSession[], id: string): string {
  return sessions.find((session) => session.id === id)?.title || UNTITLED;
}

export function scopeSummary(scope: readonly ScopeRule[]): string {
  const [first, ...more] = scope.filter(({ effect }) => effect === 'include');
  if (first === undefined) return 'Nothing in scope';
  const excluded = scope.length - more.length - 1;
  const included = more.length > 0 ? `${first.text} +${more.length}` : first.text;
  return excluded > 0 ? `${included}, ${formatCount(excluded, 'exclusion')}` : included;
}
