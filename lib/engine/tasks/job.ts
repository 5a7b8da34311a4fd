import type { RulesOfEngagement } from '../../core/engagement.ts';
import { errorMessage, haltsJob, NotNow } from '../../core/errors.ts';
import { Pacer } from '../../core/pacer.ts';
import type { TaskRecord, TaskResult } from '../../core/task.ts';
import type { Job } from '../../tools/handler.ts';
import type { StepLog } from './step-log.ts';

/** Steps that ended this recently show how many more can be prepared without having to wait long. */
const RECENT_MS = 150;
const MOST_STEPS_AT_ONCE = 256;

interface JobOptions {
  record: TaskRecord;
  steps: StepLog;
  /** Aborts when no further step may start. */
  halted: AbortSignal;
  rules: () => RulesOfEngagement;
  onProgress: () => void;
}

type Outcome = Omit<TaskResult, 'index'>;

export interface RunningJob extends Job {
  /** What its steps have found so far, if its handler can say. */
  digest(): string | undefined;
}

export function createJob({ record, steps, halted, rules, onProgress }: JobOptions): RunningJob {
  let nextIndex = 0;
  const results = new Map<number, TaskResult>();
  let loaded: Promise<void> | undefined;
  let digest: ((results: readonly TaskResult[]) => string) | undefined;
  // A step that has begun is lost to a restart, so steps begin no faster than egress can send them.
  const pacer = new Pacer(rules);
  const recentEnds: number[] = [];

  async function load(): Promise<void> {
    for (const result of await steps.results()) results.set(result.index, result);
  }

  function stepsAtOnce(): number {
    while ((recentEnds[0] ?? Infinity) < performance.now() - RECENT_MS) recentEnds.shift();
    return Math.min(MOST_STEPS_AT_ONCE, rules().inFlightPerHost * Math.max(1, record.hosts.length) + recentEnds.length);
  }

  async function runStep(index: number, step: () => Promise<Outcome>): Promise<Outcome> {
    await steps.begin(index).catch((cause: unknown) => {
      throw new NotNow(`Its progress cannot be stored (${errorMessage(cause)}). Free some storage.`, { cause });
    });
    let outcome: Outcome | undefined;
    try {
      outcome = await step();
    } catch (error) {
      // Egress raises these two only when nothing has left, so the step stays to be done.
      if (haltsJob(error)) throw error;
      outcome = { text: `Step ${index + 1} was skipped. ${errorMessage(error)}`, group: 'skipped' };
    } finally {
      await steps.end(index, outcome, record.requestsSent);
    }
    return outcome;
  }

  return {
    exchangeIds: record.exchangeIds,
    expect: (more) => {
      record.total = nextIndex + more;
    },
    digestWith: (describe) => {
      digest = describe;
    },
    digest: () => digest?.([...results.values()].toSorted((a, b) => a.index - b.index)),
    each: async (items, step, { atOnce = Infinity } = {}) => {
      const first = nextIndex;
      nextIndex += items.length;
      await (loaded ??= load());
      Object.assign(record, { total: Math.max(record.total, nextIndex), done: results.size });
      const running = new Set<Promise<void>>();
      const errors: unknown[] = [];
      let oneEnded = Promise.withResolvers<void>();

      const start = (index: number, item: (typeof items)[number]): void => {
        const ended = runStep(index, () => step(item))
          .then((outcome) => {
            record.done = results.set(index, { index, ...outcome }).size;
            recentEnds.push(performance.now());
            onProgress();
          })
          .catch((error: unknown) => errors.push(error))
          .then(() => {
            running.delete(ended);
            oneEnded.resolve();
          });
        running.add(ended);
      };
      for (const [place, item] of items.entries()) {
        if (results.has(first + place)) continue;
        while (running.size >= Math.min(atOnce, stepsAtOnce())) await (oneEnded = Promise.withResolvers()).promise;
        await pacer.turn(record.id, halted).catch((error: unknown) => errors.push(error));
        if (errors.length > 0) break;
        start(first + place, item);
      }
      await Promise.all(running);
      if (errors.length > 0) throw errors[0];
      return items.flatMap((_, place) => results.get(first + place) ?? []);
    },
  };
}
