import { ChevronsRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { lastSeenTabId } from '../../lib/client/editor-tabs.ts';
import { type PanelTab, panelTab, showTab, TABS } from '../../lib/client/navigation.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { MenuButton } from '../common/context-menu.tsx';

/** Where it is narrow, the tabs after these are in a menu, and the one that is open takes the last place. */
const ALWAYS_SHOWN = 3;

export function tabId(tab: PanelTab): string {
  return `tab-${TABS.indexOf(tab)}`;
}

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
  // It may have to come out of the menu before it can take the focus.
  requestAnimationFrame(() => document.getElementById(tabId(tab))?.focus());
}

export function PanelTabs(): VNode {
  const { value: requests = [] } = useLoad(() => worker.listTabs(), [state.editorRevision]);
  const counts: Partial<Record<PanelTab, number>> = {
    Tasks: state.tasks.filter((task) => task.state === 'running' || task.state === 'paused').length,
    Editor: requests.filter(({ id, author }) => author === 'agent' && id > lastSeenTabId.value).length,
  };
  const last = TABS[Math.max(ALWAYS_SHOWN, TABS.indexOf(panelTab.value))];
  const spare = TABS.slice(ALWAYS_SHOWN).filter((tab) => tab !== last);
  const waiting = spare.reduce((sum, tab) => sum + (counts[tab] ?? 0), 0);
  const items = spare.map((tab) => [counts[tab] ? `${tab} (${counts[tab]})` : tab, () => showTab(tab)]);
  return (
    <>
      <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
        {TABS.map((tab) => (
          <button
            key={tab}
            id={tabId(tab)}
            class={spare.includes(tab) ? 'spare' : undefined}
            role="tab"
            aria-selected={tab === panelTab.value}
            aria-controls={`${tabId(tab)}-view`}
            tabIndex={tab === panelTab.value ? 0 : -1}
            onClick={() => showTab(tab)}
          >
            {tab}
            {Boolean(counts[tab]) && <span class="count">{counts[tab]}</span>}
          </button>
        ))}
      </div>
      <span class="more-tabs">
        <MenuButton icon={ChevronsRight} label="More views" items={() => Object.fromEntries(items)}>
          {waiting > 0 && <span class="count">{waiting}</span>}
        </MenuButton>
      </span>
    </>
  );
}
