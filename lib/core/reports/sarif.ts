import type { Stretch } from '../findings/excerpt.ts';
import type { Severity } from '../findings/finding.ts';
import { textOf } from '../findings/stretches.ts';
import type { Report, ReportExchange, ReportFinding } from './report.ts';
import { DRAFT_NOTICE, isDraft, isFixed } from './wording.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const CWE = { name: 'CWE', index: 0 };

/** `score` lies in the band that consumers of `security-severity` give the same name. */
const RATINGS: Record<Severity, { level: string; score: number }> = {
  critical: { level: 'error', score: 9.5 },
  high: { level: 'error', score: 8 },
  medium: { level: 'warning', score: 5.5 },
  low: { level: 'note', score: 2 },
  info: { level: 'note', score: 0 },
};
const PRECISIONS = { certain: 'very-high', firm: 'high', tentative: 'low' };

/** In a message, braces make a placeholder and square brackets a link (sections 3.11.5 and 3.11.6). */
function message(...paragraphs: (string | false)[]): { text: string } {
  const text = paragraphs.filter(Boolean).join('\n\n');
  return { text: text.replaceAll(/[\\[\]]/g, '\\$&').replaceAll(/[{}]/g, '$&$&') };
}

/** Browsers send characters that RFC 3986 does not allow, and a handle has braces. */
function toUri(url: string): string {
  const [origin = ''] = /^[a-z]+:\/\/(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?(?=[/?#]|$)/i.exec(url) ?? [];
  const rest = url.slice(origin.length).replaceAll(/%(?![\da-f]{2})|[^\w%.~!$&'()*+,;=:@/?#-]/giu, encodeURIComponent);
  const [path = '', ...fragment] = rest.split('#');
  // Without an origin, a colon could pass for the end of a scheme or the start of a port.
  const start = origin ? origin + path : path.replaceAll(/[:@]/g, encodeURIComponent);
  return fragment.length > 0 ? `${start}#${fragment.join('%23')}` : start;
}

function headersAndBody(stretches: readonly Stretch[]): object {
  const [head = '', ...body] = textOf(stretches).split('\n\n');
  const headers = new Map<string, string>();
  for (const [, name = '', value = ''] of head.matchAll(/\n(\S+): (.*)/g)) {
    headers.set(name, headers.has(name) ? `${headers.get(name)}, ${value}` : value);
  }
  return { headers: Object.fromEntries(headers), body: body.length > 0 ? { text: body.join('\n\n') } : undefined };
}

function webExchange({ method, url, request, response, status, statusText }: ReportExchange): object {
  return {
    webRequest: { protocol: 'http', method, target: url, ...headersAndBody(request) },
    webResponse:
      status === undefined
        ? { noResponseReceived: true }
        : { protocol: 'http', statusCode: status, reasonPhrase: statusText, ...headersAndBody(response) },
  };
}

/** Severity and remedy belong to a rule, and the tester can change them for each finding, so each has its own. */
function ruleId({ id, cause }: ReportFinding): string {
  return `${encodeURIComponent(cause?.check ?? 'finding')}/${id}`;
}

function cweTaxon({ cwe }: ReportFinding): object[] | undefined {
  return cwe === undefined ? undefined : [{ id: String(cwe), toolComponent: CWE }];
}

function rule(finding: ReportFinding): object {
  const { title, description, remedy, severity, cvss, cwe } = finding;
  // The tester's rating stands where the vector's differs.
  const score = (cvss?.severity === severity ? cvss.score : undefined) ?? RATINGS[severity].score;
  return {
    id: ruleId(finding),
    shortDescription: message(title),
    fullDescription: message(description || title),
    help: remedy ? message(remedy) : undefined,
    defaultConfiguration: { level: RATINGS[severity].level },
    relationships: cweTaxon(finding)?.map((target) => ({ target, kinds: ['superset'] })),
    properties: {
      tags: cwe === undefined ? ['security'] : ['security', `external/cwe/cwe-${cwe}`],
      precision: PRECISIONS[finding.confidence],
      'security-severity': score.toFixed(1),
    },
  };
}

function location({ method, url }: { method: string; url: string }, id: number): object {
  return { id, physicalLocation: { artifactLocation: { uri: toUri(url) } }, message: message(`${method} ${url}`) };
}

function result(finding: ReportFinding, ruleIndex: number): object {
  const { id, severity, confidence, status, host, cvss, steps, instances, moreInstances, retests } = finding;
  const proof = finding.evidence.find(({ role, exchange }) => role === 'proof' && exchange)?.exchange;
  const places = (instances.length > 0 || !proof ? instances : [proof]).map(location);
  return {
    ruleId: ruleId(finding),
    ruleIndex,
    ...(isFixed(finding) ? { kind: 'pass', level: 'none' } : { kind: 'fail', level: RATINGS[severity].level }),
    message: message(isDraft(finding) && DRAFT_NOTICE, finding.title, finding.description),
    locations: places.slice(0, 1),
    relatedLocations: places.slice(1),
    partialFingerprints: { 'sidescopeFinding/v1': `${id}@${finding.createdAt}` },
    taxa: cweTaxon(finding),
    ...(proof && webExchange(proof)),
    properties: {
      id,
      severity,
      confidence,
      status,
      host,
      cvss,
      steps,
      moreInstances,
      retests: retests.map(({ at, verdict, reason }) => ({ at, verdict, reason })),
    },
  };
}

export function toSarif({ findings, engagement, coverage, generatedAt, masked }: Report): object {
  const taxa = [...new Set(findings.flatMap(({ cwe }) => cwe ?? []))].map((cwe) => ({ id: String(cwe) }));
  const run = {
    tool: { driver: { name: 'Sidescope', rules: findings.map(rule), supportedTaxonomies: [CWE] } },
    taxonomies: [
      { name: CWE.name, organization: 'MITRE', informationUri: 'https://cwe.mitre.org/', isComprehensive: false, taxa },
    ],
    invocations: [
      { executionSuccessful: true, startTimeUtc: coverage.period?.from, endTimeUtc: coverage.period?.until },
    ],
    results: findings.map(result),
    properties: { engagement: engagement.name, scope: engagement.scope, generatedAt, masked },
  };
  return { $schema: SCHEMA, version: '2.1.0', runs: [run] };
}
