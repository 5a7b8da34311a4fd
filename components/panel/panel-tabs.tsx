import { ChevronsRight } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { lastSeenTabId } from '../../lib/client/editor-tabs.ts';
import { formatCount } from '../../lib/client/format.ts';
import { type PanelTab, panelTab, showTab, TABS } from '../../lib/client/navigation.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { useSize } from '../../lib/client/use-size.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { MenuButton } from '../common/context-menu.tsx';

/** The tabs that do not fit are in a menu, and the one of them that is open takes the last place. */
const FEWEST_SHOWN = 4;
const TAB_WIDTH = 66;
/** For the menu's button and the recording state. */
const KEPT_WIDTH = 130;

const capped = (count: number): string => (count > 99 ? '99+' : String(count));

function Count({ of = 0 }: { of: number | undefined }): VNode | null {
  return of > 0 ? <span class="count">{capped(of)}</span> : null;
}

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

export function PanelTabs({ children }: { children: ComponentChildren }): VNode {
  const nav = useRef<HTMLElement>(null);
  const fixed = Math.max(FEWEST_SHOWN, Math.floor((useSize(nav).width - KEPT_WIDTH) / TAB_WIDTH)) - 1;
  const { value: requests = [] } = useLoad(() => worker.listTabs(), [state.editorRevision]);
  const counts: Partial<Record<PanelTab, number>> = {
    Findings: state.draftFindings,
    Tasks: state.tasks.filter((task) => task.state === 'running' || task.state === 'paused').length,
    Editor: requests.filter(({ id, author }) => author === 'agent' && id > lastSeenTabId.value).length,
  };
  const last = TABS[Math.max(fixed, TABS.indexOf(panelTab.value))];
  const spare = TABS.slice(fixed).filter((tab) => tab !== last);
  const waiting = spare.reduce((sum, tab) => sum + (counts[tab] ?? 0), 0);
  const items = spare.map((tab) => [counts[tab] ? `${tab} (${counts[tab]})` : tab, () => showTab(tab)]);
  return (
    <nav ref={nav} class="panel-nav">
      <div class="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
        {TABS.map((tab) => (
          <button
            key={tab}
            id={tabId(tab)}
            hidden={spare.includes(tab)}
            title={tab === 'Findings' && counts[tab] ? `${formatCount(counts[tab], 'draft')} to review` : undefined}
            role="tab"
            aria-selected={tab === panelTab.value}
            aria-controls={`${tabId(tab)}-view`}
            tabIndex={tab === panelTab.value ? 0 : -1}
            onClick={() => showTab(tab)}
          >
            {tab}
            <Count of={counts[tab]} />
          </button>
        ))}
      </div>
      <span class="more-tabs" hidden={spare.length === 0}>
        <MenuButton
          icon={ChevronsRight}
          label={waiting > 0 ? `More views (${capped(waiting)})` : 'More views'}
          items={() => Object.fromEntries(items)}
        />
        <span aria-hidden>
          <Count of={waiting} />
        </span>
      </span>
      {children}
    </nav>
  );
}
