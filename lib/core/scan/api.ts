import type { Severity } from '../findings/finding.ts';
import type { ActiveCheckId, ScanConfig } from './stored.ts';

interface ActiveCheckRow {
  id: ActiveCheckId;
  title: string;
  severity: Severity;
  cwe: number;
  /** What it sends, and what that can do to the target. */
  impact: string;
}

export interface ScanApi {
  listActiveChecks(): Promise<ActiveCheckRow[]>;
  listScanConfigs(): Promise<ScanConfig[]>;
  deleteScanConfig(name: string): Promise<void>;
}
