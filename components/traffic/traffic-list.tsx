import { ArrowDownUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { sendToSidescope } from '../../lib/client/actions.ts';
import { formatSize, formatTime, splitUrl } from '../../lib/client/format.ts';
import { openExchange } from '../../lib/client/navigation.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useSettled } from '../../lib/client/use-load.ts';
import { showSettings } from '../../lib/client/windows.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { ExchangeSummary } from '../../lib/core/exchange.ts';
import { ContextMenu } from '../common/context-menu.tsx';
import { SearchBox } from '../common/controls.tsx';
import { Empty } from '../common/empty.tsx';
import { VirtualList } from '../common/virtual-list.tsx';
import { HttpStatus } from './message-view.tsx';
import './traffic.css';

const PATH_CHARS = 300;

export function TrafficList(): VNode {
  const [typed, setTyped] = useState('');
  const query = useSettled(typed.trim());
  const [menu, setMenu] = useState<{ row: ExchangeSummary; x: number; y: number }>();
  return (
    <div class="column">
      <div class="toolbar">
        <SearchBox
          label="Search traffic"
          placeholder="Search, or path:/api status:5xx"
          value={typed}
          onInput={setTyped}
        />
      </div>
      <VirtualList
        key={query}
        label="Exchanges"
        load={(range) => worker.searchTraffic(query, range)}
        revision={state.trafficRevision}
        empty={query === '' ? <NoTraffic /> : <NoMatch />}
        onOpen={({ id }) => openExchange(id)}
        onMenu={(row, x, y) => setMenu({ row, x, y })}
      >
        {(row) => <TrafficRow row={row} />}
      </VirtualList>
      {menu && (
        <ContextMenu
          key={menu}
          x={menu.x}
          y={menu.y}
          items={{
            'Send to Sidescope': () => sendToSidescope(menu.row.id),
            Open: () => openExchange(menu.row.id),
            'Copy URL': () => attempt(navigator.clipboard.writeText(menu.row.url), 'Copied the URL.'),
          }}
          onClose={() => setMenu(undefined)}
        />
      )}
    </div>
  );
}

function TrafficRow({ row }: { row: ExchangeSummary }): VNode {
  const { host, path } = splitUrl(row.url);
  return (
    <>
      <div class="row">
        <span class="grow clip mono">{path.slice(0, PATH_CHARS)}</span>
        <span class="mono">{row.method}</span>
        <HttpStatus status={row.status} />
      </div>
      <div class="row hint">
        <span>#{row.id}</span>
        <span class="grow clip">
          {host} · {row.resourceType} · {formatSize(row.size)}
        </span>
        <span class="when-wide">{formatTime(row.startedAt)}</span>
        <span class={row.source === 'browser' ? undefined : 'source-sent'}>{row.source}</span>
      </div>
    </>
  );
}

function NoTraffic(): VNode {
  const { scope, recording } = state.engagement;
  return (
    <Empty icon={ArrowDownUp} title="No traffic yet">
      {scope.some(({ effect }) => effect === 'include') ? (
        <p>{recording ? 'Browse' : 'Turn recording on and browse'} a site in scope, and its requests appear here.</p>
      ) : (
        <>
          <p>Only sites in scope are recorded. Add the target, then browse it as usual.</p>
          <button onClick={() => showSettings('scope')}>Set the scope</button>
        </>
      )}
    </Empty>
  );
}

function NoMatch(): VNode {
  return (
    <Empty title="Nothing matches">
      <p>
        Try fewer terms. You can use <code>host:</code> <code>path:</code> <code>method:</code> <code>status:</code>{' '}
        <code>type:</code> <code>source:</code> <code>header:</code> and <code>body:</code>, with <code>-</code> to
        negate and <code>OR</code> for either.
      </p>
    </Empty>
  );
}
