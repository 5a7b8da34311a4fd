import { Eye, EyeOff } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { announce, attempt } from '../../lib/client/toast.ts';
import { useSettled } from '../../lib/client/use-load.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { handleFor } from '../../lib/core/secrets/handle.ts';
import type { Secret } from '../../lib/core/secrets/secret.ts';
import { IconButton, SearchBox } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';
import { PagedList } from '../common/pager.tsx';
import { Abridged } from '../common/text.tsx';

export function SecretSettings(): VNode {
  const [typed, setTyped] = useState('');
  const filter = useSettled(typed.trim());
  return (
    <>
      <section class="card">
        <Form
          label="Add a secret"
          resets
          onSubmit={(field) => worker.addSecret(field('value')).then(() => announce('That value is now masked.'))}
        >
          <div class="row bottom">
            <Field label="A value that Sidescope has not recognised">
              <input name="value" class="mono" required />
            </Field>
            <button>Mask this value</button>
          </div>
        </Form>
      </section>
      <section class="stack">
        <div class="row">
          <SearchBox label="Search secrets" value={typed} onInput={setTyped} />
        </div>
        <PagedList
          key={filter}
          unit="secrets"
          load={(range) => worker.listSecrets(filter, range)}
          revision={state.secretsRevision}
          empty={
            <p class="hint">
              {filter === ''
                ? 'None yet. Cookies, tokens and passwords are listed here as you browse the target.'
                : 'No secret matches. Try another word.'}
            </p>
          }
        >
          {(secret) => <SecretRow key={secret.id} secret={secret} />}
        </PagedList>
      </section>
    </>
  );
}

function SecretRow({ secret: { id, value, label, masked, uses } }: { secret: Secret }): VNode {
  const [revealed, setRevealed] = useState(false);
  const [unmasking, setUnmasking] = useState(false);
  return (
    <li class="row">
      <div class="grow">
        <code>{handleFor(id)}</code> <b>{label}</b> {!masked && <span class="status warn">Not masked</span>}
        <div class="mono">
          {revealed ? (
            <Abridged text={value} />
          ) : (
            <span role="img" aria-label="Value hidden">
              ••••••••••••
            </span>
          )}
        </div>
        <div class="hint">
          <Abridged text={uses.map(({ origin, place }) => `${place} at ${origin}`).join('\n') || 'Not seen in use'} />
        </div>
      </div>
      <IconButton
        icon={revealed ? EyeOff : Eye}
        label={revealed ? 'Hide the value' : 'Reveal the value'}
        onClick={() => setRevealed(!revealed)}
      />
      <button onClick={() => (masked ? setUnmasking(true) : attempt(worker.setSecretMasked(id, true)))}>
        {masked ? 'Unmask' : 'Mask again'}
      </button>
      {unmasking && (
        <Confirm
          title="Is this a false match?"
          action="Unmask it"
          onConfirm={() => worker.setSecretMasked(id, false)}
          onClose={() => setUnmasking(false)}
        >
          <p>
            From now on, the agent server and the model can read the real value of <code>{handleFor(id)}</code> ({label}
            ). What they have read cannot be taken back.
          </p>
        </Confirm>
      )}
    </li>
  );
}
