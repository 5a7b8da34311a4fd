import type { RequestPreview } from '../../core/approval.ts';
import { previewRequest } from '../../core/request/preview.ts';
import { isRoutineRead } from '../../core/request/routine.ts';
import type { Plan } from '../../tools/handler.ts';
import { type Prepared, prepare } from '../egress/prepare.ts';
import { readAhead } from '../egress/read-ahead.ts';
import type { Workspace } from '../workspace.ts';

const PREVIEWS = 5;
const PREPARED_AT_ONCE = 50;

/** A plan, held against scope, secrets and the rules of engagement. */
export interface Review {
  summary: string;
  requestCount: number;
  hosts: string[];
  concerns: string[];
  routine: boolean;
  /** The exchanges whose replays were reviewed, when that is not all of them. */
  onlyOriginals?: ReadonlySet<number>;
  plan: Plan;
  previews(): RequestPreview[];
}

/** Throws when none of a plan's requests could be sent, so that the tester is never asked about the impossible. */
export async function review(plan: Plan, workspace: Workspace, signal: AbortSignal): Promise<Review> {
  const { summary, requests: requestCount = 0, requestsInAll = requestCount, exchangeIds = [] } = plan;
  const orders = plan.orders?.slice(0, requestCount) ?? [];
  const read = readAhead(workspace.traffic, exchangeIds);
  const hosts = new Set(plan.hosts);
  const concerns = new Set(plan.concerns);
  const shown: Prepared[] = [];
  const failures: unknown[] = [];

  for (let start = 0; start < orders.length; start += PREPARED_AT_ONCE) {
    signal.throwIfAborted();
    const batch = orders.slice(start, start + PREPARED_AT_ONCE);
    for (const result of await Promise.allSettled(batch.map((order) => prepare(order, workspace, read)))) {
      if (result.status === 'rejected') {
        failures.push(result.reason);
        continue;
      }
      hosts.add(new URL(result.value.request.url).host);
      for (const concern of result.value.concerns) concerns.add(concern);
      // A request that changes state is shown ahead of any number of reads.
      const isNewKind = shown.every(
        ({ request, identity }) => request.method !== result.value.request.method || identity !== result.value.identity,
      );
      if (shown.length < PREVIEWS || isNewKind) shown.push(result.value);
    }
  }
  const isCut = orders.length < (plan.orders?.length ?? 0);
  // A job that is under way, or that has more to come, skips what cannot be sent.
  if (failures.length > 0 && shown.length === 0 && !isCut && plan.requestsInAll === undefined) throw failures[0];

  const { maxRequests } = workspace.engagement.rules;
  if (requestsInAll > maxRequests)
    concerns.add(`The job would send ${requestsInAll} requests in all, past the limit of ${maxRequests}.`);
  const [only] = requestCount === 1 && exchangeIds.length === 0 ? shown : [];
  return {
    summary,
    requestCount,
    hosts: [...hosts],
    concerns: [...concerns],
    routine: only !== undefined && isRoutineRead(only.request, only.basis),
    onlyOriginals: isCut ? new Set(orders.flatMap(({ originalId }) => originalId ?? [])) : undefined,
    plan,
    previews: () =>
      shown.map(({ request, original, identity }) => ({
        ...previewRequest(request, original, workspace.secrets.vault.lens),
        identity,
      })),
  };
}
