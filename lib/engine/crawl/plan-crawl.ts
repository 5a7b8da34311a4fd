import { type CrawlWish, DEFAULT_CRAWL_LIMITS, type PlannedCrawl } from '../../core/crawl/plan.ts';
import { requireScope } from '../egress/prepare.ts';
import type { Workspace } from '../workspace.ts';

export function planCrawl(workspace: Workspace, { url, identity, stateChanging, limits }: CrawlWish): PlannedCrawl {
  const start = URL.parse(url.trim());
  if (!start || !/^https?:$/.test(start.protocol)) throw new Error('Give a full URL, with http:// or https://.');
  requireScope(workspace.scope, start.href);
  const plan = {
    url: start.href,
    identity: identity === undefined ? undefined : workspace.identities.canonical(identity),
    stateChanging: stateChanging ?? false,
    limits: {
      max_pages: limits?.max_pages ?? DEFAULT_CRAWL_LIMITS.max_pages,
      max_depth: limits?.max_depth ?? DEFAULT_CRAWL_LIMITS.max_depth,
      max_minutes: limits?.max_minutes ?? DEFAULT_CRAWL_LIMITS.max_minutes,
    },
  };
  const who = plan.identity === undefined ? '' : ` as ${plan.identity}`;
  const kind = plan.stateChanging ? 'using forms and controls that may change data' : 'reads only';
  const summary = `Crawl ${workspace.secrets.lens.url(plan.url)}${who}, up to ${plan.limits.max_pages} pages, ${kind}`;
  return { plan, summary, hosts: [start.host] };
}
