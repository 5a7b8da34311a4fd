import { scoreCvss } from '../findings/cvss.ts';
import { excerpter, type Stretch } from '../findings/excerpt.ts';
import type { Evidence, Finding } from '../findings/finding.ts';
import { worstFirst } from '../findings/merge.ts';
import { printable, Redactor } from './printable.ts';
import type { ReportInput } from './report-input.ts';
import type { Report, ReportEvidence, ReportExchange, ReportFinding } from './report.ts';

type Excerpts = ReadonlyMap<Evidence, ReportExchange>;

function time(at: number): string {
  return new Date(at).toISOString();
}

function printableStretches(stretches: readonly Stretch[]): Stretch[] {
  return stretches.map((stretch) => ({ ...stretch, text: printable(stretch.text) }));
}

/** Each exchange is read and masked once, however often it is cited, and only its excerpts are kept. */
async function readEvidence(input: ReportInput, redact: Redactor): Promise<Excerpts> {
  const cited = input.findings.flatMap(({ evidence, retests }) => [
    ...evidence,
    ...retests.flatMap((retest) => retest.evidence),
  ]);
  const excerpts = new Map<Evidence, ReportExchange>();
  for (const [id, citations] of Map.groupBy(cited, ({ exchangeId }) => exchangeId)) {
    const exchange = await input.exchange(id);
    if (!exchange) continue;
    const cut = excerpter(exchange, input.lens);
    const facts = {
      at: time(exchange.startedAt),
      method: redact.text(exchange.request.method),
      url: redact.url(exchange.request.url),
      identity: exchange.identity && redact.text(exchange.identity),
      status: exchange.response?.status,
      statusText: exchange.response && redact.text(exchange.response.statusText),
    };
    for (const citation of citations) {
      const { request, response } = cut(citation.highlights);
      excerpts.set(citation, {
        ...facts,
        request: printableStretches(request),
        response: printableStretches(response),
      });
    }
  }
  return excerpts;
}

function scored(vector: string): ReportFinding['cvss'] {
  try {
    return scoreCvss(vector);
  } catch {
    // One bad vector, as from an imported project, must not cost the whole report.
    return { vector };
  }
}

function prepareFinding(finding: Finding, excerpts: Excerpts, redact: Redactor): ReportFinding {
  const prepareEvidence = (evidence: Evidence): ReportEvidence => ({
    exchangeId: evidence.exchangeId,
    role: evidence.role,
    note: evidence.note && redact.text(evidence.note),
    exchange: excerpts.get(evidence),
  });
  const { cause } = finding;
  return {
    id: `F${finding.id}`,
    title: redact.text(finding.title),
    severity: finding.severity,
    confidence: finding.confidence,
    status: finding.status,
    author: finding.author,
    cause: cause && { check: redact.text(cause.check), key: redact.text(cause.key) },
    host: redact.text(finding.host),
    cwe: finding.cwe,
    cvss: finding.cvss ? scored(redact.text(finding.cvss)) : undefined,
    description: redact.text(finding.description),
    steps: finding.steps.map((step) => redact.text(step)),
    remedy: redact.text(finding.remedy),
    instances: finding.instances.map(({ method, url, exchangeId }) => ({
      method: redact.text(method),
      url: redact.url(url),
      exchangeId,
    })),
    moreInstances: finding.moreInstances,
    evidence: finding.evidence.map(prepareEvidence),
    retests: finding.retests
      .toSorted((a, b) => a.at - b.at)
      .map(({ at, verdict, reason, evidence }) => ({
        at: time(at),
        verdict,
        reason: redact.text(reason),
        evidence: evidence.map(prepareEvidence),
      })),
    createdAt: time(finding.createdAt),
    updatedAt: time(finding.updatedAt),
  };
}

function prepareEngagement(engagement: ReportInput['engagement'], redact: Redactor): Report['engagement'] {
  const { name, authorisation, scope, rules } = engagement;
  return {
    name: redact.text(name),
    authorisation: redact.text(authorisation),
    scope: scope.map(({ effect, text }) => ({ effect, text: redact.url(text) })),
    rules: {
      ...rules,
      identifyingHeader: rules.identifyingHeader && redact.header(rules.identifyingHeader),
      notBefore: rules.notBefore === undefined ? undefined : time(rules.notBefore),
      notAfter: rules.notAfter === undefined ? undefined : time(rules.notAfter),
    },
  };
}

function prepareCoverage(coverage: ReportInput['coverage'], redact: Redactor): Report['coverage'] {
  const { period, exchanges, requestsSent, unchecked, identities, passiveChecks, routes } = coverage;
  return {
    period: period && { from: time(period.from), until: time(period.until) },
    exchanges,
    requestsSent,
    unchecked,
    identities: identities.map(({ name, role }) => ({ name: redact.text(name), role: role && redact.text(role) })),
    passiveChecks: passiveChecks.map((check) => redact.text(check)),
    routes: routes.map(({ method, url, state }) => ({ method: redact.text(method), url: redact.url(url), state })),
  };
}

function inReadingOrder(a: Finding, b: Finding): number {
  return Number(a.status === 'draft') - Number(b.status === 'draft') || worstFirst(a, b);
}

async function prepareOnce(input: ReportInput): Promise<Report> {
  const redact = new Redactor(input.lens);
  const excerpts = await readEvidence(input, redact);
  return {
    generatedAt: time(input.generatedAt),
    masked: input.lens !== undefined,
    engagement: prepareEngagement(input.engagement, redact),
    coverage: prepareCoverage(input.coverage, redact),
    findings: input.findings.toSorted(inReadingOrder).map((finding) => prepareFinding(finding, excerpts, redact)),
  };
}

export async function prepareReport(input: ReportInput): Promise<Report> {
  const revision = input.lens?.revision;
  const report = await prepareOnce(input);
  // A later text may have taught the lens a value that an earlier one repeats. A second pass knows them all.
  return revision === input.lens?.revision ? report : prepareOnce(input);
}
