import type { VNode } from 'preact';
import { taskIn, type ToolRun } from '../../lib/client/use-tool.ts';
import { state } from '../../lib/client/worker.ts';
import { Banner } from '../common/banner.tsx';
import { withCitations } from '../traffic/citation.tsx';
import { Task } from './task-list.tsx';

/** How a call by hand is going: what it waits for, its result, or the task that it has become. */
export function ToolOutcome({ run, waiting }: { run: ToolRun; waiting: string }): VNode | null {
  if (run.busy) return <Banner tone="quiet">{waiting}</Banner>;
  const task = state.tasks.find(({ id }) => id === taskIn(run.text));
  if (task) return <Task task={task} />;
  const text = run.error ?? run.text;
  if (!text) return null;
  return (
    <Banner tone={run.error === undefined ? 'quiet' : 'bad'} onDismiss={run.clear}>
      {withCitations(text, true)}
    </Banner>
  );
}
