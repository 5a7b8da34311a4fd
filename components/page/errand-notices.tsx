import type { VNode } from 'preact';
import { attempt } from '../../lib/client/toast.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Banner } from '../common/banner.tsx';

/** Calls the tester to an errand from any view. */
export function ErrandNotices(): VNode {
  return (
    <>
      {state.errands.map(({ id, request }) => (
        <Banner
          key={id}
          tone="quiet"
          action={<button onClick={() => attempt(worker.answerErrand(id, true, ''))}>I have done it</button>}
        >
          The agent asks, in the Page view: “{request}”
        </Banner>
      ))}
    </>
  );
}
