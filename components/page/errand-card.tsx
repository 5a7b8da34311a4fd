import { ExternalLink } from 'lucide-preact';
import type { VNode } from 'preact';
import { attempt } from '../../lib/client/toast.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { Errand } from '../../lib/core/page/api.ts';
import { Field, Form } from '../common/form.tsx';
import { Exact } from '../common/text.tsx';
import { TakeOverButton } from './agent-tab-section.tsx';

export function ErrandCard({ errand: { id, request, url } }: { errand: Errand }): VNode {
  return (
    <section class="card stack" aria-label="The agent asks you to act">
      <h2>The agent asks you to act</h2>
      <p>{request}</p>
      {url !== undefined && (
        <p class="mono">
          <Exact text={url} />
        </p>
      )}
      <div class="row wrap tight">
        {url !== undefined && (
          <button onClick={() => attempt(worker.openErrand(id))}>
            <ExternalLink /> Open in your tab
          </button>
        )}
        {state.agentTab && <TakeOverButton />}
      </div>
      <Form label="Answer" onSubmit={(field) => worker.answerErrand(id, field('answer') !== 'no', field('note'))}>
        <Field label="Note to the agent" hint="Optional. Type passwords and codes into the page, not here.">
          <input name="note" maxLength={2000} />
        </Field>
        <div class="row tight">
          <button class="primary">Done</button>
          <button name="answer" value="no">
            Decline
          </button>
        </div>
      </Form>
    </section>
  );
}
