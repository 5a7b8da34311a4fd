import { AppWindow, PanelRight, Settings } from 'lucide-preact';
import type { VNode } from 'preact';
import { formatCount } from '../../lib/client/format.ts';
import { attempt } from '../../lib/client/toast.ts';
import { showPanel, showSettings, showWorkbench, useCurrentTab } from '../../lib/client/windows.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { IconButton, Switch } from '../common/controls.tsx';
import { Notices } from '../common/shell.tsx';
import { ScopeEditor } from '../scope/scope-editor.tsx';
import './popup.css';
import { ThisTab } from './this-tab.tsx';

export function Popup(): VNode {
  const tab = useCurrentTab();
  const { name, recording } = state.engagement;
  const waiting = state.approvals.length;
  return (
    <div class="popup column">
      <header class="row">
        <div class="grow">
          <h1 class="clip">{name}</h1>
          <p class="hint">{formatCount(state.exchangeCount, 'exchange')} recorded</p>
        </div>
        <Switch on={recording} onChange={(on) => attempt(worker.updateEngagement({ recording: on }))}>
          Recording
        </Switch>
      </header>
      <Notices />
      <main class="scroll padded sections">
        {tab && <ThisTab key={tab.url} tab={tab} />}
        <ScopeEditor />
      </main>
      <footer class="row">
        <button class={waiting > 0 ? 'grow primary' : 'grow'} onClick={() => tab && showPanel(tab)}>
          <PanelRight /> {waiting > 0 ? `Answer ${formatCount(waiting, 'approval')}` : 'Open the panel'}
        </button>
        <button onClick={showWorkbench}>
          <AppWindow /> Workbench
        </button>
        <IconButton icon={Settings} label="Settings" onClick={() => showSettings('scope')} />
      </footer>
    </div>
  );
}
