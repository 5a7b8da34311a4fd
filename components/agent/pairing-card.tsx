import type { VNode } from 'preact';
import { announce } from '../../lib/client/toast.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { Field, Form } from '../common/form.tsx';

const DEFAULT_SERVER = 'http://127.0.0.1:9080';

export function PairingCard(): VNode {
  const { link } = state;
  return (
    <section class="card">
      <Form
        label="Pair with an agent server"
        resets
        onSubmit={(field) => worker.pair(field('server').trim(), field('code').trim()).then(() => announce('Paired.'))}
      >
        <h2>Pair with an agent server</h2>
        <p class="hint">
          Run <code>sidescope serve</code> and enter the code that it prints. For a team’s server, enter the code or
          token that its operator gave you. Recording, traffic and slash commands work without a server.
        </p>
        <Field label="Server URL">
          <input
            name="server"
            inputMode="url"
            defaultValue={link.status === 'unpaired' ? DEFAULT_SERVER : link.serverUrl}
            required
          />
        </Field>
        <Field label="Pairing code or token">
          <input name="code" class="mono" autocomplete="off" required />
        </Field>
        <div class="row end">
          <button class="primary">Pair</button>
        </div>
      </Form>
    </section>
  );
}
