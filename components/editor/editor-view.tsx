import { ClipboardPaste, Plus, SquarePen } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import {
  activateTab,
  activeTabId,
  closedTab,
  markTabsSeen,
  openBlankTab,
  reopenTab,
  tabTitle,
} from '../../lib/client/editor-tabs.ts';
import { pasteRequest } from '../../lib/client/editor.ts';
import { panelTab } from '../../lib/client/navigation.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useFocusCount, useLoad } from '../../lib/client/use-load.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { looksLikeRequest } from '../../lib/core/editor/parse-request.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { IconButton } from '../common/controls.tsx';
import { Dialog } from '../common/dialog.tsx';
import { Empty } from '../common/empty.tsx';
import { Form } from '../common/form.tsx';
import './editor.css';
import { RequestTab } from './request-tab.tsx';
import { TabStrip } from './tab-strip.tsx';

export function EditorView(): VNode {
  const [renames, setRenames] = useState(0);
  const wantedId = activeTabId.value;
  const { value: listed, error } = useLoad(
    async () => ({ wantedId, tabs: await worker.listTabs() }),
    [state.editorRevision, wantedId, useFocusCount(), renames],
  );
  const tabs = listed?.tabs;
  // A tab that has just been opened is missing from the last list, which does not mean that it is gone.
  const isCurrent = listed?.wantedId === wantedId;
  const active = tabs?.find(({ id }) => id === wantedId) ?? (isCurrent ? tabs?.at(-1) : undefined);
  const [pasting, setPasting] = useState(false);
  const closed = closedTab.value;
  useEffect(() => {
    // A draft that arrives from the agent must not take the place of the tab in front.
    if (active && listed?.wantedId === activeTabId.peek()) activateTab(active.id);
    if (tabs && panelTab.value === 'Editor') markTabsSeen(tabs);
  }, [tabs, panelTab.value]);

  function onPaste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    // A body may well hold a request of its own.
    const isLiteral = event.target instanceof Element && event.target.closest('.code, dialog');
    if (isLiteral || !looksLikeRequest(text)) return;
    event.preventDefault();
    attempt(pasteRequest(text, active?.id));
  }

  return (
    <div class="column" onPaste={onPaste}>
      <ErrorBanner error={error} />
      {tabs && tabs.length > 0 && (
        <div class="toolbar tab-bar">
          <TabStrip tabs={tabs} activeId={active?.id} />
          <IconButton icon={Plus} label="New request" onClick={() => attempt(openBlankTab())} />
          <IconButton icon={ClipboardPaste} label="Paste curl or raw HTTP" onClick={() => setPasting(true)} />
        </div>
      )}
      {closed && (
        <Banner
          tone="quiet"
          action={<button onClick={() => attempt(reopenTab(closed))}>Reopen</button>}
          onDismiss={() => (closedTab.value = undefined)}
        >
          <div class="clip">Closed {tabTitle({ name: closed.name, ...closed.request })}</div>
        </Banner>
      )}
      {active && <RequestTab key={active.id} id={active.id} onRenamed={() => setRenames(renames + 1)} />}
      {tabs?.length === 0 && (
        <Empty icon={SquarePen} title="Send a request by hand">
          <p>Start from any exchange with “Open in the editor”, or from here. The agent’s drafts appear here too.</p>
          <button class="primary" onClick={() => attempt(openBlankTab())}>
            New request
          </button>
          <button onClick={() => setPasting(true)}>Paste curl or raw HTTP</button>
        </Empty>
      )}
      {pasting && (
        <Dialog title="Paste curl or raw HTTP" onClose={() => setPasting(false)}>
          <Form
            label="Paste a request"
            onSubmit={(field) => pasteRequest(field('text'), active?.id).then(() => setPasting(false))}
          >
            <textarea name="text" class="mono" rows={8} aria-label="Command or request" autofocus required />
            <div class="row">
              <span class="grow hint">Nothing is run or sent. Pasting into the URL box works too.</span>
              <button class="primary">Open</button>
            </div>
          </Form>
        </Dialog>
      )}
    </div>
  );
}
