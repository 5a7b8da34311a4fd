import { z } from 'zod';
import { crawlLimits } from '../core/crawl/plan.ts';
import { offset, trafficQuery } from './fields.ts';
import type { ToolGroup } from './tool.ts';

export type CrawlNeed = 'crawler' | 'scriptReader';

export const crawlTools = {
  crawl: {
    title: 'Crawl',
    description: 'Explores a site in a fenced tab and fills the site map. Never signs out or deletes.',
    tier: 'gated',
    bucket: 'background',
    digested: true,
    needs: ['crawler'],
    input: z.strictObject({
      url: z.string(),
      identity: z.string().optional(),
      state_changing: z.boolean().optional().describe('Also send forms that write'),
      config: z.string().optional(),
      ...crawlLimits.shape,
      max_requests: z.int().min(1).max(1_000_000).optional(),
    }),
  },
} as const satisfies ToolGroup;

export const scriptAnalysisTools = {
  analyze_scripts: {
    title: 'Analyze scripts',
    description: 'Lists the routes, parameters, libraries and source maps in captured scripts and pages.',
    tier: 'allow',
    bucket: 'windowed',
    needs: ['scriptReader'],
    input: z.strictObject({ id: z.int().optional().describe('One exchange'), query: trafficQuery, offset }),
  },
} as const satisfies ToolGroup;
