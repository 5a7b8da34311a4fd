import { CONTENT_TOKENS, counted, fitLines, shorten } from '../describe/budget.ts';
import type { Finding } from '../findings/finding.ts';
import { type AuditPlan, MAY_WRITE, type Omission } from './plan.ts';

const NAMED = 5;
const NO_WRITES =
  'Not audited: forms and requests that may change state, sign-in forms among them. If the tester allows writes, run it again with state_changing: true.';
const NO_USER =
  'Not audited: whatever needs a sign-in. Have the tester sign in, call save_identity, and run it again with identity.';

export interface Tally {
  routes: number;
  points: number;
  /** Worst first, with masked titles. */
  findings: readonly Pick<Finding, 'id' | 'severity' | 'confidence' | 'cwe' | 'title'>[];
  omitted: readonly Omission[];
}

function describeOmitted([why, omitted]: [string, Omission[]]): string {
  const routes = [...new Set(omitted.map(({ route }) => shorten(route, 80)))];
  const rest = routes.length > NAMED ? `, and ${routes.length - NAMED} more` : '';
  return `Skipped, as ${why}: ${routes.slice(0, NAMED).join(', ')}${rest}.`;
}

export function digestOf({ routes, points, findings, omitted }: Tally): string {
  const found = findings.map(
    ({ id, severity, confidence, cwe, title }) => `F${id} ${severity}, ${confidence}, CWE-${cwe}: ${title}`,
  );
  const shown = fitLines(found, CONTENT_TOKENS / 2);
  const reasons = Map.groupBy(omitted, ({ why }) => why);
  return [
    `Audited ${counted(points, 'point')} of ${counted(routes, 'request')}: ${counted(findings.length, 'finding')}.`,
    ...shown,
    ...(shown.length < found.length ? ['[list_findings has the rest.]'] : []),
    ...fitLines(reasons.entries().map(describeOmitted), CONTENT_TOKENS / 4),
  ].join('\n');
}

/** What the plan kept out of reach, and how to include it. A crawl cannot know how much that was. */
export function unauditedBy({ source, stateChanging, identity }: AuditPlan): string[] {
  const leftWrites = 'crawl' in source ? !stateChanging : source.omitted.some(({ why }) => why === MAY_WRITE);
  const wasSignedOut = 'crawl' in source && identity === undefined;
  return [...(leftWrites ? [NO_WRITES] : []), ...(wasSignedOut ? [NO_USER] : [])];
}
