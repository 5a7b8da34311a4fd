import type { VNode } from 'preact';
import { usePageRun } from '../../lib/client/use-page-run.ts';
import { state } from '../../lib/client/worker.ts';
import { AgentTabSection } from './agent-tab-section.tsx';
import { BlockedHosts } from './blocked-hosts.tsx';
import { ErrandCard } from './errand-card.tsx';
import { PageOutput } from './page-output.tsx';
import './page.css';
import { ReadSection } from './read-section.tsx';

export function PageView(): VNode {
  const run = usePageRun();
  return (
    <div class="scroll padded">
      <div class="reading sections">
        {state.errands.map((errand) => (
          <ErrandCard key={errand.id} errand={errand} />
        ))}
        <AgentTabSection run={run} />
        <BlockedHosts />
        <ReadSection run={run} />
        <PageOutput run={run} />
      </div>
    </div>
  );
}
