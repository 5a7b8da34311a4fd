import { Cancelled, errorMessage, NotNow } from '../../core/errors.ts';
import type { TaskRecord, TaskResult } from '../../core/task.ts';
import type { Job } from '../../tools/handler.ts';
import type { StepLog } from './step-log.ts';

interface JobOptions {
  record: TaskRecord;
  steps: StepLog;
  /** Aborts when no further step may start. */
  halted: AbortSignal;
  lanes: number;
  onProgress(): void;
}

type Outcome = Omit<TaskResult, 'index'>;

export function createJob({ record, steps, halted, lanes, onProgress }: JobOptions): Job {
  let nextIndex = 0;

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
          halted.throwIfAborted();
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
