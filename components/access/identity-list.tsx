import { Ellipsis, UserPlus } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { identityState, useIdentities } from '../../lib/client/access.ts';
import { formatTimeWithZone } from '../../lib/client/format.ts';
import { runTool, useToolRun } from '../../lib/client/use-tool.ts';
import { worker } from '../../lib/client/worker.ts';
import type { IdentityRow } from '../../lib/core/identities/identities-api.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { MenuButton } from '../common/context-menu.tsx';
import { Confirm, Dialog } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';
import { Abridged, Facts } from '../common/text.tsx';
import { ToolOutcome } from '../tasks/tool-outcome.tsx';
import { SaveIdentityDialog, SwitchUserDialog } from './identity-dialogs.tsx';

export function IdentityList(): VNode {
  const { value: identities, error } = useIdentities();
  const [dialog, setDialog] = useState<'save' | 'switch'>();
  const close = (): void => setDialog(undefined);
  return (
    <section class="stack" aria-label="Identities">
      <div class="row">
        <h2 class="grow">Identities</h2>
        <button onClick={() => setDialog('save')}>
          <UserPlus /> Save from a tab…
        </button>
      </div>
      <ErrorBanner error={error} />
      {identities?.length === 0 && (
        <p class="hint">
          Sign in to the target, browse a little, and save that user under a name. Then you can replay any request as
          them, without touching your own session.
        </p>
      )}
      {identities?.map((identity) => (
        <Identity key={identity.name} identity={identity} />
      ))}
      {Boolean(identities?.length) && (
        <p class="hint">
          Signing out ends a saved session. To sign in as the next user and keep it,{' '}
          <button class="link" onClick={() => setDialog('switch')}>
            switch user
          </button>
          .
        </p>
      )}
      {dialog === 'save' && <SaveIdentityDialog onClose={close} />}
      {dialog === 'switch' && <SwitchUserDialog onClose={close} />}
    </section>
  );
}

function Identity({ identity }: { identity: IdentityRow }): VNode {
  const { name, role, origins, holds, expiresAt, checked } = identity;
  const { word, tone } = identityState(identity);
  const check = useToolRun();
  const [dialog, setDialog] = useState<'role' | 'renew' | 'delete'>();
  const close = (): void => setDialog(undefined);
  return (
    <section class="identity card stack" aria-label={`Identity ${name}`}>
      <div class="row tight">
        <h3 class="grow">{name}</h3>
        <button
          aria-disabled={check.busy}
          title="Sends a request to see if it is still signed in"
          onClick={() => check.start(() => runTool('check_identity', { name }))}
        >
          Check
        </button>
        <MenuButton
          icon={Ellipsis}
          label={`More for ${name}`}
          items={() => ({
            'Renew from a tab…': () => setDialog('renew'),
            'Change the role…': () => setDialog('role'),
            'Delete…': () => setDialog('delete'),
          })}
        />
      </div>
      <Facts
        facts={{
          State: (
            <>
              <span class={`status ${tone}`}>{word}</span>{' '}
              {checked && word !== 'Expired' && <span class="hint">at {formatTimeWithZone(checked.at)}</span>}
            </>
          ),
          Role: role,
          Expiry: expiresAt === undefined ? 'Not stated' : formatTimeWithZone(expiresAt),
          Holds: <Abridged text={holds.join(', ')} />,
          For: <Abridged text={origins.join(', ')} />,
        }}
      />
      <ToolOutcome run={check} waiting="Checking…" />
      {dialog === 'renew' && <SaveIdentityDialog renewed={identity} onClose={close} />}
      {dialog === 'role' && (
        <Dialog title={`Role of ${name}`} onClose={close}>
          <Form label="Change the role" onSubmit={(field) => worker.setIdentityRole(name, field('role')).then(close)}>
            <Field label="Role">
              <input name="role" defaultValue={role} autofocus />
            </Field>
            <div class="row end">
              <button class="primary">Save</button>
            </div>
          </Form>
        </Dialog>
      )}
      {dialog === 'delete' && (
        <Confirm
          title="Delete this identity?"
          action="Delete identity"
          onConfirm={() => worker.deleteIdentity(name)}
          onClose={close}
        >
          <p>
            Nothing more can be sent as <b>{name}</b>, until you save it again. Its traffic and findings stay.
          </p>
        </Confirm>
      )}
    </section>
  );
}
