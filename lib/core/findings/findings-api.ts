import type { ReportFormat } from '../../protocol/report.ts';
import type { Evidence, Finding, FindingText, Note } from './finding.ts';

export interface FindingsState {
  /** Goes up when findings, notes or checks should be read again. */
  findingsRevision: number;
  draftFindings: number;
  /** The latest masked report that a tool call built, for the tester to download. */
  report: { id: string; format: ReportFormat; at: number } | null;
}

export const INITIAL_FINDINGS_STATE: FindingsState = { findingsRevision: 0, draftFindings: 0, report: null };

export type FindingRow = Pick<
  Finding,
  'id' | 'title' | 'severity' | 'confidence' | 'cwe' | 'status' | 'author' | 'host'
> & {
  instances: number;
  retest?: Finding['retests'][number]['verdict'];
};

export interface ReportFile {
  name: string;
  content: Blob;
}

/**
 * The tester's own hand on findings, notes and reports, with real values. The rest goes through `runTool`:
 * `scan_passive {query?}`, `save_check {check}` (as JSON text), `delete_check {id}` and `retest_finding {id: 'F3'}`.
 */
export interface FindingsApi {
  /** Worst first. */
  listFindings(): Promise<FindingRow[]>;
  getFinding(id: number): Promise<Finding>;
  /** The tester's own finding is confirmed from the start. Gives its id. */
  createFinding(text: FindingText, evidence: readonly Evidence[]): Promise<number>;
  updateFinding(id: number, changes: Partial<FindingText & Pick<Finding, 'status' | 'evidence'>>): Promise<void>;
  deleteFinding(id: number): Promise<void>;

  /** Newest first. */
  listNotes(): Promise<Note[]>;
  /** With no id it is a new note. */
  saveNote(text: string, id?: number): Promise<void>;
  deleteNote(id: number): Promise<void>;

  /** The stored custom checks, as the JSON that `save_check` takes. The built-in ones are in `lib/core/checks`. */
  listCustomChecks(): Promise<{ id: string; title: string; json: string }[]>;

  buildReport(format: ReportFormat, options: { masked: boolean; drafts: boolean }): Promise<ReportFile>;
  /** The one in the state's `report`. */
  takeReport(id: string): Promise<ReportFile>;
}
