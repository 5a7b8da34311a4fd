import { render } from 'preact';
import { followSessions } from '../../lib/client/chat.ts';
import { panelTab } from '../../lib/client/navigation.ts';
import { standAsPanelWhileSeen } from '../../lib/client/presence.ts';
import { connectToWorker } from '../../lib/client/worker.ts';
import { PANEL_PORT, VIEW_PORT } from '../../lib/core/worker-api.ts';
import { Shell } from '../common/shell.tsx';
import { Panel } from './panel.tsx';

export function startPanel(host: 'side panel' | 'tab' | 'devtools'): void {
  connectToWorker(host === 'side panel' ? PANEL_PORT : VIEW_PORT);
  followSessions();
  if (host !== 'side panel') {
    panelTab.value = 'Traffic';
    standAsPanelWhileSeen();
  }
  render(
    <Shell>
      <Panel isFullTab={host === 'tab'} />
    </Shell>,
    document.body,
  );
}
