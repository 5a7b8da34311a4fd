import type { VNode } from 'preact';
import { mayWrite, replayAs, showingMatrix, useIdentities } from '../../lib/client/access.ts';
import { useCitation } from '../../lib/client/citations.ts';
import { runTool } from '../../lib/client/use-tool.ts';
import { NOBODY } from '../../lib/core/identities/stored.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { Dialog } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';
import { Abridged } from '../common/text.tsx';

interface DialogProps {
  id: number;
  onClose: () => void;
}

/** Rows show only a path, so the whole request line is read before anything is sent. */
function RequestLine({ id, warning }: { id: number; warning: string }): VNode | null {
  const summary = useCitation(id);
  if (summary === undefined) return null;
  return (
    <>
      <p class="mono">
        <b>{summary.method}</b> <Abridged text={summary.url} />
      </p>
      {mayWrite(summary) && <Banner tone="warn">{warning}</Banner>}
    </>
  );
}

export function ReplayAsDialog({ id, onClose }: DialogProps): VNode {
  const { value: identities, error } = useIdentities();
  const title = `Replay #${id} as another user`;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form label={title} onSubmit={(field) => replayAs(id, field('identity')).then(onClose)}>
        <RequestLine id={id} warning="This request may change data on the target." />
        <Field
          label="Identity"
          hint={identities?.length === 0 ? 'Save identities under Access to have more choices.' : undefined}
        >
          <select name="identity" required autofocus>
            {identities?.map(({ name, role }) => (
              <option key={name} value={name}>
                {role ? `${name} (${role})` : name}
              </option>
            ))}
            {identities && <option value={NOBODY}>{NOBODY} (no credentials)</option>}
          </select>
        </Field>
        <ErrorBanner error={error} />
        <div class="row end">
          <button class="primary">Replay</button>
        </div>
      </Form>
    </Dialog>
  );
}

export function CompareAccessDialog({ id, onClose }: DialogProps): VNode {
  const { value: identities = [] } = useIdentities();
  const title = `Compare access to #${id}`;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form label={title} onSubmit={() => showingMatrix(() => runTool('compare_access', { id })).then(onClose)}>
        <RequestLine id={id} warning="This request may change data on the target, each time that it is sent." />
        <p>It is sent again as its owner, and then as {[...identities.map(({ name }) => name), NOBODY].join(', ')}.</p>
        <div class="row end">
          <button class="primary">Compare</button>
        </div>
      </Form>
    </Dialog>
  );
}
