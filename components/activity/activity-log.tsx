import { Download, History } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { exportActivity } from '../../lib/client/actions.ts';
import { formatTimeWithZone, splitUrl } from '../../lib/client/format.ts';
import { openExchange } from '../../lib/client/navigation.ts';
import { prettyJson } from '../../lib/client/pretty-json.ts';
import { useSettled } from '../../lib/client/use-load.ts';
import { ACTORS } from '../../lib/client/words.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { AuditEntry, AuditFilter } from '../../lib/core/audit.ts';
import { SearchBox, StatusWord } from '../common/controls.tsx';
import { Dialog } from '../common/dialog.tsx';
import { Disclosure } from '../common/disclosure.tsx';
import { Empty } from '../common/empty.tsx';
import { drawExact, Facts, LongText } from '../common/text.tsx';
import { VirtualList } from '../common/virtual-list.tsx';
import { ActivityFilters } from './activity-filters.tsx';
import './activity.css';

const DETAIL_CHARS = 300;
const KINDS = { call: 'Tool call', request: 'Request sent', setting: 'Setting changed' };

export function ActivityLog(): VNode {
  const [typed, setTyped] = useState<AuditFilter>({});
  const filter = useSettled(typed);
  const [opened, setOpened] = useState<AuditEntry>();
  const change = (changes: AuditFilter): void => setTyped({ ...typed, ...changes });
  const inUse = Object.values({ ...typed, text: undefined }).filter(Boolean).length;
  return (
    <div class="column">
      <div class="activity-bar list-bar stack">
        <div class="row">
          <SearchBox
            label="Search activity"
            value={typed.text ?? ''}
            onInput={(text) => change({ text: text || undefined })}
          />
          <button
            aria-label="Export JSONL"
            title="Export these entries as JSON Lines"
            onClick={() => exportActivity(typed, 'jsonl')}
          >
            <Download /> JSONL
          </button>
          <button
            aria-label="Export CSV"
            title="Export these entries as CSV"
            onClick={() => exportActivity(typed, 'csv')}
          >
            <Download /> CSV
          </button>
        </div>
        <Disclosure summary={inUse === 0 ? 'Filters' : `Filters (${inUse} in use)`}>
          <ActivityFilters filter={typed} onChange={change} />
        </Disclosure>
      </div>
      <VirtualList
        key={JSON.stringify(filter)}
        label="Entries"
        load={(range) => worker.searchAudit(filter, range)}
        revision={state.auditRevision}
        rowHeight={42}
        newestFirst
        empty={<NoActivity filtered={Object.values(filter).some(Boolean)} />}
        onOpen={setOpened}
      >
        {(entry) => <EntryRow entry={entry} />}
      </VirtualList>
      {opened && <EntryDialog entry={opened} onClose={() => setOpened(undefined)} />}
    </div>
  );
}

function NoActivity({ filtered }: { filtered: boolean }): VNode {
  return (
    <Empty icon={History} title={filtered ? 'Nothing matches' : 'No activity yet'}>
      <p>
        {filtered && 'Widen the search or the filters. '}
        Every tool call, request sent by Sidescope and change of settings is logged here. Your own browsing is under
        Traffic.
      </p>
    </Empty>
  );
}

function EntryRow({ entry }: { entry: AuditEntry }): VNode {
  const [method, url] = entry.kind === 'request' ? entry.detail.split(' ', 2) : [];
  const request = url === undefined ? undefined : splitUrl(url);
  return (
    <>
      <div class="row">
        <span class="grow clip mono">
          <b>{request ? method : entry.tool}</b> {(request?.path ?? entry.detail).slice(0, DETAIL_CHARS)}
        </span>
        <StatusWord status={entry.outcome} />
      </div>
      <div class="row hint">
        <span>{formatTimeWithZone(entry.at)}</span>
        <span class="grow clip">{request?.host ?? KINDS[entry.kind]}</span>
        <span>{ACTORS[entry.actor]}</span>
      </div>
    </>
  );
}

function EntryDialog({ entry, onClose }: { entry: AuditEntry; onClose: () => void }): VNode {
  const { exchangeId, detail, result } = entry;
  return (
    <Dialog title={KINDS[entry.kind]} onClose={onClose}>
      <Facts
        facts={{
          Time: formatTimeWithZone(entry.at),
          UTC: new Date(entry.at).toISOString(),
          Who: ACTORS[entry.actor],
          Tool: entry.tool,
          Approval: entry.approval,
          Outcome: <StatusWord status={entry.outcome} />,
          Session: entry.sessionId,
          Call: entry.callId,
        }}
      />
      <h3>Detail</h3>
      <LongText text={prettyJson(detail) ?? detail} draw={drawExact} />
      {result !== undefined && (
        <>
          <h3>Result</h3>
          <LongText text={result} />
        </>
      )}
      {exchangeId !== undefined && (
        <div class="row end">
          <button
            onClick={() => {
              onClose();
              openExchange(exchangeId);
            }}
          >
            Open exchange #{exchangeId}
          </button>
        </div>
      )}
    </Dialog>
  );
}
