import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useIdentities } from '../../lib/client/access.ts';
import type { FormFields } from '../../lib/client/rules-form.ts';
import { announce } from '../../lib/client/toast.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { runTool } from '../../lib/client/use-tool.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { IdentityRow } from '../../lib/core/identities/identities-api.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { Dialog } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';

function TabField(): VNode {
  const { value: tabs, error } = useLoad(() => worker.listIdentityTabs(), [state.recordedTabs]);
  return (
    <>
      <Field label="Tab">
        <select name="tab" required>
          {tabs?.map(({ id, title, url }) => (
            <option key={id} value={id}>
              {`${title.slice(0, 60)} · ${url.slice(0, 100)}`}
            </option>
          ))}
        </select>
      </Field>
      {tabs?.length === 0 && <Banner tone="warn">No tab is on a page in scope. Open the target, and sign in.</Banner>}
      <ErrorBanner error={error} />
    </>
  );
}

interface SaveProps {
  /** Without it, the tester chooses a tab. */
  exchangeId?: number;
  renewed?: IdentityRow;
  onClose: () => void;
}

export function SaveIdentityDialog({ exchangeId, renewed, onClose }: SaveProps): VNode {
  const title = exchangeId === undefined ? 'Save who is signed in' : `Save who sent #${exchangeId}`;
  const { value: identities } = useIdentities();
  const [name, setName] = useState(renewed?.name ?? '');
  const taken = identities?.find((identity) => identity.name.toLowerCase() === name.trim().toLowerCase());

  async function save(field: FormFields): Promise<void> {
    const source = exchangeId === undefined ? { tab_id: Number(field('tab')) } : { exchange_id: exchangeId };
    await runTool('save_identity', { name, role: field('role').trim() || undefined, ...source });
    announce(`Saved ${name.trim()}.`);
    onClose();
  }

  return (
    <Dialog title={title} onClose={onClose}>
      <Form label={title} onSubmit={save}>
        {exchangeId === undefined && <TabField />}
        <div class="fields">
          <Field label="Name" hint="The agent sees the name, and never the credentials.">
            <input value={name} required autofocus onInput={({ currentTarget }) => setName(currentTarget.value)} />
          </Field>
          <Field label="Role" hint="Optional, such as customer or admin">
            <input name="role" defaultValue={renewed?.role} />
          </Field>
        </div>
        {taken && <Banner tone="warn">This replaces the credentials of {taken.name}.</Banner>}
        <div class="row end">
          <button class="primary">Save identity</button>
        </div>
      </Form>
    </Dialog>
  );
}

export function SwitchUserDialog({ onClose }: { onClose: () => void }): VNode {
  return (
    <Dialog title="Switch user" onClose={onClose}>
      <Form label="Switch user" onSubmit={(field) => worker.switchUser(Number(field('tab'))).then(onClose)}>
        <p>
          This clears the site’s cookies and web storage in this browser, and reloads the tab. The server is not told,
          so saved identities stay signed in. Save the current user first if you need them.
        </p>
        <TabField />
        <div class="row end">
          <button class="danger">Clear and reload</button>
        </div>
      </Form>
    </Dialog>
  );
}
