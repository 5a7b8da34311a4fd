import { Plus, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount } from '../../lib/client/format.ts';
import { attempt } from '../../lib/client/toast.ts';
import { worker } from '../../lib/client/worker.ts';
import type { ListSummary } from '../../lib/core/fuzz/api.ts';
import type { PayloadList } from '../../lib/core/fuzz/stored.ts';
import { IconButton } from '../common/controls.tsx';
import { Confirm } from '../common/dialog.tsx';
import { ListDialog } from './list-dialog.tsx';

export function PayloadLists({ lists }: { lists: readonly ListSummary[] }): VNode {
  const [editing, setEditing] = useState<{ list?: PayloadList }>();
  const [deleting, setDeleting] = useState<string>();
  const edit = async (name: string): Promise<void> => setEditing({ list: await worker.getPayloadList(name) });
  return (
    <section class="stack" aria-label="Payload lists">
      <div class="row">
        <h2 class="grow">Payload lists</h2>
        <button onClick={() => setEditing({})}>
          <Plus /> New list…
        </button>
      </div>
      {lists.length === 0 && <p class="hint">Paste or load your own lists. The agent can use them by name.</p>}
      <ul class="items" hidden={lists.length === 0}>
        {lists.map(({ name, count }) => (
          <li key={name} class="fuzz-item row tight">
            <button class="plain" onClick={() => attempt(edit(name))}>
              <span class="grow clip">{name}</span>
              <span class="hint">{formatCount(count, 'value')}</span>
            </button>
            <IconButton icon={Trash2} label={`Delete ${name}`} onClick={() => setDeleting(name)} />
          </li>
        ))}
      </ul>
      {editing && (
        <ListDialog
          list={editing.list}
          takenNames={lists.map(({ name }) => name)}
          onClose={() => setEditing(undefined)}
        />
      )}
      {deleting !== undefined && (
        <Confirm
          title={`Delete ${deleting}?`}
          action="Delete list"
          onConfirm={() => worker.deletePayloadList(deleting)}
          onClose={() => setDeleting(undefined)}
        >
          <p>Tasks that have started with it keep their own copy.</p>
        </Confirm>
      )}
    </section>
  );
}
