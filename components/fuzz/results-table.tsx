import { ArrowDown, ArrowUp } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { formatDuration, formatNumber } from '../../lib/client/format.ts';
import { openExchange } from '../../lib/client/navigation.ts';
import { worker } from '../../lib/client/worker.ts';
import type { FuzzRow, FuzzSort } from '../../lib/core/fuzz/api.ts';
import type { TaskInfo } from '../../lib/core/task.ts';
import { VirtualList } from '../common/virtual-list.tsx';
import { HttpStatus } from '../traffic/http-parts.tsx';

interface Column {
  sort: FuzzSort['column'];
  title: string;
  style?: string;
  draw: (row: FuzzRow) => ComponentChildren;
}

const CELL_CHARS = 300;

const text = (value = ''): VNode => (
  <span class="mono" title={value.slice(0, CELL_CHARS)}>
    {value.slice(0, CELL_CHARS)}
  </span>
);

function columnsFor(total: number): Column[] {
  return [
    {
      sort: 'cluster',
      title: 'Cluster',
      draw: ({ cluster, alike }) => (
        <span class={alike * 10 <= total ? 'rare' : undefined} title={`Cluster ${cluster} has ${alike} of the results`}>
          {cluster} <span class="hint">×{formatNumber(alike)}</span>
        </span>
      ),
    },
    { sort: 'number', title: 'Order', style: 'numeric only-wide', draw: ({ number }) => number },
    { sort: 'payload', title: 'Payload', draw: ({ payload }) => text(payload) },
    { sort: 'status', title: 'Status', style: 'numeric', draw: ({ status }) => <HttpStatus status={status ?? 0} /> },
    { sort: 'size', title: 'Bytes', style: 'numeric', draw: ({ size }) => size !== undefined && formatNumber(size) },
    {
      sort: 'durationMs',
      title: 'Time',
      style: 'numeric only-wide',
      draw: ({ durationMs }) => durationMs !== undefined && formatDuration(durationMs),
    },
    { sort: 'note', title: 'Note', draw: ({ note }) => text(note) },
  ];
}

interface ResultsTableProps {
  task: TaskInfo;
  sort: FuzzSort;
  onSort: (sort: FuzzSort) => void;
}

export function ResultsTable({ task, sort, onSort }: ResultsTableProps): VNode {
  const columns = columnsFor(task.done);
  const Arrow = sort.descending ? ArrowDown : ArrowUp;
  return (
    <div class="column fuzz-table">
      <div class="table-header">
        <div class="fuzz-row" role="group" aria-label="Sort by">
          {columns.map(({ sort: column, title, style = '' }) => (
            <button
              key={column}
              class={`plain ${style}`}
              aria-pressed={column === sort.column}
              onClick={() => onSort({ column, descending: column === sort.column && !sort.descending })}
            >
              {title}
              {column === sort.column && <Arrow />}
            </button>
          ))}
        </div>
      </div>
      <VirtualList
        key={JSON.stringify(sort)}
        label="Results"
        rowHeight={26}
        load={(range) => worker.listFuzzResults(task.id, sort, range)}
        revision={`${task.state} ${task.done}`}
        empty={<p class="hint padded">Results appear here as the responses arrive.</p>}
        onOpen={({ exchangeId }) => exchangeId !== undefined && openExchange(exchangeId)}
      >
        {(row) => (
          <div class="fuzz-row">
            {columns.map(({ title, style = '', draw }) => (
              <div key={title} class={`clip ${style}`}>
                {draw(row)}
              </div>
            ))}
          </div>
        )}
      </VirtualList>
    </div>
  );
}
