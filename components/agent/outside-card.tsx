import type { VNode } from 'preact';
import { announce, attempt } from '../../lib/client/toast.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Disclosure } from '../common/disclosure.tsx';
import { Field, Form } from '../common/form.tsx';

export function OutsideCard(): VNode {
  const { outsideAgent } = state;
  async function save(url: string, authorization: string): Promise<void> {
    await worker.setOutsideAgent(url, authorization);
    announce('New sessions now use the outside agent.');
  }
  return (
    <section class="card">
      <Form label="Set an outside agent" resets onSubmit={(field) => save(field('url'), field('authorization'))}>
        <h2>Outside agent</h2>
        <p class="hint">
          New sessions {outsideAgent ? 'use this' : 'can use any'} AG-UI endpoint in place of the agent server, and are
          kept in this browser. It gets the same tools, with the same scope, approvals and masking.
        </p>
        <Field label="Endpoint URL">
          <input
            name="url"
            inputMode="url"
            defaultValue={outsideAgent?.url}
            placeholder="http://127.0.0.1:8000/agent"
            required
          />
        </Field>
        <Field label="Authorization header (optional)">
          <input
            type="password"
            name="authorization"
            placeholder={outsideAgent?.hasAuthorization ? 'Leave empty to keep the saved one' : 'Bearer …'}
          />
        </Field>
        <div class="row end">
          {outsideAgent && (
            <button type="button" onClick={() => attempt(worker.clearOutsideAgent())}>
              Use the agent server
            </button>
          )}
          <button class="primary">Use this agent</button>
        </div>
      </Form>
    </section>
  );
}

export function OutsideOffer(): VNode {
  return (
    <Disclosure summary="Use an outside agent instead" startsOpen={state.outsideAgent !== null}>
      <OutsideCard />
    </Disclosure>
  );
}
