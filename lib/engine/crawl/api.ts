import type { CrawlApi } from '../../core/crawl/api.ts';
import type { Engine } from '../engine.ts';

export function createCrawlApi(_: Engine): CrawlApi {
  return {};
}
