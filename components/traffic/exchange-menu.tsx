import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { openInEditor } from '../../lib/client/editor-tabs.ts';
import { copyItems, nameExchanges, readAnnotation, sendToSidescope } from '../../lib/client/exchange-actions.ts';
import { citeIn, editsOf } from '../../lib/client/findings.ts';
import { compareExchanges, hasTabs, openedFinding, openInFuzzer } from '../../lib/client/navigation.ts';
import { attempt } from '../../lib/client/toast.ts';
import { worker } from '../../lib/client/worker.ts';
import type { Annotation } from '../../lib/core/exchange.ts';
import { CompareAccessDialog, ReplayAsDialog } from '../access/exchange-dialogs.tsx';
import { SaveIdentityDialog } from '../access/identity-dialogs.tsx';
import type { MenuItems } from '../common/context-menu.tsx';
import { Dialog } from '../common/dialog.tsx';
import { Field, Form } from '../common/form.tsx';

interface AnnotateProps {
  ids: readonly number[];
  before: Annotation | undefined;
  onClose: () => void;
}

function findingItems(ids: readonly number[]): MenuItems {
  const open = openedFinding.value;
  return {
    [editsOf('new') ? 'Add to the new finding' : 'New finding']: () => attempt(citeIn('new', ids)),
    ...(typeof open === 'number' && { [`Add to F${open}`]: () => attempt(citeIn(open, ids)) }),
  };
}

/** What can be done with some exchanges, and the dialog that some of those things need. */
export function useExchangeMenu(): [itemsFor: (ids: readonly number[]) => MenuItems, dialog: VNode | undefined] {
  const [dialog, setDialog] = useState<VNode>();
  const close = (): void => setDialog(undefined);
  async function annotate(ids: readonly number[]): Promise<void> {
    const [only] = ids.length === 1 ? await worker.summarize(ids) : [];
    setDialog(<AnnotateDialog ids={ids} before={only?.annotation} onClose={close} />);
  }
  function itemsFor(ids: readonly number[]): MenuItems {
    const id = ids.length === 1 ? ids[0] : undefined;
    return {
      'Send to Sidescope': () => sendToSidescope(ids),
      ...(id !== undefined && { 'Open in the editor': () => attempt(openInEditor({ exchangeId: id })) }),
      ...(ids.length === 2 && { Compare: () => compareExchanges(ids) }),
      ...(id !== undefined &&
        hasTabs.value && {
          Fuzz: () => openInFuzzer(id),
          'Replay as…': () => setDialog(<ReplayAsDialog id={id} onClose={close} />),
          'Compare access…': () => setDialog(<CompareAccessDialog id={id} onClose={close} />),
          'Save as an identity…': () => setDialog(<SaveIdentityDialog exchangeId={id} onClose={close} />),
        }),
      ...(hasTabs.value && findingItems(ids)),
      'Annotate…': () => attempt(annotate(ids)),
      ...(id !== undefined && copyItems(async () => (await worker.getExchange(id)).request)),
    };
  }
  return [itemsFor, dialog];
}

function AnnotateDialog({ ids, before, onClose }: AnnotateProps): VNode {
  const title = `Annotate ${nameExchanges(ids)}`;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form label={title} onSubmit={(field) => worker.annotate(ids, readAnnotation(field, ids.length)).then(onClose)}>
        <Field label="Comment">
          <textarea name="comment" rows={3} defaultValue={before?.comment} autofocus />
        </Field>
        <div class="fields">
          <Field label="Tags" hint="Between commas. Find them again with tag:">
            <input name="tags" defaultValue={before?.tags?.join(', ')} />
          </Field>
          <Field label="Status" hint="Such as to do, tested or vulnerable">
            <input name="status" defaultValue={before?.status} />
          </Field>
        </div>
        {ids.length > 1 && (
          <p class="hint">What you fill in replaces that field on each. A blank field is left alone.</p>
        )}
        <div class="row end">
          <button class="primary">Save</button>
        </div>
      </Form>
    </Dialog>
  );
}
