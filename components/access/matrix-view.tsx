import { ArrowLeft, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, formatTime } from '../../lib/client/format.ts';
import { closeMatrix } from '../../lib/client/navigation.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { IconButton, Switch } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { Task } from '../tasks/task-list.tsx';
import { MatrixGrid } from './matrix-grid.tsx';

/** It has no `id` while its task is still choosing the endpoints. */
export function MatrixView({ id, taskId }: { id: string | undefined; taskId: string | undefined }): VNode {
  const { value: matrix, error } = useLoad(
    async () => (id === undefined ? undefined : worker.getMatrix(id)),
    [state.matricesRevision],
  );
  const [flawsOnly, setFlawsOnly] = useState(false);
  const [deleting, setDeleting] = useState(false);
  const finished = matrix?.finishedAt !== undefined;
  const task = finished ? undefined : state.tasks.find((each) => each.id === taskId);
  const flawed = matrix?.rows.filter(({ cells }) => cells.some((cell) => cell?.flaw)) ?? [];
  return (
    <section class="column" aria-label="Access matrix">
      <div class="toolbar">
        <IconButton icon={ArrowLeft} label="Back to the identities" onClick={closeMatrix} />
        <h2 class="grow clip">Access matrix</h2>
        {flawed.length > 0 && (
          <Switch on={flawsOnly} onChange={setFlawsOnly}>
            Flaws only
          </Switch>
        )}
        <IconButton
          icon={Trash2}
          label="Delete this matrix"
          disabled={!matrix || task?.state === 'running'}
          onClick={() => setDeleting(true)}
        />
      </div>
      <ErrorBanner error={error} />
      {task && (
        <div class="matrix-task">
          <Task task={task} />
        </div>
      )}
      {matrix && !finished && !task && (
        <Banner tone="warn">Not finished, so nothing is called a flaw yet. Tasks shows whether it still runs.</Banner>
      )}
      {matrix && (
        <MatrixGrid key={flawsOnly} identities={matrix.identities} rows={flawsOnly ? flawed : matrix.rows}>
          {formatTime(matrix.startedAt)} · {formatCount(matrix.rows.length, 'endpoint')}
          {finished && `, ${flawed.length} with a flaw`}
        </MatrixGrid>
      )}
      {deleting && id !== undefined && (
        <Confirm
          title="Delete this matrix?"
          action="Delete matrix"
          onConfirm={() => worker.deleteMatrix(id).then(closeMatrix)}
          onClose={() => setDeleting(false)}
        >
          <p>Its verdicts cannot be brought back. Its traffic and findings stay.</p>
        </Confirm>
      )}
    </section>
  );
}
