import { z } from 'zod';

/** As a tool's arguments and a scan configuration give them. */
export const crawlLimits = z.object({
  max_pages: z.int().min(1).max(10_000).optional(),
  max_depth: z.int().min(0).max(50).optional(),
  max_minutes: z.number().positive().max(600).optional(),
});

export type CrawlLimits = z.infer<typeof crawlLimits>;

export const DEFAULT_CRAWL_LIMITS: Required<CrawlLimits> = { max_pages: 500, max_depth: 10, max_minutes: 20 };

/** What an approval of a crawl is bound to. */
export const crawlPlan = z.object({
  url: z.string(),
  identity: z.string().optional(),
  stateChanging: z.boolean(),
  limits: crawlLimits.required(),
});

export type CrawlPlan = z.infer<typeof crawlPlan>;

export interface CrawlWish {
  url: string;
  identity?: string;
  stateChanging?: boolean;
  limits?: CrawlLimits;
}

export interface PlannedCrawl {
  plan: CrawlPlan;
  /** For the approval card. */
  summary: string;
  hosts: string[];
}
