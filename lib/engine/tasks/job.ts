import type { RulesOfEngagement } from '../../core/engagement.ts';
import { Cancelled, errorMessage, NotNow } from '../../core/errors.ts';
import { Pacer } from '../../core/pacer.ts';
import type { TaskRecord, TaskResult } from '../../core/task.ts';
import type { Job } from '../../tools/handler.ts';
import type { StepLog } from './step-log.ts';

const MOST_LANES = 200;

interface JobOptions {
  record: TaskRecord;
  steps: StepLog;
  /** Aborts when no further step may start. */
  halted: AbortSignal;
  rules: () => RulesOfEngagement;
  onProgress: () => void;
}

type Outcome = Omit<TaskResult, 'index'>;

export function createJob({ record, steps, halted, rules, onProgress }: JobOptions): Job {
  let nextIndex = 0;
  // A step that has begun is lost to a restart, so steps begin no faster than egress can send them.
  const pacer = new Pacer(rules);
  // Twice the places in flight, so that one request's bookkeeping overlaps another's time on the wire.
  const lanes = Math.min(MOST_LANES, 2 * rules().inFlightPerHost * Math.max(1, record.hosts.length));

  async function runStep(index: number, step: () => Promise<Outcome>): Promise<Outcome> {
    await steps.begin(index).catch((cause: unknown) => {
      throw new NotNow(`Its progress cannot be stored (${errorMessage(cause)}). Free some storage.`, { cause });
    });
    let outcome: Outcome | undefined;
    try {
      outcome = await step();
    } catch (error) {
      // Egress raises these two only when nothing has left, so the step stays to be done.
      if (error instanceof NotNow || error instanceof Cancelled) throw error;
      outcome = { text: `Step ${index + 1} was skipped. ${errorMessage(error)}`, group: 'skipped' };
    } finally {
      await steps.end(index, outcome);
    }
    return outcome;
  }

  return {
    exchangeIds: record.exchangeIds,
    each: async (items, step) => {
      const first = nextIndex;
      nextIndex += items.length;
      const results = new Map((await steps.results()).map((result) => [result.index, result]));
      Object.assign(record, { total: Math.max(record.total, nextIndex), done: results.size });
      const queue = items.entries().filter(([place]) => !results.has(first + place));
      const errors: unknown[] = [];

      const lane = async (): Promise<void> => {
        for (let next = queue.next(); !next.done && errors.length === 0; next = queue.next()) {
          await pacer.turn(record.id, halted);
          const [place, item] = next.value;
          const index = first + place;
          results.set(index, { index, ...(await runStep(index, () => step(item))) });
          record.done = results.size;
          onProgress();
        }
      };
      await Promise.all(Array.from({ length: lanes }, () => lane().catch((error: unknown) => errors.push(error))));
      if (errors.length > 0) throw errors[0];
      return items.flatMap((_, place) => results.get(first + place) ?? []);
    },
  };
}
