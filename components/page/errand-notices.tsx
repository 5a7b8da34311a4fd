import type { VNode } from 'preact';
import { hasTabs, panelTab, showTab } from '../../lib/client/navigation.ts';
import { attempt } from '../../lib/client/toast.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Banner } from '../common/banner.tsx';

/** Calls the tester to an errand from any view but the one that shows it in full. */
export function ErrandNotices(): VNode | null {
  if (panelTab.value === 'Page') return null;
  return (
    <>
      {state.errands.map(({ id, request }) => (
        <Banner
          key={id}
          tone="quiet"
          action={<button onClick={() => attempt(worker.answerErrand(id, true, ''))}>I have done it</button>}
        >
          The agent asks, in{' '}
          {hasTabs.value ? (
            <button class="link" onClick={() => showTab('Page')}>
              the Page view
            </button>
          ) : (
            'the Page view'
          )}
          : “{request}”
        </Banner>
      ))}
    </>
  );
}
