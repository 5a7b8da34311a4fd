import type { VNode } from 'preact';
import { type PanelTab, panelTab, showTab } from '../../lib/client/navigation.ts';
import { state } from '../../lib/client/worker.ts';

export const TABS: readonly PanelTab[] = ['Chat', 'Traffic', 'Tasks', 'Activity'];

function onKeyDown({ key }: KeyboardEvent): void {
  const index = TABS.indexOf(panelTab.value);
  const places: Record<string, number> = {
    ArrowLeft: index - 1,
    ArrowRight: (index + 1) % TABS.length,
    Home: 0,
    End: -1,
  };
  const place = places[key];
  const tab = place === undefined ? undefined : TABS.at(place);
  if (tab === undefined) return;
  showTab(tab);
  document.getElementById(`tab-${tab}`)?.focus();
}

export function PanelTabs(): VNode {
  const live = state.tasks.filter((task) => task.state === 'running' || task.state === 'paused').length;
  return (
    <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {TABS.map((tab) => (
        <button
          key={tab}
          id={`tab-${tab}`}
          role="tab"
          aria-selected={tab === panelTab.value}
          aria-controls={`view-${tab}`}
          tabIndex={tab === panelTab.value ? 0 : -1}
          onClick={() => showTab(tab)}
        >
          {tab}
          {tab === 'Tasks' && live > 0 && <span class="count">{live}</span>}
        </button>
      ))}
    </div>
  );
}
