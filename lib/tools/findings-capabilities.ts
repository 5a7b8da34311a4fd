import type { CustomCheck } from '../core/checks/custom.ts';
import type { Stretch } from '../core/findings/excerpt.ts';
import type { Evidence, Finding, FindingText, Note } from '../core/findings/finding.ts';
import type { Query } from '../core/query/query.ts';
import type { ReportFormat } from '../protocol/report.ts';

/** Its texts and URLs are masked, and its highlights, which may hold real values, are gone. */
export interface MaskedFinding extends Omit<Finding, 'evidence' | 'retests' | 'cause'> {
  evidence: Omit<Evidence, 'highlights'>[];
  retests: (Omit<Finding['retests'][number], 'evidence'> & { exchangeIds: number[] })[];
}

export interface FindingsCapabilities {
  /** Only what is in scope now, worst first. It waits for the checks of the traffic that has arrived. */
  findings: {
    list(): Promise<MaskedFinding[]>;
    require(id: number): MaskedFinding;
    /** The masked messages of one piece of evidence, with the telling text marked. */
    excerpt(id: number, exchangeId: number): Promise<Stretch[]>;
  };
  /** It makes drafts, and touches nothing else. */
  findingEditor: {
    create(text: FindingText, evidence: readonly Evidence[]): Promise<number>;
    update(id: number, changes: Partial<FindingText & { evidence: Evidence[] }>): Promise<void>;
    delete(id: number): Promise<void>;
  };
  checks: {
    custom: readonly CustomCheck[];
    /** With no query it reads everything in scope. */
    scan(
      query: Query | undefined,
    ): Promise<{ read: number; findingIds: ReadonlySet<number>; failures: ReadonlyMap<string, string> }>;
  };
  checkEditor: { save(check: CustomCheck): Promise<void>; delete(id: string): Promise<void> };
  notes: { list(): Promise<Note[]>; save(text: string, id: number | undefined): Promise<number> };
  reports: { build(format: ReportFormat, drafts: boolean): Promise<{ id: string; findings: number; drafts: number }> };
}
