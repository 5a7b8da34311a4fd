import { ArrowLeft, SquarePen } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { openBlankTab, openInEditor } from '../../lib/client/editor-tabs.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useCheckedQuery } from '../../lib/client/use-query.ts';
import type { SiteNode } from '../../lib/core/workbench-api.ts';
import { IconButton } from '../common/controls.tsx';
import { Empty } from '../common/empty.tsx';
import { Split } from '../common/split.tsx';
import { Abridged } from '../common/text.tsx';
import { QueryBar } from '../traffic/query-bar.tsx';
import { TrafficTable } from '../traffic/traffic-table.tsx';
import { NoMatch } from '../traffic/traffic-view.tsx';
import './site-map.css';
import { SiteTree } from './site-tree.tsx';

export function SiteMap(): VNode {
  const [typed, setTyped] = useState('');
  const { query, fault } = useCheckedQuery(typed);
  const [node, setNode] = useState<SiteNode>();
  const close = (): void => setNode(undefined);
  return (
    <Split
      first="slim"
      second={node && <NodeView key={node.key} node={node} query={query} onClose={close} />}
      onClose={close}
    >
      <div class="toolbar query-toolbar">
        <QueryBar label="Filter the site map" value={typed} fault={fault} onInput={setTyped} />
      </div>
      <SiteTree query={query} onOpen={setNode} />
    </Split>
  );
}

function NodeView({ node, query, onClose }: { node: SiteNode; query: string; onClose: () => void }): VNode {
  const { route } = node;
  const edit = ({ sampleId, method, url }: NonNullable<SiteNode['route']>): void =>
    attempt(sampleId === undefined ? openBlankTab({ method, url }) : openInEditor({ exchangeId: sampleId }));
  const unvisited = (
    <Empty title="Not visited yet">
      <p>It is known from an API definition or from the agent. Browse to it, or send it from the editor.</p>
      {route && <button onClick={() => edit(route)}>Write a request</button>}
    </Empty>
  );
  return (
    <section class="column" aria-label="Chosen part of the site">
      <div class="toolbar">
        <IconButton icon={ArrowLeft} label="Back to the site map" onClick={onClose} />
        <h2 class="grow mono">
          <Abridged text={route ? `${route.method} ${route.url}` : node.label} />
        </h2>
        {route && <IconButton icon={SquarePen} label="Open in the editor" onClick={() => edit(route)} />}
      </div>
      {route?.summary && (
        <p class="toolbar hint">
          <span>
            <Abridged text={route.summary} />
          </span>
        </p>
      )}
      <TrafficTable query={query} node={node.key} empty={query === '' ? unvisited : <NoMatch />} />
    </section>
  );
}
