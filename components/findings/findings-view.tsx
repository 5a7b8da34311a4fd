import { FileText, Flag, Plus, ScanSearch } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { filterFindings, type StatusFilter } from '../../lib/client/finding-form.ts';
import { editsOf } from '../../lib/client/findings.ts';
import { formatCount } from '../../lib/client/format.ts';
import { closeFinding, openedFinding, openFinding } from '../../lib/client/navigation.ts';
import { useFindingRows } from '../../lib/client/use-finding-rows.ts';
import { runTool, useToolRun } from '../../lib/client/use-tool.ts';
import { pageOf } from '../../lib/client/use-virtual-rows.ts';
import type { FindingRow } from '../../lib/core/findings/findings-api.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { SearchBox, Select } from '../common/controls.tsx';
import { Empty } from '../common/empty.tsx';
import { Split } from '../common/split.tsx';
import { VirtualList } from '../common/virtual-list.tsx';
import { ToolOutcome } from '../tasks/tool-outcome.tsx';
import { FindingDetail } from './finding-detail.tsx';
import { FindingEditor } from './finding-editor.tsx';
import { FindingWord, SeverityLabel } from './labels.tsx';
import { ReportDialog } from './report-dialog.tsx';

const STATUS_FILTERS = [
  ['open', 'Open'],
  ['draft', 'Drafts'],
  ['confirmed', 'Confirmed'],
  ['false positive', 'False positives'],
] as const;

/** The rest of the result lists the findings, as this view does. */
const scanStored = async (): Promise<string> => (await runTool('scan_passive', {})).replace(/\n(?:F\d|\[).*/g, '');

export function FindingsView(): VNode {
  const key = openedFinding.value;
  const second =
    key === 'new' ? <FindingEditor key={key} /> : key === undefined ? undefined : <FindingDetail key={key} id={key} />;
  return (
    <Split second={second} first="slim" onClose={closeFinding}>
      <FindingList />
    </Split>
  );
}

function FindingList(): VNode {
  const { value: all, error } = useFindingRows();
  const [text, setText] = useState('');
  const [status, setStatus] = useState<StatusFilter>('open');
  const [reporting, setReporting] = useState(false);
  const rows = useMemo(() => all && filterFindings(all, status, text), [all, status, text]);
  const scan = useToolRun();
  return (
    <>
      <div class="findings-bar list-bar stack">
        <div class="row tight wrap">
          <div class="findings-search row tight">
            <SearchBox label="Search findings" value={text} onInput={setText} />
            <Select label="Status" value={status} options={STATUS_FILTERS} onChange={setStatus} />
          </div>
          <button aria-disabled={scan.busy} title="Sends nothing" onClick={() => scan.start(scanStored)}>
            <ScanSearch /> Scan stored traffic
          </button>
          <button onClick={() => setReporting(true)}>
            <FileText /> Report…
          </button>
          <button aria-label="New finding" onClick={() => openFinding('new')}>
            <Plus /> New
          </button>
        </div>
        <ToolOutcome run={scan} waiting="Checking the stored traffic…" />
        {openedFinding.value !== 'new' && editsOf('new') && (
          <Banner tone="warn" action={<button onClick={() => openFinding('new')}>Continue</button>}>
            A new finding is not saved yet.
          </Banner>
        )}
        <ErrorBanner error={error} />
      </div>
      {rows && (
        <VirtualList
          key={`${status} ${text}`}
          label="Findings"
          load={(range) => pageOf(rows, range)}
          revision={rows}
          rowHeight={46}
          empty={<NoFindings filtered={all?.length !== 0} />}
          isOpen={({ id }) => id === openedFinding.value}
          onOpen={({ id }) => openFinding(id)}
        >
          {(row) => <Row {...row} />}
        </VirtualList>
      )}
      {reporting && <ReportDialog findings={all ?? []} onClose={() => setReporting(false)} />}
    </>
  );
}

function Row({ id, title, severity, status, host, instances, retest }: FindingRow): VNode {
  return (
    <>
      <div class="row">
        <SeverityLabel severity={severity} />
        <span class="grow clip" title={title}>
          {title}
        </span>
      </div>
      <div class="row hint">
        <span class="finding-id">F{id}</span>
        <span class="grow clip">
          {host}
          {instances > 1 && ` · ${formatCount(instances, 'place')}`}
        </span>
        {editsOf(id) && <span class="status warn">Not saved</span>}
        {retest && <FindingWord word={retest} />}
        <FindingWord word={status} />
      </div>
    </>
  );
}

function NoFindings({ filtered }: { filtered: boolean }): VNode {
  return filtered ? (
    <Empty title="Nothing matches">
      <p>Try fewer words, or another status.</p>
    </Empty>
  ) : (
    <Empty icon={Flag} title="No findings yet">
      <p>
        Passive checks draft findings as you browse the target, and so does the agent. For imported traffic, choose Scan
        stored traffic. To write your own, right-click its evidence in Traffic and choose New finding.
      </p>
    </Empty>
  );
}
