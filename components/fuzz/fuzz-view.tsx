import type { VNode } from 'preact';
import { formatNumber } from '../../lib/client/format.ts';
import { closeFuzzTask, fuzzedExchange, openedFuzzTask } from '../../lib/client/navigation.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { ListSummary } from '../../lib/core/fuzz/api.ts';
import type { TaskInfo } from '../../lib/core/task.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { StatusWord } from '../common/controls.tsx';
import { Split } from '../common/split.tsx';
import { FuzzForm } from './fuzz-form.tsx';
import { FuzzResults } from './fuzz-results.tsx';
import './fuzz.css';
import { PayloadLists } from './payload-lists.tsx';

const NO_LISTS: ListSummary[] = [];

export function FuzzView(): VNode {
  const { value: lists = NO_LISTS, error } = useLoad(() => worker.listPayloadLists(), [state.shelfRevision]);
  const tasks = state.tasks.filter(({ tool }) => tool === 'fuzz_request');
  const opened = tasks.find(({ id }) => id === openedFuzzTask.value);
  const id = fuzzedExchange.value;
  return (
    <Split
      second={opened && <FuzzResults key={opened.id} task={opened} onClose={closeFuzzTask} />}
      first="slim"
      onClose={closeFuzzTask}
    >
      <div class="scroll padded">
        <div class="reading sections">
          <section class="stack" aria-label="Request">
            <div class="row">
              <h2 class="grow">Fuzz a request</h2>
              <input
                class="fuzz-id"
                aria-label="Exchange number"
                placeholder="# number"
                inputMode="numeric"
                value={id ?? ''}
                onInput={({ currentTarget }) =>
                  (fuzzedExchange.value = Number(currentTarget.value.replace(/\D/g, '').slice(0, 9)) || undefined)
                }
              />
            </div>
            <FuzzForm id={id} lists={lists} />
          </section>
          {tasks.length > 0 && <Runs tasks={tasks} />}
          <ErrorBanner error={error} />
          <PayloadLists lists={lists} />
        </div>
      </div>
    </Split>
  );
}

function Runs({ tasks }: { tasks: readonly TaskInfo[] }): VNode {
  return (
    <section class="stack" aria-label="Runs">
      <h2>Runs</h2>
      <ul class="items">
        {tasks.map(({ id, summary, state: status, done }) => (
          <li key={id} class="fuzz-item row">
            <button
              class="plain"
              title={`${summary}. ${formatNumber(done)} done.`}
              aria-current={id === openedFuzzTask.value}
              onClick={() => (openedFuzzTask.value = id)}
            >
              <b>{id}</b>
              <span class="grow clip">{summary}</span>
              <StatusWord status={status} />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
