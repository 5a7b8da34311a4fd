import { h, type VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { attachFiles } from '../../lib/client/actions.ts';
import { importFiles } from '../../lib/client/files.ts';
import { type PanelTab, panelTab, TABS } from '../../lib/client/navigation.ts';
import { useShownCard } from '../../lib/client/use-approval-guard.ts';
import { InFront } from '../../lib/client/use-load.ts';
import { state } from '../../lib/client/worker.ts';
import { LinkBanner } from '../agent/link-banner.tsx';
import { ChatView } from '../chat/chat-view.tsx';
import { Banner } from '../common/banner.tsx';
import type { MenuItems } from '../common/context-menu.tsx';
import { lazy } from '../common/lazy.tsx';
import { Notices } from '../common/shell.tsx';
import { TransferBar } from '../files/transfer-bar.tsx';
import { ReportOffer } from '../findings/report-offer.tsx';
import { WithExchange } from '../traffic/with-exchange.tsx';
import { PanelHeader, RecordingToggle } from './panel-header.tsx';
import { PanelTabs, tabId } from './panel-tabs.tsx';
import './panel.css';
import { VIEWS } from './views.ts';

const ApprovalCardView = lazy(async () => (await import('../approval/approval-card.tsx')).ApprovalCardView);

/** The whole workbench, as the side panel, a tab of its own or a DevTools panel. */
export function Panel({ menu }: { menu: MenuItems }): VNode {
  const card = useShownCard(state.approvals);
  const [dragging, setDragging] = useState(false);
  const inChat = panelTab.value === 'Chat';
  // A view loads when it is first shown, and then keeps its query and its place.
  const visited = useRef(new Set<PanelTab>()).current.add(panelTab.value);

  function draw(tab: PanelTab): VNode {
    return tab === 'Chat' ? <ChatView composing={card === undefined && inChat} /> : h(VIEWS[tab], {});
  }

  function onFileDrag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    setDragging(event.type === 'dragover');
    if (event.type !== 'drop') return;
    if (inChat) attachFiles(event.dataTransfer.files);
    else void importFiles(event.dataTransfer.files);
  }

  return (
    <div class="panel column" onDragOver={onFileDrag} onDrop={onFileDrag}>
      <header class="panel-top">
        <h1 class="unseen-label">Sidescope</h1>
        <PanelHeader menu={menu} />
        <PanelTabs>
          <RecordingToggle />
        </PanelTabs>
      </header>
      {inChat && <LinkBanner />}
      <Notices />
      <main class="column">
        <TransferBar />
        <ReportOffer />
        <WithExchange>
          <div class="views">
            {TABS.map((tab) => (
              <div
                key={tab}
                id={`${tabId(tab)}-view`}
                class="column"
                role="tabpanel"
                aria-labelledby={tabId(tab)}
                inert={tab !== panelTab.value}
              >
                <InFront.Provider value={tab === panelTab.value}>{visited.has(tab) && draw(tab)}</InFront.Provider>
              </div>
            ))}
          </div>
        </WithExchange>
        {card === undefined && state.approvals.length > 0 && (
          <Banner tone="warn">An approval is waiting for you to stop typing.</Banner>
        )}
        {card && <ApprovalCardView key={card.id} card={card} />}
      </main>
      {dragging && (
        <div class="drop-zone" onDragLeave={onFileDrag}>
          {inChat ? 'Drop to attach to your message' : 'Drop to import'}
        </div>
      )}
    </div>
  );
}
