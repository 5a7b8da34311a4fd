import type { TaskRecord } from '../../core/task.ts';
import type { Plan } from '../../tools/handler.ts';
import { planMoreFuzzing } from '../fuzz/plan.ts';
import type { Workspace } from '../workspace.ts';
import type { StepLog } from './step-log.ts';

/** Tools whose orders are too many to keep. Each stretch of them is worked out from the task's binding. */
export const DERIVED_ORDERS: Partial<Record<string, typeof planMoreFuzzing>> = { fuzz_request: planMoreFuzzing };

/** The next stretch of a paused task. It is reviewed and shown like a new call, since no card may have shown it yet. */
export async function planResumption(record: TaskRecord, steps: StepLog, workspace: Workspace): Promise<Plan> {
  const { id, summary, done, total, orders, stretch, hosts, requestsSent } = record;
  const finished = new Set((await steps.results()).map(({ index }) => index));
  const derived = await DERIVED_ORDERS[record.tool]?.(record, finished, workspace);
  // A plan lists its orders step by step.
  const remaining =
    derived?.orders ?? orders.filter((_, place) => !finished.has(Math.floor((place * total) / orders.length)));
  // A job that lists no orders, and was paused early, carries on with what is left of its stretch.
  const spent = orders.length === 0 && stretch > 0 ? requestsSent % stretch : orders.length;
  const unlisted = derived ? 0 : Math.max(0, stretch - spent);
  const requests = Math.min(stretch, remaining.length + unlisted);
  return {
    summary: `Resume ${id}, which has done ${done} of ${total}: ${summary}`,
    orders: remaining,
    requests,
    requestsInAll: requestsSent + requests,
    hosts,
    concerns: derived?.concerns,
    exchangeIds: [...new Set(remaining.flatMap(({ originalId }) => originalId ?? []))],
  };
}
