import { Settings } from 'lucide-preact';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { attachFiles } from '../../lib/client/actions.ts';
import { type PanelTab, panelTab } from '../../lib/client/navigation.ts';
import { useShownCard } from '../../lib/client/use-approval-guard.ts';
import { showSettings } from '../../lib/client/windows.ts';
import { state } from '../../lib/client/worker.ts';
import { ActivityLog } from '../activity/activity-log.tsx';
import { LinkBanner } from '../agent/link-banner.tsx';
import { ApprovalCardView } from '../approval/approval-card.tsx';
import { ChatView } from '../chat/chat-view.tsx';
import { Banner } from '../common/banner.tsx';
import { IconButton } from '../common/controls.tsx';
import { Notices } from '../common/shell.tsx';
import { TaskList } from '../tasks/task-list.tsx';
import { WithExchange } from '../traffic/exchange-view.tsx';
import { TrafficList } from '../traffic/traffic-list.tsx';
import { PanelHeader, RecordingToggle } from './panel-header.tsx';
import { PanelTabs, TABS } from './panel-tabs.tsx';
import './panel.css';

function onFileDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes('Files')) return;
  event.preventDefault();
  if (event.type === 'drop') attachFiles(event.dataTransfer.files);
}

export function Panel(): VNode {
  const card = useShownCard(state.approvals);
  // A view loads when it is first shown, and then keeps its query and its place.
  const visited = useRef(new Set<PanelTab>()).current.add(panelTab.value);
  const views: Record<PanelTab, VNode> = {
    Chat: <ChatView composing={card === undefined && panelTab.value === 'Chat'} />,
    Traffic: <TrafficList />,
    Tasks: <TaskList />,
    Activity: <ActivityLog />,
  };
  return (
    <div class="panel column" onDragOver={onFileDrag} onDrop={onFileDrag}>
      <PanelHeader />
      <nav class="panel-nav row tight">
        <PanelTabs />
        <RecordingToggle />
        <IconButton icon={Settings} label="Settings" onClick={() => showSettings('engagements')} />
      </nav>
      <LinkBanner />
      <Notices />
      <main class="column">
        <WithExchange>
          <div class="views">
            {TABS.map((tab) => (
              <div
                key={tab}
                id={`view-${tab}`}
                class="column"
                role="tabpanel"
                aria-labelledby={`tab-${tab}`}
                inert={tab !== panelTab.value}
              >
                {visited.has(tab) && views[tab]}
              </div>
            ))}
          </div>
        </WithExchange>
        {card === undefined && state.approvals.length > 0 && (
          <Banner tone="warn">An approval is waiting for you to stop typing.</Banner>
        )}
        {card && <ApprovalCardView key={card.id} card={card} />}
      </main>
    </div>
  );
}
