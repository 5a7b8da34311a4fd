import { auditPlan } from '../../core/scan/plan.ts';
import type { ScanCapabilities, ScanPlanning } from '../../tools/scan/index.ts';
import type { Desk } from '../desk.ts';
import type { Makers, Use } from '../dispatch/use.ts';
import { planAudit, planCrawlAndAudit } from './plan-audit.ts';
import { runAudit } from './run-audit.ts';

export function scanCapabilities(use: Use): Makers<ScanCapabilities> {
  const { scanConfigs } = use.desk.workspace;
  return {
    auditor: () => ({ run: () => runAudit(use, auditPlan.parse(use.warrant.binding)) }),
    scanConfigs: () => ({ list: () => scanConfigs.list() }),
    scanConfigEditor: () => ({ save: (config) => scanConfigs.save(config) }),
  };
}

export function scanPlanning({ workspace }: Desk, signal: AbortSignal): ScanPlanning {
  return {
    auditPlanner: {
      requests: (wish) => planAudit(workspace, wish, signal),
      crawl: (wish) => planCrawlAndAudit(workspace, wish),
    },
  };
}
