import { catalog } from '../../catalog/index.ts';
import { parseInput } from '../../catalog/input.ts';
import type { CrawlApi } from '../../core/crawl/api.ts';
import { runPlanner } from '../dispatch/capabilities.ts';
import type { Engine } from '../engine.ts';

const PLANNING_MS = 30_000;

export function createCrawlApi({ engagements }: Engine): CrawlApi {
  return {
    previewScan: async (tool, given) => {
      const { desk } = engagements;
      const args = parseInput(catalog[tool], given);
      const plan = await runPlanner(tool, args, { engagements, desk }, AbortSignal.timeout(PLANNING_MS));
      const { summary, requests = 0 } = plan;
      return { summary, requests, expectedMs: (requests / desk.workspace.engagement.rules.requestsPerSecond) * 1000 };
    },
  };
}
