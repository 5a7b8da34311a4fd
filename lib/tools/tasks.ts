import { toolSpec } from '../catalog/index.ts';
import { fitLines, RESULT_TOKENS } from '../core/describe/budget.ts';
import type { TaskInfo } from '../core/task.ts';
import type { Handler, Planner } from './handler.ts';

const DEFAULT_RESULTS = 25;

export function describeTask({ id, state, summary, done, total }: TaskInfo): string {
  return `${state}, task_id: ${id}${total > 0 ? `, ${done} of ${total}` : ''}: ${summary}`;
}

const withMessage = (task: TaskInfo): string => [describeTask(task), task.message].filter(Boolean).join('\n');

export const listTasks: Handler<'list_tasks'> = (_, { tasks }) => {
  const all = tasks.list();
  const rows = fitLines(all.map(describeTask), RESULT_TOKENS - 20);
  return (
    [...rows, ...(rows.length < all.length ? [`[${all.length - rows.length} older tasks are left out.]`] : [])].join(
      '\n',
    ) || 'No tasks.'
  );
};

export const getTask: Handler<'get_task'> = async ({ task_id, wait_seconds = 0, ...range }, { tasks }) => {
  const task = await tasks.get(task_id, wait_seconds * 1000);
  if (toolSpec(task.tool)?.digested && Object.keys(range).length === 0) return withMessage(task);
  const { offset = 0, limit } = range;
  const { total, rows } = await tasks.results(task_id, { offset, limit: limit ?? DEFAULT_RESULTS });
  const lines = fitLines(
    rows.map(({ text }) => text),
    limit === undefined ? RESULT_TOKENS - 300 : Infinity,
  );
  const next = offset + lines.length;
  return [withMessage(task), ...lines, ...(next < total ? [`[${total - next} more: offset=${next}]`] : [])].join('\n');
};

export const pauseTask: Handler<'pause_task'> = async ({ task_id }, { tasks }) =>
  withMessage(await tasks.pause(task_id));

export const cancelTask: Handler<'cancel_task'> = async ({ task_id }, { tasks }) =>
  withMessage(await tasks.cancel(task_id));

export const planResumeTask: Planner<'resume_task'> = ({ task_id }, { tasks }) => tasks.resumption(task_id);

export const resumeTask: Handler<'resume_task'> = async ({ task_id }, { tasks }) =>
  withMessage(await tasks.resume(task_id));
