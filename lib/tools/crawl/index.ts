import type { CrawlWish, PlannedCrawl } from '../../core/crawl/plan.ts';
import type { ScriptSurvey } from '../../core/crawl/survey-scripts.ts';
import type { ScanConfig } from '../../core/scan/stored.ts';
import { analyzeScripts } from './analyze-scripts.ts';
import { crawl, planCrawl } from './crawl.ts';

export interface CrawlCapabilities {
  /** Runs the crawl that was approved, and gives its digest. */
  crawler: { run(): Promise<string> };
  /** Reads the masked view of one exchange, or of a query's scripts and pages. */
  scriptReader: { survey(idOrQuery: number | string): Promise<ScriptSurvey & { unread: number }> };
}

export interface CrawlPlanning {
  crawlPlanner: { plan(wish: CrawlWish): PlannedCrawl; config(name: string): Promise<ScanConfig> };
}

export const crawlHandlers = { crawl, analyze_scripts: analyzeScripts };

export const crawlPlanners = { crawl: planCrawl };
