import { EllipsisVertical } from 'lucide-preact';
import type { VNode } from 'preact';
import { attempt } from '../../lib/client/toast.ts';
import { showSettings } from '../../lib/client/windows.ts';
import { MODE_ORDER, MODES, scopeSummary } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { MenuButton, type MenuItems } from '../common/context-menu.tsx';
import { Select } from '../common/controls.tsx';
import { StopButton } from '../common/stop-button.tsx';

export function PanelHeader({ menu }: { menu: MenuItems }): VNode {
  const { engagement } = state;
  return (
    <div class="panel-header row">
      <button class="engagement plain grow" title="Edit the scope and settings" onClick={() => showSettings('scope')}>
        <b class="clip">{engagement.name}</b>
        <span class="hint clip">{scopeSummary(engagement.scope)}</span>
      </button>
      <span class={`mode ${engagement.mode}`} title={MODES[engagement.mode].meaning}>
        <Select
          label="Mode"
          value={engagement.mode}
          options={MODE_ORDER.map((option) => [option, MODES[option].name])}
          onChange={(chosen) => attempt(worker.updateEngagement({ mode: chosen }))}
        />
      </span>
      <StopButton />
      <MenuButton
        icon={EllipsisVertical}
        label="Menu"
        items={() => ({
          ...menu,
          Settings: () => showSettings('engagements'),
        })}
      />
    </div>
  );
}

export function RecordingToggle(): VNode {
  const { recording } = state.engagement;
  const tabs = state.recordedTabs.length;
  const [word, explanation] = !recording
    ? ['Paused', 'Recording is off. Click to turn it on.']
    : tabs === 0
      ? ['Standby', 'Recording is on, but no tab is on a page in scope. Click to turn it off.']
      : ['Recording', 'Tabs on a page in scope are being recorded. Click to turn it off.'];
  return (
    <button
      class={`recording-state plain ${word.toLowerCase()}`}
      role="switch"
      aria-checked={recording}
      aria-label={word === 'Recording' ? word : `Recording: ${word}`}
      title={explanation}
      onClick={() => attempt(worker.updateEngagement({ recording: !recording }))}
    >
      {word}
    </button>
  );
}
