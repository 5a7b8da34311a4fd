import { z } from 'zod';
import {
  confidence,
  type Evidence,
  type Finding,
  finding,
  type FindingText,
  severity,
} from '../core/findings/finding.ts';
import type { FindingRow } from '../core/findings/findings-api.ts';

const MOST_EVIDENCE = 50;

/** A finding as it is typed, so none of it need be valid. */
const findingForm = z.object({
  title: z.string(),
  severity,
  confidence,
  cwe: z.string(),
  cvss: z.string(),
  description: z.string(),
  /** One a line. */
  steps: z.string(),
  remedy: z.string(),
  evidence: z.array(finding.shape.evidence.element),
});
export type FindingForm = z.infer<typeof findingForm>;

/** Only the fields that the tester has touched, so that saving keeps what a check or the agent changed meanwhile. */
export const findingEdits = findingForm.partial();
export type FindingEdits = z.infer<typeof findingEdits>;

export const BLANK_FORM: FindingForm = {
  title: '',
  severity: 'medium',
  confidence: 'firm',
  cwe: '',
  cvss: '',
  description: '',
  steps: '',
  remedy: '',
  evidence: [],
};

export function toForm({
  title,
  severity,
  confidence,
  cwe,
  cvss = '',
  description,
  steps,
  remedy,
  evidence,
}: Finding): FindingForm {
  return {
    title,
    severity,
    confidence,
    cwe: String(cwe ?? ''),
    cvss,
    description,
    steps: steps.join('\n'),
    remedy,
    evidence,
  };
}

export function fromForm(form: FindingForm): FindingText & Pick<Finding, 'evidence'> {
  const cwe = /^(?:cwe[- ]?)?([1-9]\d{0,5})$/i.exec(form.cwe.trim())?.[1];
  if (cwe === undefined && form.cwe.trim() !== '') throw new Error('Give the CWE as a number, such as 639 or CWE-639.');
  return {
    ...form,
    cwe: cwe === undefined ? undefined : Number(cwe),
    cvss: form.cvss.trim() || undefined,
    steps: form.steps
      .split('\n')
      .map((line) => line.replace(/^\s*\d+[.)]\s+/, '').trim())
      .filter(Boolean),
  };
}

export function changesIn(edits: FindingEdits): Partial<ReturnType<typeof fromForm>> {
  return Object.fromEntries(Object.entries(fromForm({ ...BLANK_FORM, ...edits })).filter(([name]) => name in edits));
}

/** Exchanges that are cited already keep their role and their highlights. */
export function withExchanges(evidence: readonly Evidence[], ids: readonly number[]): Evidence[] {
  const added = [...new Set(ids).difference(new Set(evidence.map(({ exchangeId }) => exchangeId)))];
  if (evidence.length + added.length > MOST_EVIDENCE) {
    throw new Error(`A finding can cite ${MOST_EVIDENCE} exchanges. Choose those that show it best.`);
  }
  return [...evidence, ...added.map((exchangeId) => ({ exchangeId, role: 'proof' as const, highlights: [] }))];
}

/** Reads `#12, 14`. */
export function readExchangeIds(text: string): number[] {
  const words = text.split(/[\s,;#]+/).filter(Boolean);
  if (words.length === 0 || words.some((word) => !/^\d{1,9}$/.test(word))) {
    throw new Error('Give the number of an exchange, such as #12.');
  }
  return words.map(Number);
}

/** `open` is all but the false positives. */
export type StatusFilter = Finding['status'] | 'open';

export function filterFindings(rows: readonly FindingRow[], status: StatusFilter, text: string): FindingRow[] {
  const words = text.toLowerCase().split(/\s+/);
  return rows.filter((row) => {
    if (status === 'open' ? row.status === 'false positive' : row.status !== status) return false;
    const { id, title, host, cwe, author, retest } = row;
    const content = [`F${id}`, title, row.severity, host, cwe && `CWE-${cwe}`, author, retest].join(' ').toLowerCase();
    return words.every((word) => content.includes(word));
  });
}
