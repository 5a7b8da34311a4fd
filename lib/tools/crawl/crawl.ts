import type { Handler, Planner } from '../handler.ts';

export const planCrawl: Planner<'crawl'> = async (args, { crawlPlanner, engagement }) => {
  const { url, identity, state_changing: stateChanging, config: name } = args;
  const config = name === undefined ? undefined : await crawlPlanner.config(name);
  const limits = {
    max_pages: args.max_pages ?? config?.maxPages,
    max_depth: args.max_depth ?? config?.maxDepth,
    max_minutes: args.max_minutes,
  };
  const { plan, summary, hosts } = crawlPlanner.plan({ url, identity, stateChanging, limits });
  const requests = args.max_requests ?? config?.maxRequests ?? engagement.rules.maxRequests;
  return { summary, hosts, requests, binding: plan };
};

export const crawl: Handler<'crawl'> = (_, { crawler }) => crawler.run();
