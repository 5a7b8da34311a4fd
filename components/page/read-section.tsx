import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useFocusCount, useLoad } from '../../lib/client/use-load.ts';
import type { PageRun } from '../../lib/client/use-page-run.ts';
import { state, worker } from '../../lib/client/worker.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { Select } from '../common/controls.tsx';

const READS = [
  ['snapshot_page', 'Outline'],
  ['inspect_storage', 'Storage'],
  ['read_page_events', 'Events'],
  ['take_screenshot', 'Picture'],
] as const;

export function ReadSection({ run }: { run: PageRun }): VNode {
  const inputs = [state.agentTab, state.recordedTabs, useFocusCount()];
  const { value: tabs = [], error } = useLoad(() => worker.listPageTabs(), inputs);
  const [chosen, choose] = useState<number>();
  const tab = tabs.find(({ id }) => id === chosen) ?? tabs[0];
  const options = tabs.map(({ id, url, isOwn }, index): [number, string] => [
    id,
    isOwn ? 'The agent’s tab' : `${index + 1}. ${url.slice(0, 80)}`,
  ]);
  return (
    <section class="stack page-read" aria-label="Read a page">
      <h2>Read a page</h2>
      <ErrorBanner error={error} />
      {tab ? (
        <div class="row wrap tight">
          <Select label="Tab" value={tab.id} options={options} onChange={choose} />
          {READS.map(([tool, word]) => (
            <button key={tool} onClick={() => run.call(tool, { tab_id: tab.id })}>
              {word}
            </button>
          ))}
        </div>
      ) : (
        <p class="hint">No tab is on a page in scope. Browse to the target, or open a page above.</p>
      )}
    </section>
  );
}
