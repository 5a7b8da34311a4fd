import { type ComponentChildren, Fragment, type VNode } from 'preact';
import { useErrorBoundary } from 'preact/hooks';
import { attempt, toast } from '../../lib/client/toast.ts';
import { connection, engagementId, state, worker } from '../../lib/client/worker.ts';
import { errorMessage } from '../../lib/core/errors.ts';
import '../styles/base.css';
import '../styles/controls.css';
import './common.css';
import { ErrandNotices } from '../page/errand-notices.tsx';
import { Banner } from './banner.tsx';
import { Empty } from './empty.tsx';

/** The root of every view. Its children render once the worker's state is there, and afresh for each engagement. */
export function Shell({ children }: { children: ComponentChildren }): VNode {
  const [crash, retry] = useErrorBoundary();
  if (crash !== undefined) {
    return (
      <Empty title="This view could not be shown">
        <p>{errorMessage(crash)}</p>
        <button onClick={retry}>Try again</button>
      </Empty>
    );
  }
  if (engagementId.value !== '') return <Fragment key={engagementId.value}>{children}</Fragment>;
  return <WorkerBanner />;
}

function WorkerBanner(): VNode | null {
  if (!connection.lost.value) return null;
  return (
    <Banner tone="warn">
      Reconnecting to Sidescope’s background worker… If this lasts, reload the extension at chrome://extensions.
    </Banner>
  );
}

/** What has gone wrong in the background, and how the last button press ended. */
export function Notices(): VNode {
  return (
    <div class="notices">
      <WorkerBanner />
      <ErrandNotices />
      {state.problems.map(({ id, text, mend }) => (
        <Banner
          key={id}
          tone="bad"
          action={mend !== undefined && <button onClick={() => attempt(worker.mendProblem(id))}>{mend}</button>}
          onDismiss={() => attempt(worker.dismissProblem(id))}
        >
          {text}
        </Banner>
      ))}
      {toast.value && (
        <div class="toast">
          <Banner tone={toast.value.failed ? 'bad' : 'good'} onDismiss={() => (toast.value = undefined)}>
            {toast.value.text}
          </Banner>
        </div>
      )}
    </div>
  );
}
