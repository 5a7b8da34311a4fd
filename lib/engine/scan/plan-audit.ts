import { counted } from '../../core/describe/budget.ts';
import { parseQuery } from '../../core/query/parse.ts';
import { type AuditPlan, requestsFor, type Samples, USUAL } from '../../core/scan/plan.ts';
import { ACTIVE_CHECK_IDS, type ScanConfig } from '../../core/scan/stored.ts';
import type { AuditWish, PlannedAudit } from '../../tools/scan/needs.ts';
import { planCrawl } from '../crawl/plan-crawl.ts';
import type { Workspace } from '../workspace.ts';
import { sampleTraffic } from './sample.ts';

const MOST_SHOWN = 20;

interface Terms {
  config: ScanConfig | undefined;
  binding: Omit<AuditPlan, 'source'>;
  limit: number;
  /** `all checks` */
  checks: string;
}

async function termsOf(workspace: Workspace, wish: AuditWish): Promise<Terms> {
  const config = wish.config === undefined ? undefined : await workspace.scanConfigs.require(wish.config);
  const { checks = [...ACTIVE_CHECK_IDS], skip = [] } = config ?? {};
  const identity = wish.identity === undefined ? undefined : workspace.identities.canonical(wish.identity);
  const { maxRequests } = workspace.engagement.rules;
  return {
    config,
    binding: { seed: crypto.randomUUID(), checks, skip, identity, stateChanging: wish.state_changing ?? false },
    limit: wish.max_requests ?? Math.min(config?.maxRequests ?? maxRequests, maxRequests),
    checks: checks.length === ACTIVE_CHECK_IDS.length ? 'all checks' : checks.join(', '),
  };
}

function explainNothing({ omitted: [first] }: Samples): string {
  if (!first) return 'No request that matches has anything to audit. Browse or crawl the target, or widen the query.';
  return `Nothing is left to audit. Requests such as ${first.route} are skipped, as ${first.why}.`;
}

export async function planAudit(
  workspace: Workspace,
  wish: AuditWish & { query?: string; ids?: readonly number[] },
  signal: AbortSignal,
): Promise<PlannedAudit> {
  const { binding, limit, checks } = await termsOf(workspace, wish);
  for (const id of wish.ids ?? []) workspace.summaryInScope(id);
  const query = wish.query?.trim() ? parseQuery(wish.query) : undefined;
  const source = await sampleTraffic(workspace, { ...binding, query, ids: wish.ids && new Set(wish.ids) }, signal);
  const { targets } = source;
  if (targets.length === 0) throw new Error(explainNothing(source));

  const { expected, most } = requestsFor(targets);
  const requests = Math.min(limit, most);
  const writes = targets.filter((target) => target.writes);
  const kind = writes.length > 0 ? `${writes.length} of which may change data` : 'reads only';
  const who = binding.identity === undefined ? '' : ` as ${binding.identity}`;
  const count = `about ${expected} to send, and a pause at ${requests}`;
  const shown = [...new Set([...writes, ...targets])].slice(0, Math.min(MOST_SHOWN, Math.floor(requests / 2)));
  return {
    summary: `Audit ${counted(targets.length, 'request')}${who}, ${kind}, with ${checks}: ${count}`,
    orders: shown.map(({ id, signsIn }) => ({
      originalId: id,
      identity: signsIn ? undefined : binding.identity,
      edits: {},
    })),
    requests,
    hosts: [...new Set(targets.map(({ origin }) => new URL(origin).host))],
    binding: { ...binding, source } satisfies AuditPlan,
  };
}

export async function planCrawlAndAudit(
  workspace: Workspace,
  wish: AuditWish & { url: string },
): Promise<PlannedAudit> {
  const { config, binding, limit, checks } = await termsOf(workspace, wish);
  const limits = { max_pages: config?.maxPages, max_depth: config?.maxDepth };
  const { identity, stateChanging } = binding;
  const { plan, summary, hosts } = planCrawl(workspace, { url: wish.url, identity, stateChanging, limits });
  const count = `about ${USUAL.input} requests for each parameter, and a pause at ${limit} in all`;
  return {
    summary: `${summary}. Then audit those requests with ${checks}: ${count}`,
    requests: limit,
    hosts,
    binding: { ...binding, source: { crawl: plan } } satisfies AuditPlan,
  };
}
