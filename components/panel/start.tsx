import { render } from 'preact';
import { followSessions } from '../../lib/client/chat.ts';
import { hasTabs, panelTab } from '../../lib/client/navigation.ts';
import { standAsPanelWhileSeen } from '../../lib/client/presence.ts';
import { showWorkbench } from '../../lib/client/windows.ts';
import { connectToWorker } from '../../lib/client/worker.ts';
import { PANEL_PORT, VIEW_PORT } from '../../lib/core/worker-api.ts';
import type { MenuItems } from '../common/context-menu.tsx';
import { Shell } from '../common/shell.tsx';
import { Panel } from './panel.tsx';

export function startPanel(host: 'side panel' | 'tab' | 'devtools', ownItems: MenuItems = {}): void {
  const menu = host === 'tab' ? ownItems : { ...ownItems, 'Open in a full tab': showWorkbench };
  connectToWorker(host === 'side panel' ? PANEL_PORT : VIEW_PORT);
  followSessions();
  hasTabs.value = true;
  if (host !== 'side panel') {
    panelTab.value = 'Traffic';
    standAsPanelWhileSeen();
  }
  render(
    <Shell>
      <Panel menu={menu} />
    </Shell>,
    document.body,
  );
}
