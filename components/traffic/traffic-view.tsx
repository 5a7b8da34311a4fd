import { ArrowDownUp, Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { showTab, trafficQuery } from '../../lib/client/navigation.ts';
import { useCheckedQuery } from '../../lib/client/use-query.ts';
import { showSettings } from '../../lib/client/windows.ts';
import { state } from '../../lib/client/worker.ts';
import { IconButton } from '../common/controls.tsx';
import { Empty } from '../common/empty.tsx';
import { QueryBar } from './query-bar.tsx';
import { TrafficTable } from './traffic-table.tsx';

export function TrafficView(): VNode {
  const { query, fault } = useCheckedQuery(trafficQuery.value);
  return (
    <div class="column">
      <div class="toolbar query-toolbar">
        <QueryBar
          label="Search traffic"
          value={trafficQuery.value}
          fault={fault}
          onInput={(text) => (trafficQuery.value = text)}
        />
        <IconButton icon={Download} label="Export or erase these exchanges" onClick={() => showTab('Files')} />
      </div>
      <TrafficTable query={query} empty={query === '' ? <NoTraffic /> : <NoMatch />} />
    </div>
  );
}

export function NoTraffic(): VNode {
  const { scope, recording } = state.engagement;
  return (
    <Empty icon={ArrowDownUp} title="No traffic yet">
      {scope.some(({ effect }) => effect === 'include') ? (
        <p>{recording ? 'Browse' : 'Turn recording on and browse'} a site in scope, and its requests appear here.</p>
      ) : (
        <>
          <p>Only sites in scope are recorded. Add the target, then browse it as usual.</p>
          <button class="primary" onClick={() => showSettings('scope')}>
            Set the scope
          </button>
        </>
      )}
      <button onClick={() => showTab('Files')}>Import a file</button>
    </Empty>
  );
}

export function NoMatch(): VNode {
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
