import { ArrowLeft, Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { attempt } from '../../lib/client/toast.ts';
import { saveFile } from '../../lib/client/windows.ts';
import { worker } from '../../lib/client/worker.ts';
import type { FuzzSort } from '../../lib/core/fuzz/api.ts';
import type { TaskInfo } from '../../lib/core/task.ts';
import { Banner } from '../common/banner.tsx';
import { IconButton, StatusWord } from '../common/controls.tsx';
import { TaskProgress } from '../tasks/task-list.tsx';
import { ResultsTable } from './results-table.tsx';

export function FuzzResults({ task, onClose }: { task: TaskInfo; onClose: () => void }): VNode {
  const [sort, setSort] = useState<FuzzSort>({ column: 'cluster', descending: false });
  const { id, state, summary, message } = task;
  const save = async (): Promise<void> => saveFile(`fuzz-${id}.csv`, await worker.exportFuzzResults(id, sort));
  return (
    <section class="column" aria-label={`Results of ${id}`}>
      <div class="toolbar">
        <IconButton icon={ArrowLeft} label="Back to the Fuzzer" onClick={onClose} />
        <h2 class="grow clip" title={summary}>
          {id} {summary}
        </h2>
        <StatusWord status={state} />
        <IconButton icon={Download} label="Export as CSV" onClick={() => attempt(save())} />
      </div>
      {state !== 'done' && (
        <div class="list-bar stack">
          <TaskProgress task={task} />
        </div>
      )}
      {(state === 'paused' || state === 'failed') && (
        <Banner tone={state === 'failed' ? 'bad' : 'quiet'}>{message?.split('\n', 1)[0]}</Banner>
      )}
      <ResultsTable task={task} sort={sort} onSort={setSort} />
    </section>
  );
}
