import type { RulesOfEngagement, ScopeRule } from '../engagement.ts';
import type { Excerpt } from '../findings/excerpt.ts';
import type { Evidence, Finding, Retest } from '../findings/finding.ts';
import type { ReportInput } from './report-input.ts';

/** ISO 8601, in UTC. */
type Time = string;

export interface ReportExchange extends Excerpt {
  at: Time;
  method: string;
  url: string;
  identity?: string;
  status?: number;
  statusText?: string;
}

export interface ReportEvidence extends Omit<Evidence, 'highlights'> {
  /** Absent if the exchange cannot be read any more. */
  exchange?: ReportExchange;
}

export interface ReportRetest extends Pick<Retest, 'verdict' | 'reason'> {
  at: Time;
  evidence: ReportEvidence[];
}

export interface ReportFinding extends Omit<
  Finding,
  'id' | 'cvss' | 'evidence' | 'retests' | 'createdAt' | 'updatedAt'
> {
  /** Such as `F3`. */
  id: string;
  /** A vector that is not valid has no score. */
  cvss?: { vector: string; score?: number; severity?: Finding['severity'] };
  evidence: ReportEvidence[];
  /** Oldest first. */
  retests: ReportRetest[];
  createdAt: Time;
  updatedAt: Time;
}

/**
 * What every format is written from, and the shape of the JSON report. Each string in it has been through the lens and
 * holds no control character but tab and line feed, so a format has only its own syntax to escape.
 */
export interface Report {
  generatedAt: Time;
  masked: boolean;
  engagement: {
    name: string;
    authorisation: string;
    scope: ScopeRule[];
    rules: Omit<RulesOfEngagement, 'notBefore' | 'notAfter'> & { notBefore?: Time; notAfter?: Time };
  };
  coverage: Omit<ReportInput['coverage'], 'period'> & { period?: { from: Time; until: Time } };
  /** Confirmed findings, then drafts, each worst first. */
  findings: ReportFinding[];
}
