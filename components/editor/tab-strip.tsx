import { Bot, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { activateTab, tabTitle } from '../../lib/client/editor-tabs.ts';
import { closeTab, draftFor } from '../../lib/client/editor.ts';
import { attempt } from '../../lib/client/toast.ts';
import type { TabSummary } from '../../lib/core/workbench-api.ts';

export function TabStrip({ tabs, activeId }: { tabs: readonly TabSummary[]; activeId: number | undefined }): VNode {
  const strip = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    strip.current?.querySelector('.active')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [activeId]);
  return (
    <ul ref={strip} class="tab-strip" aria-label="Requests">
      {tabs.map((tab) => {
        const isActive = tab.id === activeId;
        // The list is not read again as the tester types.
        const title = tabTitle({ ...tab, ...(isActive && draftFor(tab.id).tab.value?.request) });
        return (
          <li key={tab.id} class={isActive ? 'active' : undefined}>
            <button class="plain" title={title} aria-current={isActive} onClick={() => activateTab(tab.id)}>
              {tab.author === 'agent' && <Bot role="img" aria-hidden={false} aria-label="Drafted by the agent:" />}
              <span class="clip">{title}</span>
            </button>
            <button
              class="icon"
              aria-label={`Close ${title}`}
              tabIndex={isActive ? 0 : -1}
              onClick={() => attempt(closeTab(tab.id))}
            >
              <X />
            </button>
          </li>
        );
      })}
    </ul>
  );
}
