import { ListChecks } from 'lucide-preact';
import type { VNode } from 'preact';
import { controlTask } from '../../lib/client/actions.ts';
import { formatCount, formatNumber } from '../../lib/client/format.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { TaskInfo } from '../../lib/core/task.ts';
import { StatusWord } from '../common/controls.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { Empty } from '../common/empty.tsx';
import { PagedList } from '../common/pager.tsx';
import { Abridged } from '../common/text.tsx';
import { Citation, withCitations } from '../traffic/citation.tsx';

export function TaskList(): VNode {
  if (state.tasks.length === 0) {
    return (
      <Empty icon={ListChecks} title="No background tasks">
        <p>
          Long jobs run here while you keep working. Start a scan, a fuzzing job or an access matrix, or ask the agent
          for one.
        </p>
      </Empty>
    );
  }
  return (
    <div class="scroll padded">
      <div class="reading stack">
        {state.tasks
          .toSorted((a, b) => b.startedAt - a.startedAt)
          .map((task) => (
            <Task key={task.id} task={task} />
          ))}
      </div>
    </div>
  );
}

export function TaskProgress({ task }: { task: TaskInfo }): VNode {
  const { id, done, total } = task;
  const live = task.state === 'running' || task.state === 'paused';
  const running = task.state === 'running';
  return (
    <>
      {total > 0 && <progress aria-label={`Progress of ${id}`} value={done} max={total} />}
      <div class="row">
        <span class="grow hint">
          {total > 0 && `${formatNumber(done)} of ${formatNumber(total)} · `}
          {formatCount(task.requestsSent, 'request')} sent
        </span>
        {live && (
          <>
            <button onClick={() => controlTask(running ? 'pause_task' : 'resume_task', id)}>
              {running ? 'Pause' : 'Resume'}
            </button>
            <button onClick={() => controlTask('cancel_task', id)}>Cancel</button>
          </>
        )}
      </div>
    </>
  );
}

export function Task({ task }: { task: TaskInfo }): VNode {
  const { id, done, total } = task;
  return (
    <section class="card stack" aria-label={`Task ${id}`}>
      <div class="row top">
        <b>{id}</b>
        <div class="grow">
          <Abridged text={task.summary} />
        </div>
        <StatusWord status={task.state} />
      </div>
      <TaskProgress task={task} />
      {task.message !== undefined && <p class="lines">{withCitations(task.message)}</p>}
      {total + done > 0 && (
        <Disclosure summary="Results">
          <PagedList
            unit="results"
            load={(range) => worker.taskResults(id, range)}
            revision={done}
            empty={<p class="hint">Results appear here as each step ends.</p>}
          >
            {({ index, text, exchangeId }) => (
              <li key={index} class="mono lines">
                {exchangeId !== undefined && !text.includes(`#${exchangeId}`) && (
                  <>
                    <Citation id={exchangeId} bare />{' '}
                  </>
                )}
                {withCitations(text, true)}
              </li>
            )}
          </PagedList>
        </Disclosure>
      )}
    </section>
  );
}
