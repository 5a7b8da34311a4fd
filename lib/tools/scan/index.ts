import { auditRequests, crawlAndAudit, planAuditRequests, planCrawlAndAudit } from './audit.ts';
import { listScanConfigs, saveScanConfig } from './configs.ts';

export type { ScanCapabilities, ScanPlanning } from './needs.ts';

export const scanHandlers = {
  audit_requests: auditRequests,
  crawl_and_audit: crawlAndAudit,
  list_scan_configs: listScanConfigs,
  save_scan_config: saveScanConfig,
};

export const scanPlanners = { audit_requests: planAuditRequests, crawl_and_audit: planCrawlAndAudit };
