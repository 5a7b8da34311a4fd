import type { FuzzRow, FuzzSort } from '../../core/fuzz/api.ts';
import { outcomeOf } from '../../core/fuzz/outcomes.ts';
import { rowsOf, sortedRows } from '../../core/fuzz/rows.ts';
import { fuzzJob } from '../../core/fuzz/stored.ts';
import type { Desk } from '../desk.ts';

/** While a task runs, its table is rebuilt for at most this share of the time. */
const BUSY_SHARE = 0.05;

interface Table {
  taskId: string;
  progress: string;
  freshUntil: number;
  rows: FuzzRow[];
  sorted?: { by: string; rows: FuzzRow[] };
}

/** The table that a view read last, so that scrolling it costs no clustering. */
const tables = new WeakMap<Desk, Table>();

async function buildRows({ workspace, tasks }: Desk, taskId: string): Promise<FuzzRow[]> {
  const job = fuzzJob.safeParse((await workspace.db.read.get('tasks', taskId))?.binding).data;
  if (!job) throw new Error(`${taskId} is not a fuzzing task.`);
  const { rows } = await tasks.results(taskId, { offset: 0, limit: 2 ** 30 });
  return rowsOf(job, rows.map(outcomeOf));
}

export async function resultRows(desk: Desk, taskId: string, sort: FuzzSort): Promise<FuzzRow[]> {
  const task = desk.reporting.state.current.tasks.find(({ id }) => id === taskId);
  const progress = `${task?.state} ${task?.done}`;
  const start = performance.now();
  let table = tables.get(desk);
  const isRecent = task?.state === 'running' && start < (table?.freshUntil ?? 0);
  if (table?.taskId !== taskId || (table.progress !== progress && !isRecent)) {
    const rows = await buildRows(desk, taskId);
    table = { taskId, progress, rows, freshUntil: start + (performance.now() - start) / BUSY_SHARE };
    tables.set(desk, table);
  }
  const by = JSON.stringify(sort);
  if (table.sorted?.by !== by) table.sorted = { by, rows: sortedRows(table.rows, sort) };
  return table.sorted.rows;
}
