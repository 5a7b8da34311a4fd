import { toCsv } from '../csv.ts';
import { shorten } from '../describe/budget.ts';
import type { Report, ReportFinding } from './report.ts';
import { isDraft, MORE_INSTANCES } from './wording.ts';

/** Excel spills a cell of over 32,767 characters into the next row, where its rest could start a formula. */
const LONGEST_CELL = 32_000;

const COLUMNS: Record<string, (finding: ReportFinding) => string | number | undefined> = {
  id: ({ id }) => id,
  title: ({ title }) => title,
  severity: ({ severity }) => severity,
  confidence: ({ confidence }) => confidence,
  status: (finding) => (isDraft(finding) ? 'unconfirmed draft' : finding.status),
  host: ({ host }) => host,
  cwe: ({ cwe }) => cwe && `CWE-${cwe}`,
  cvss_score: ({ cvss }) => cvss?.score?.toFixed(1),
  cvss_vector: ({ cvss }) => cvss?.vector,
  description: ({ description }) => description,
  steps: ({ steps }) => steps.map((step, index) => `${index + 1}. ${step}`).join('\n'),
  remedy: ({ remedy }) => remedy,
  instances: ({ instances, moreInstances }) =>
    [...instances.map(({ method, url }) => `${method} ${url}`), ...(moreInstances ? [MORE_INSTANCES] : [])].join('\n'),
  evidence: ({ evidence }) => evidence.map(({ role, exchangeId }) => `${role}: exchange ${exchangeId}`).join('\n'),
  retest: ({ retests }) => retests.at(-1)?.verdict,
  retested_at: ({ retests }) => retests.at(-1)?.at,
  raised_by: ({ author }) => author,
  created_at: ({ createdAt }) => createdAt,
};

export function writeCsv({ findings }: Report): string {
  const cells = Object.values(COLUMNS);
  return toCsv(
    Object.keys(COLUMNS),
    findings.map((finding) => cells.map((cell) => shorten(String(cell(finding) ?? ''), LONGEST_CELL))),
  );
}
