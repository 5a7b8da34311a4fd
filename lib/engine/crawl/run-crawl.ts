import type { CrawlPlan } from '../../core/crawl/plan.ts';
import type { CrawlResult } from '../../core/crawl/result.ts';
import type { Use } from '../dispatch/use.ts';

export function runCrawl(_use: Use, _plan: CrawlPlan): Promise<CrawlResult> {
  return Promise.reject(new Error('Crawling is not built yet.'));
}
