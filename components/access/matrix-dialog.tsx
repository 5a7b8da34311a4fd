import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { showingMatrix, useIdentities } from '../../lib/client/access.ts';
import { useDraft } from '../../lib/client/use-draft.ts';
import { useCheckedQuery } from '../../lib/client/use-query.ts';
import { runTool } from '../../lib/client/use-tool.ts';
import { NOBODY } from '../../lib/core/identities/stored.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { Switch } from '../common/controls.tsx';
import { Dialog } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';
import { QueryField } from '../traffic/query-field.tsx';

export function MatrixDialog({ onClose }: { onClose: () => void }): VNode {
  const { value: identities, error } = useIdentities();
  const [query, setQuery] = useDraft('matrix/query');
  const [expected, setExpected] = useDraft('matrix/expected');
  const [leftOut, setLeftOut] = useState<ReadonlySet<string>>(new Set());
  const [writes, setWrites] = useState(false);
  const { fault } = useCheckedQuery(query);
  const names = identities?.map(({ name }) => name) ?? [];

  async function start(): Promise<void> {
    const chosen = names.filter((name) => !leftOut.has(name));
    if (chosen.length === 0 && names.length > 0) throw new Error('Choose at least one identity.');
    const args = {
      query: query.trim() || undefined,
      identities: chosen.length < names.length ? chosen : undefined,
      expect: expected.split('\n').filter((line) => line.trim() !== ''),
      include_writes: writes,
    };
    await showingMatrix(() => runTool('run_access_matrix', args));
    onClose();
  }

  return (
    <Dialog title="New access matrix" onClose={onClose}>
      <Form label="New access matrix" onSubmit={start}>
        <QueryField label="Endpoints" value={query} fault={fault} onInput={setQuery} />
        <div role="group" aria-label="Identities">
          <p>Identities</p>
          <div class="choices row wrap">
            {names.map((name) => (
              <label key={name} class="row tight">
                <input
                  type="checkbox"
                  checked={!leftOut.has(name)}
                  onChange={() => setLeftOut(leftOut.symmetricDifference(new Set([name])))}
                />
                {name}
              </label>
            ))}
            <label class="row tight" title="Always tried, to tell public pages from private ones">
              <input type="checkbox" checked disabled /> {NOBODY}
            </label>
          </div>
        </div>
        <ErrorBanner error={error} />
        {identities?.length === 0 && <Banner tone="warn">No identity is saved. Save two to compare users.</Banner>}
        <Field
          label="Expected access (optional)"
          hint="One rule a line: an identity, a role or *, then allowed or denied, then the start of a path."
        >
          <textarea
            class="mono growing"
            placeholder={'customer denied /admin\nadmin allowed /'}
            value={expected}
            onInput={({ currentTarget }) => setExpected(currentTarget.value)}
          />
        </Field>
        <Switch on={writes} onChange={setWrites}>
          Include requests that write
        </Switch>
        {writes && (
          <Banner tone="warn">
            POST, PUT, PATCH and DELETE requests will be sent again as each identity. They can change or destroy data on
            the target.
          </Banner>
        )}
        <div class="row end">
          <button class={writes ? 'danger' : 'primary'}>{writes ? 'Start, with writes' : 'Start'}</button>
        </div>
      </Form>
    </Dialog>
  );
}
