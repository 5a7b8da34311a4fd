import { ChevronLeft, ChevronRight, Ellipsis, Send } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { pasteNotes, tabToFocus } from '../../lib/client/editor-tabs.ts';
import { draftFor } from '../../lib/client/editor.ts';
import { copyItems } from '../../lib/client/exchange-actions.ts';
import { compareExchanges } from '../../lib/client/navigation.ts';
import type { TabDraft } from '../../lib/client/tab-draft.ts';
import { useFocusCount, useLoad } from '../../lib/client/use-load.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { fromTabRequest } from '../../lib/core/editor/tab-request.ts';
import type { EditorTab } from '../../lib/core/workbench-api.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { MenuButton } from '../common/context-menu.tsx';
import { IconButton } from '../common/controls.tsx';
import { Dialog } from '../common/dialog.tsx';
import { Empty } from '../common/empty.tsx';
import { Field, Form } from '../common/form.tsx';
import { Citation } from '../traffic/citation.tsx';
import { ExchangeDetail } from '../traffic/exchange-detail.tsx';
import { useExchangeMenu } from '../traffic/exchange-menu.tsx';
import { RequestFields } from './request-fields.tsx';

export function RequestTab({ id, onRenamed }: { id: number; onRenamed: () => void }): VNode {
  const draft = draftFor(id);
  const { error } = useLoad(() => draft.refresh(), [state.editorRevision, useFocusCount()]);
  const tab = draft.tab.value;
  const [renaming, setRenaming] = useState(false);
  const sentBefore = useMemo(() => tab?.history.length ?? 0, [tab === undefined]);
  const form = useRef<HTMLElement>(null);
  useEffect(() => {
    if (tab === undefined || tabToFocus.peek() !== id) return;
    tabToFocus.value = undefined;
    form.current?.querySelector('textarea')?.focus();
  }, [tab === undefined]);
  if (tab === undefined) return <ErrorBanner error={error} />;

  async function rename(name: string): Promise<void> {
    await worker.saveTab(id, { name });
    await draft.refresh();
    onRenamed();
    setRenaming(false);
  }

  return (
    <div
      class="request-tab"
      onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && draft.send()}
    >
      <section ref={form} class="request-form stack" aria-label="Request to send">
        <Notes tab={tab} draft={draft} />
        <RequestFields draft={draft} request={tab.request}>
          <button
            class="primary"
            title="Send (Ctrl+Enter)"
            aria-disabled={draft.sending.value}
            onClick={() => draft.send()}
          >
            <Send /> {draft.sending.value ? 'Sending…' : 'Send'}
          </button>
          <MenuButton
            icon={Ellipsis}
            label="Copy or rename"
            items={() => ({
              ...copyItems(async () => fromTabRequest(tab.request)),
              'Rename…': () => setRenaming(true),
            })}
          />
        </RequestFields>
      </section>
      <Sends key={tab.history.length} tab={tab} isNew={tab.history.length > sentBefore} />
      {renaming && (
        <Dialog title="Rename this request" onClose={() => setRenaming(false)}>
          <Form label="Rename" onSubmit={(field) => rename(field('name').trim())}>
            <div class="row bottom">
              <Field label="Name">
                <input name="name" defaultValue={tab.name} maxLength={100} autofocus />
              </Field>
              <button class="primary">Rename</button>
            </div>
          </Form>
        </Dialog>
      )}
    </div>
  );
}

function Notes({ tab, draft }: { tab: EditorTab; draft: TabDraft }): VNode {
  const pasted = pasteNotes.value?.tabId === tab.id ? pasteNotes.value.notes : [];
  return (
    <>
      {tab.notes.length > 0 && <Banner tone="warn">{tab.notes.join('\n')}</Banner>}
      {pasted.length > 0 && (
        <Banner tone="warn" onDismiss={() => (pasteNotes.value = undefined)}>
          {pasted.join('\n')}
        </Banner>
      )}
      {draft.saveFailure.value !== undefined && (
        <Banner tone="bad" action={<button onClick={() => draft.save()}>Retry</button>}>
          <b>Not saved yet.</b> {draft.saveFailure.value}
        </Banner>
      )}
    </>
  );
}

/** The history of a tab, starting at its newest send. */
function Sends({ tab: { history, originId }, isNew }: { tab: EditorTab; isNew: boolean }): VNode {
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    // Where it is narrow, the answer arrives below the fold.
    if (isNew) section.current?.scrollIntoView({ block: 'nearest' });
  }, []);
  const [index, setIndex] = useState(history.length - 1);
  const [itemsFor, dialog] = useExchangeMenu();
  const id = history[index]?.exchangeId;
  const earlier = history[index - 1]?.exchangeId ?? originId;
  if (id === undefined) {
    return (
      <div class="sends unsent column">
        <Empty title="Not sent yet">
          <p>Send it, and what really went out is shown here with its response.</p>
          {originId !== undefined && (
            <p>
              Opened from <Citation id={originId} />
            </p>
          )}
        </Empty>
      </div>
    );
  }
  return (
    <section ref={section} class="sends column" aria-label="History">
      <div class="toolbar">
        <IconButton
          icon={ChevronLeft}
          label="Earlier send"
          disabled={index === 0}
          onClick={() => setIndex(index - 1)}
        />
        <IconButton
          icon={ChevronRight}
          label="Later send"
          disabled={index === history.length - 1}
          onClick={() => setIndex(index + 1)}
        />
        <span class="grow clip" role="status">
          Send {index + 1} of {history.length} <span class="hint">#{id}</span>
        </span>
        {earlier !== undefined && (
          <button onClick={() => compareExchanges([earlier, id])}>Compare with #{earlier}</button>
        )}
        <MenuButton icon={Ellipsis} label="Act on this send" items={() => itemsFor([id])} />
      </div>
      <ExchangeDetail key={id} id={id} requestTitle="As sent" />
      {dialog}
    </section>
  );
}
