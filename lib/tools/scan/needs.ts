import type { Order } from '../../core/request/order.ts';
import type { ScanConfig } from '../../core/scan/stored.ts';

export interface AuditWish {
  identity?: string;
  state_changing?: boolean;
  config?: string;
  max_requests?: number;
}

export interface PlannedAudit {
  summary: string;
  orders?: readonly Order[];
  requests: number;
  hosts: readonly string[];
  binding: unknown;
}

export interface ScanCapabilities {
  /** Runs the audit that was approved. It judges real values, and gives back only its digest. */
  auditor: { run(): Promise<string> };
  scanConfigs: { list(): Promise<ScanConfig[]> };
  scanConfigEditor: { save(config: ScanConfig): Promise<void> };
}

export interface ScanPlanning {
  auditPlanner: {
    requests(wish: AuditWish & { query?: string; ids?: readonly number[] }): Promise<PlannedAudit>;
    crawl(wish: AuditWish & { url: string }): Promise<PlannedAudit>;
  };
}
