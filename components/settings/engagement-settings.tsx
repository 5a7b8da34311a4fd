import { Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { deleteEngagement } from '../../lib/client/actions.ts';
import { formatCount, formatTime } from '../../lib/client/format.ts';
import { announce, attempt } from '../../lib/client/toast.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { Engagement } from '../../lib/core/engagement.ts';
import { IconButton } from '../common/controls.tsx';
import { Confirm, Dialog } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';

export function EngagementSettings(): VNode {
  const { engagement } = state;
  const [creating, setCreating] = useState(false);
  return (
    <>
      <section class="card">
        <Form
          label="This engagement"
          onSubmit={(field) =>
            worker
              .updateEngagement({ name: field('name'), authorisation: field('authorisation') })
              .then(() => announce('Saved.'))
          }
        >
          <h2>This engagement</h2>
          <EngagementFields engagement={engagement} />
          <div class="row">
            <span class="grow hint">
              Started {formatTime(engagement.createdAt).slice(0, 10)} · {formatCount(state.exchangeCount, 'exchange')}
            </span>
            <button class="primary">Save</button>
          </div>
        </Form>
      </section>
      <section class="stack">
        <div class="row">
          <h2 class="grow">All engagements</h2>
          <button onClick={() => setCreating(true)}>
            <Plus /> New engagement
          </button>
        </div>
        <ul class="items" aria-label="Engagements">
          {state.engagements.map(({ id, name }) => (
            <EngagementRow key={id} id={id} name={name} />
          ))}
        </ul>
      </section>
      {creating && (
        <Dialog title="New engagement" onClose={() => setCreating(false)}>
          <Form
            label="New engagement"
            onSubmit={(field) =>
              worker.createEngagement(field('name'), field('authorisation')).then(() => setCreating(false))
            }
          >
            <EngagementFields />
            <div class="row end">
              <button class="primary">Create</button>
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}

function EngagementFields({ engagement }: { engagement?: Engagement }): VNode {
  return (
    <>
      <Field label="Name">
        <input
          name="name"
          defaultValue={engagement?.name}
          maxLength={200}
          autofocus={engagement === undefined}
          required
        />
      </Field>
      <Field
        label="Authorisation"
        hint="Who authorised this work, for what and until when, and where that is written down."
      >
        <textarea name="authorisation" rows={4} defaultValue={engagement?.authorisation} />
      </Field>
    </>
  );
}

function EngagementRow({ id, name }: Pick<Engagement, 'id' | 'name'>): VNode {
  const [deleting, setDeleting] = useState(false);
  return (
    <li class="row">
      <span class="grow clip">{name}</span>
      {id === state.engagement.id ? (
        <span class="status good">Active</span>
      ) : (
        <button aria-label={`Switch to ${name}`} onClick={() => attempt(worker.switchEngagement(id))}>
          Switch
        </button>
      )}
      <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setDeleting(true)} />
      {deleting && (
        <Confirm
          title="Delete this engagement?"
          action="Delete engagement"
          onConfirm={() => deleteEngagement(id)}
          onClose={() => setDeleting(false)}
        >
          <p>
            This deletes the scope, traffic, secrets, identities, findings, notes and activity log of <b>{name}</b> from
            this browser. It also wipes the agent server’s copy of its sessions. It cannot be undone.
          </p>
        </Confirm>
      )}
    </li>
  );
}
