import { z } from 'zod';
import { counted } from '../../core/describe/budget.ts';
import { errorMessage, haltsJob } from '../../core/errors.ts';
import { observationOf } from '../../core/scan/observation.ts';
import { type Flaw, Skipped } from '../../core/scan/probe.ts';
import type { Phase, RunPhase } from '../../core/scan/steps.ts';
import type { TaskResult } from '../../core/task.ts';
import type { Job } from '../../tools/handler.ts';
import { type Entries, Journal } from './journal.ts';
import { liveProbe, type Rig } from './live-probe.ts';

export const stepData = z.object({
  phase: z.string(),
  about: z.string(),
  findingIds: z.array(z.int()),
  /** One of these three says how it ended. */
  value: z.unknown().optional(),
  skipped: z.string().optional(),
  journal: z.record(z.string(), z.unknown()).optional(),
});
type StepData = z.infer<typeof stepData>;

interface Todo<Item> {
  item: Item;
  place: number;
  journal?: Entries;
  isRetry?: boolean;
}

function resultOf(data: StepData): Omit<TaskResult, 'index'> {
  const { about, findingIds, skipped, journal } = data;
  if (skipped !== undefined) return { text: `${about}: skipped, as ${skipped}.`, group: 'skipped', data };
  if (journal) return { text: `${about}: paused part-way.`, group: 'paused', data };
  const found = findingIds.map((id) => `F${id}`).join(', ') || counted(0, 'finding');
  return { text: `${about}: ${found}.`, group: findingIds.length > 0 ? 'finding' : 'audited', data };
}

/**
 * Runs phases as the job's steps. A step that a pause interrupts ends with its journal, and a later step goes on from
 * there. One that a restart cut off has none, so it is run again only if it just reads.
 */
export function durableSteps(rig: Rig, job: Job, seed: string): RunPhase {
  const { workspace } = rig.use.desk;
  let halt: Error | undefined;

  async function step<Item, Data>(phase: Phase<Item, Data>, todo: Todo<Item>): Promise<Omit<TaskResult, 'index'>> {
    if (halt) throw halt;
    const journal = new Journal(todo.journal);
    const data: StepData = { phase: phase.name, about: phase.describe(todo.item), findingIds: [] };
    const report = async (flaw: Flaw): Promise<void> => {
      const { request } = await workspace.requireInScope(flaw.target.id);
      data.findingIds.push(...(await workspace.findings.observe('active check', [observationOf(flaw, request)])));
    };
    try {
      const probe = liveProbe(rig, `${seed} ${phase.name} ${todo.place}`, journal, report);
      return resultOf({ ...data, value: await phase.work(todo.item, probe) });
    } catch (error) {
      if (!haltsJob(error)) {
        const why = error instanceof Skipped ? error.message : `of an error (${errorMessage(error)})`;
        return resultOf({ ...data, skipped: workspace.secrets.lens.text(why) });
      }
      halt ??= error;
      if (Object.keys(journal.entries).length === 0) throw error;
      return resultOf({ ...data, journal: journal.entries });
    }
  }

  return async <Item, Data>(phase: Phase<Item, Data>) => {
    const done: { item: Item; place: number; data: Data }[] = [];
    let todos = phase.items.map((item, place): Todo<Item> => ({ item, place }));
    while (todos.length > 0) {
      const results = await job.each(todos, (todo) => step(phase, todo), phase.alone ? { atOnce: 1 } : {});
      if (halt) throw halt;
      todos = todos.flatMap((todo, index): Todo<Item>[] => {
        const data = stepData.safeParse(results[index]?.data).data;
        if (!data) return phase.alone || todo.isRetry ? [] : [{ ...todo, isRetry: true }];
        if (data.journal) return [{ ...todo, journal: data.journal }];
        if (data.skipped === undefined) done.push({ ...todo, data: phase.data.parse(data.value) });
        return [];
      });
    }
    return done.toSorted((a, b) => a.place - b.place);
  };
}
