import { CONTENT_TOKENS, counted, fitLines, shorten } from '../describe/budget.ts';
import type { Finding } from '../findings/finding.ts';
import type { Omission } from './plan.ts';

const NAMED = 5;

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
