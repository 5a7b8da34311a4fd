import { crawlPlan } from '../../core/crawl/plan.ts';
import type { CrawlCapabilities, CrawlPlanning } from '../../tools/crawl/index.ts';
import type { Desk } from '../desk.ts';
import { maskedTraffic } from '../dispatch/masked-view.ts';
import type { Makers, Use } from '../dispatch/use.ts';
import { planCrawl } from './plan-crawl.ts';
import { runCrawl } from './run-crawl.ts';
import { surveyTraffic } from './survey.ts';

export function crawlCapabilities(use: Use): Makers<CrawlCapabilities> {
  const { binding, signal } = use.warrant;
  return {
    crawler: () => ({ run: async () => (await runCrawl(use, crawlPlan.parse(binding))).digest() }),
    scriptReader: () => ({
      survey: (idOrQuery) => surveyTraffic(maskedTraffic(use.desk.workspace, signal), idOrQuery, signal),
    }),
  };
}

export function crawlPlanning({ workspace }: Desk): CrawlPlanning {
  return {
    crawlPlanner: {
      plan: (wish) => planCrawl(workspace, wish),
      config: (name) => workspace.scanConfigs.require(name),
    },
  };
}
