import type { CrawlCapabilities, CrawlPlanning } from '../../tools/crawl/index.ts';
import type { Desk } from '../desk.ts';
import type { Makers, Use } from '../dispatch/use.ts';

export function crawlCapabilities(_: Use): Makers<CrawlCapabilities> {
  return {};
}

export function crawlPlanning(_desk: Desk, _signal: AbortSignal): CrawlPlanning {
  return {};
}
