import type { TaskRecord } from '../../core/task.ts';
import type { Plan } from '../../tools/handler.ts';
import type { StepLog } from './step-log.ts';

/** The next stretch of a paused task. It is reviewed and shown like a new call, since no card may have shown it yet. */
export async function planResumption(record: TaskRecord, steps: StepLog): Promise<Plan> {
  const { id, summary, done, total, orders, stretch, hosts, requestsSent } = record;
  const finished = new Set((await steps.results()).map(({ index }) => index));
  // A plan lists its orders step by step.
  const remaining = orders.filter((_, place) => !finished.has(Math.floor((place * total) / orders.length)));
  const unlisted = Math.max(0, stretch - orders.length);
  const requests = Math.min(stretch, remaining.length + unlisted);
  return {
    summary: `Resume ${id}, which has done ${done} of ${total}: ${summary}`,
    orders: remaining,
    requests,
    requestsInAll: requestsSent + requests,
    hosts,
    exchangeIds: [...new Set(remaining.flatMap(({ originalId }) => originalId ?? []))],
  };
}
