import { Grid3x3 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, formatTime } from '../../lib/client/format.ts';
import { closeMatrix, openedMatrix, openMatrix } from '../../lib/client/navigation.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { pageOf } from '../../lib/client/use-virtual-rows.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { MatrixSummary } from '../../lib/core/identities/identities-api.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { PagedList } from '../common/pager.tsx';
import { Split } from '../common/split.tsx';
import './access.css';
import { IdentityList } from './identity-list.tsx';
import { MatrixDialog } from './matrix-dialog.tsx';
import { MatrixView } from './matrix-view.tsx';

export function AccessView(): VNode {
  const { value: matrices, error } = useLoad(() => worker.listMatrices(), [state.matricesRevision]);
  const [starting, setStarting] = useState(false);
  const opened = openedMatrix.value;
  const shown = opened && matrices?.findLast(({ startedAt }) => startedAt >= opened.since);
  return (
    <Split
      second={opened && <MatrixView key={shown?.id} id={shown?.id} taskId={opened.taskId} />}
      first="slim"
      onClose={closeMatrix}
    >
      <div class="scroll padded">
        <div class="reading sections">
          <IdentityList />
          <section class="stack" aria-label="Access matrices">
            <div class="row">
              <h2 class="grow">Access matrices</h2>
              <button onClick={() => setStarting(true)}>
                <Grid3x3 /> New matrix…
              </button>
            </div>
            <ErrorBanner error={error} />
            {matrices && (
              <PagedList
                unit="matrices"
                load={(range) => pageOf(matrices, range)}
                revision={matrices}
                empty={
                  <p class="hint">
                    A matrix replays what you have browsed as each identity and as nobody, and shows who can read what
                    belongs to another.
                  </p>
                }
              >
                {(matrix) => <MatrixItem key={matrix.id} matrix={matrix} isOpen={matrix.id === shown?.id} />}
              </PagedList>
            )}
          </section>
        </div>
      </div>
      {starting && <MatrixDialog onClose={() => setStarting(false)} />}
    </Split>
  );
}

function MatrixItem({ matrix, isOpen }: { matrix: MatrixSummary; isOpen: boolean }): VNode {
  const { startedAt, finishedAt, endpoints, identities, flaws } = matrix;
  const [word, tone] =
    finishedAt === undefined
      ? ['Not finished', 'warn']
      : flaws > 0
        ? [formatCount(flaws, 'flaw'), 'bad']
        : ['No flaws found', 'quiet'];
  return (
    <li class="matrix-item">
      <button class="plain" aria-current={isOpen} onClick={() => openMatrix({ since: startedAt })}>
        <span class="clip">
          {formatCount(endpoints, 'endpoint')} as {identities.join(', ')}
        </span>
        <span class={`status ${tone}`}>{word}</span>
        <span class="hint">{formatTime(startedAt)}</span>
      </button>
    </li>
  );
}
