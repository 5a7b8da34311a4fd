import { type Severity, severity } from '../findings/finding.ts';
import type { RouteCoverage } from './report-input.ts';
import type { Report, ReportEvidence, ReportFinding } from './report.ts';

export type Fact = readonly [label: string, value: string];

export const REPORT_TITLE = 'Web application security report';
export const DRAFT_NOTICE = 'Unconfirmed draft: the tester has not confirmed this finding.';
export const MORE_INSTANCES = 'It shows in more places than are listed here.';
export const LOST_EXCHANGE = 'This exchange is no longer available.';
export const NO_SCOPE = 'No scope is set.';

export const SEVERITY_NAMES: Record<Severity, string> = {
  critical: 'Critical',
  high: 'High',
  medium: 'Medium',
  low: 'Low',
  info: 'Informational',
};

export const SCOPE_EFFECTS = { include: 'In scope', exclude: 'Excluded' };

const ROUTE_GROUPS: readonly (readonly [RouteCoverage['state'], string])[] = [
  ['tested', 'Routes that were sent test requests'],
  ['seen', 'Routes that were only observed'],
  ['declared', 'Routes that were never requested'],
];

const AUTHORS: Record<ReportFinding['author'], string> = {
  tester: 'The tester',
  agent: 'The AI agent',
  'passive check': 'A passive check',
  'access check': 'An access check',
  'active check': 'An active check',
};

export type RoleNames = Record<ReportEvidence['role'], string>;
export const ROLES: RoleNames = { proof: 'Proof', control: 'Control' };
/** In a retest, the proof's request may show that the flaw has gone. */
export const RETEST_ROLES: RoleNames = { ...ROLES, proof: 'Replay' };

const MOST_NAMED = 3;
const LANGUAGE = 'en-GB';

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function amount(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString(LANGUAGE)} ${count === 1 ? one : many}`;
}

function listed(items: readonly string[]): string {
  return new Intl.ListFormat(LANGUAGE).format(items);
}

function day(time: string): string {
  return new Date(time).toLocaleDateString(LANGUAGE, { dateStyle: 'long', timeZone: 'UTC' });
}

export function moment(time: string): string {
  return time.replace(/T(\d\d:\d\d).*/, ' $1 UTC');
}

function present(facts: readonly (readonly [string, string | undefined])[]): Fact[] {
  return facts.flatMap(([label, value]) => (value ? [[label, value] as const] : []));
}

export function isDraft({ status }: ReportFinding): boolean {
  return status === 'draft';
}

export function isFixed({ retests }: ReportFinding): boolean {
  return retests.at(-1)?.verdict === 'fixed';
}

export function standing(finding: ReportFinding): string {
  const verdict = finding.retests.at(-1)?.verdict;
  return `${isDraft(finding) ? 'Unconfirmed' : 'Confirmed'}${verdict ? `, ${verdict} on retest` : ''}`;
}

export function tally({ findings }: Report): { severity: Severity; confirmed: number; drafts: number }[] {
  return severity.options.map((level) => {
    const all = findings.filter((finding) => finding.severity === level);
    const drafts = all.filter(isDraft).length;
    return { severity: level, confirmed: all.length - drafts, drafts };
  });
}

export function findingGroups({ findings }: Report): { title: string; findings: ReportFinding[] }[] {
  return [
    { title: 'Confirmed findings', findings: findings.filter((finding) => !isDraft(finding)) },
    { title: 'Unconfirmed drafts', findings: findings.filter(isDraft) },
  ].filter((group) => group.findings.length > 0);
}

export function routeGroups({ coverage }: Report): { title: string; routes: RouteCoverage[] }[] {
  return ROUTE_GROUPS.map(([state, title]) => ({
    title,
    routes: coverage.routes.filter((route) => route.state === state),
  })).filter(({ routes }) => routes.length > 0);
}

export function coverFacts({ engagement, coverage: { period }, generatedAt, masked }: Report): Fact[] {
  return [
    ['Engagement', engagement.name],
    [
      'Test period',
      period ? [...new Set([day(period.from), day(period.until)])].join(' to ') : 'No traffic was recorded',
    ],
    ['Report date', day(generatedAt)],
    [
      'Credentials',
      masked
        ? 'Masked. A placeholder with a number stands for each one.'
        : 'Not masked. This report may hold live credentials.',
    ],
  ];
}

function bySeverity(findings: readonly ReportFinding[]): string {
  const groups = Map.groupBy(findings, (finding) => SEVERITY_NAMES[finding.severity].toLowerCase());
  return listed([...groups].map(([name, { length }]) => `${length.toLocaleString(LANGUAGE)} ${name}`));
}

function retestSentence(findings: readonly ReportFinding[]): string | undefined {
  const verdicts = findings.flatMap(({ retests }) => retests.at(-1)?.verdict ?? []);
  if (verdicts.length === 0) return undefined;
  const counts = [...Map.groupBy(verdicts.toSorted(), (verdict) => verdict)].map(
    ([verdict, { length }]) => `${length} ${verdict}`,
  );
  return `Retests found ${listed(counts)}.`;
}

function worstSentence(confirmed: readonly ReportFinding[]): string | undefined {
  const open = confirmed.filter((finding) => !isFixed(finding));
  const worst = open.filter((finding) => finding.severity === open[0]?.severity);
  if (worst.length === 0) return undefined;
  const names = worst.slice(0, MOST_NAMED).map(({ id, title }) => `“${title}” (${id})`);
  if (worst.length > MOST_NAMED) names.push(amount(worst.length - MOST_NAMED, 'other'));
  return `The most severe open ${worst.length === 1 ? 'finding is' : 'findings are'} ${listed(names)}.`;
}

function countRoutes({ coverage }: Report, state: RouteCoverage['state']): number {
  return coverage.routes.filter((route) => route.state === state).length;
}

/** Paragraphs that state only what the record shows. */
export function summary(report: Report): string[] {
  const { routes, exchanges } = report.coverage;
  const confirmed = report.findings.filter((finding) => !isDraft(finding));
  const drafts = report.findings.filter(isDraft);
  const paragraphs = [
    [
      confirmed.length > 0
        ? `The test confirmed ${amount(confirmed.length, 'finding')}: ${bySeverity(confirmed)}.`
        : 'No findings were confirmed.',
      worstSentence(confirmed),
      retestSentence(confirmed),
    ],
    [
      drafts.length > 0 &&
        `The report also lists ${amount(drafts.length, 'draft')} that the tester has not confirmed: ${bySeverity(drafts)}.`,
      retestSentence(drafts),
    ],
    [
      `The results rest on ${amount(exchanges, 'recorded HTTP exchange')}.`,
      routes.length > 0 &&
        `Test requests were sent to ${countRoutes(report, 'tested').toLocaleString(LANGUAGE)} of ${amount(routes.length, 'known route')}.`,
      'The absence of a finding does not show that there is no flaw.',
    ],
  ];
  return paragraphs.map((sentences) => sentences.filter(Boolean).join(' ')).filter(Boolean);
}

export function ruleFacts({ engagement: { rules } }: Report): Fact[] {
  const { dailyHours, notBefore, notAfter } = rules;
  return present([
    [
      'Rate',
      `At most ${amount(rules.requestsPerSecond, 'request')} a second, with ${rules.inFlightPerHost} in flight per host`,
    ],
    ['Size of a job', `Pauses at ${amount(rules.maxRequests, 'request')}`],
    ['Back-off', rules.backOff ? 'After a 429 or 503 response' : 'Off'],
    ['Identifying header', rules.identifyingHeader],
    ['Not before', notBefore && moment(notBefore)],
    ['Not after', notAfter && moment(notAfter)],
    ['Daily hours', dailyHours && `${dailyHours.from} to ${dailyHours.until}, in the tester’s local time`],
  ]);
}

export function tested(report: Report): string[] {
  const { exchanges, requestsSent, identities, passiveChecks, unchecked } = report.coverage;
  const names = identities.map(({ name, role }) => (role ? `${name} (${role})` : name));
  const checked = Math.max(0, exchanges - unchecked);
  return [
    `${amount(exchanges, 'HTTP exchange was', 'HTTP exchanges were')} recorded.`,
    requestsSent > 0 &&
      `Sidescope sent ${amount(requestsSent, 'request')}. ${amount(countRoutes(report, 'tested'), 'route was', 'routes were')} sent tests.`,
    passiveChecks.length > 0 &&
      checked > 0 &&
      `${amount(passiveChecks.length, 'passive check')} read ${amount(checked, 'exchange')}.`,
    names.length > 0 && `${amount(names.length, 'identity was', 'identities were')} set up: ${listed(names)}.`,
  ].filter((sentence) => sentence !== false);
}

export function untested(report: Report): string[] {
  const { requestsSent, identities, unchecked } = report.coverage;
  const [seen, declared] = [countRoutes(report, 'seen'), countRoutes(report, 'declared')];
  return [
    requestsSent === 0 && 'No test requests were sent.',
    seen > 0 && `${amount(seen, 'route was', 'routes were')} only observed, with no test request.`,
    declared > 0 && `${amount(declared, 'route was', 'routes were')} discovered but never requested.`,
    unchecked > 0 && `The passive checks have not read ${amount(unchecked, 'exchange')}.`,
    identities.length < 2 &&
      'Fewer than two identities were set up, so access between users may not have been compared.',
    'Anything outside the scope, and any route that was never discovered, was not tested.',
  ].filter((sentence) => sentence !== false);
}

export function findingFacts(finding: ReportFinding): Fact[] {
  const { cwe, cvss } = finding;
  return present([
    ['Host', finding.host],
    ['Status', standing(finding)],
    ['Confidence', capitalised(finding.confidence)],
    ['Raised by', AUTHORS[finding.author]],
    ['Weakness', cwe === undefined ? undefined : `CWE-${cwe}`],
    ['CVSS', cvss && `${cvss.score?.toFixed(1) ?? 'Not valid'} (${cvss.vector})`],
  ]);
}

export function evidenceCaption({ exchangeId, exchange }: ReportEvidence): string {
  return [`exchange ${exchangeId}`, exchange?.identity && `as ${exchange.identity}`, exchange && moment(exchange.at)]
    .filter(Boolean)
    .join(', ');
}
