import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatDuration, formatSize, formatTime, splitUrl } from '../../lib/client/format.ts';
import type { Annotation, ExchangeSummary } from '../../lib/core/exchange.ts';
import type { SortColumn } from '../../lib/core/workbench-api.ts';
import { HttpStatus } from './http-parts.tsx';

const CELL_CHARS = 300;

export interface Column {
  sort: SortColumn;
  title: string;
  /** A CSS grid track. */
  track: string;
  /** The narrowest table that has room for it. */
  from?: number;
  numeric?: boolean;
  draw: (row: ExchangeSummary) => ComponentChildren;
}

export const COLUMNS: readonly Column[] = [
  { sort: 'id', title: '#', track: '64px', numeric: true, draw: ({ id }) => id },
  { sort: 'method', title: 'Method', track: '72px', draw: ({ method }) => <span class="mono">{method}</span> },
  { sort: 'host', title: 'Host', track: 'minmax(0, 1.2fr)', from: 620, draw: ({ url }) => splitUrl(url).host },
  { sort: 'path', title: 'Path', track: 'minmax(0, 3fr)', draw: (row) => <Path row={row} /> },
  { sort: 'status', title: 'Status', track: '72px', draw: ({ status }) => <HttpStatus status={status} /> },
  { sort: 'mediaType', title: 'Type', track: '88px', from: 800, draw: typeOf },
  { sort: 'size', title: 'Size', track: '68px', from: 700, numeric: true, draw: ({ size }) => formatSize(size) },
  {
    sort: 'durationMs',
    title: 'Time',
    track: '68px',
    from: 900,
    numeric: true,
    draw: (row) => formatDuration(row.durationMs),
  },
  { sort: 'startedAt', title: 'Started', track: '132px', from: 1000, draw: ({ startedAt }) => formatTime(startedAt) },
  { sort: 'source', title: 'Source', track: '104px', draw: (row) => <Source row={row} /> },
  {
    sort: 'comment',
    title: 'Notes',
    track: 'minmax(0, 1.4fr)',
    from: 1100,
    draw: (row) => <Notes {...row.annotation} />,
  },
];

function typeOf({ mediaType, resourceType }: ExchangeSummary): string {
  return mediaType.split('/').at(-1) || resourceType;
}

function Path({ row: { url, annotation = {} } }: { row: ExchangeSummary }): VNode {
  const notes = [annotation.status, ...(annotation.tags ?? []), annotation.comment].filter(Boolean).join(' · ');
  return (
    <>
      {notes !== '' && <span class="noted" role="img" aria-label="Annotated" title={notes.slice(0, CELL_CHARS)} />}
      <span class="mono" title={url.slice(0, CELL_CHARS)}>
        {splitUrl(url).path.slice(0, CELL_CHARS)}
      </span>
    </>
  );
}

function Source({ row: { source, identity } }: { row: ExchangeSummary }): VNode {
  const text = identity === undefined ? source : `${source} as ${identity}`;
  return (
    <span class={source === 'agent' || source === 'tester' ? 'source source-sent' : 'source hint'} title={text}>
      {text}
    </span>
  );
}

export function Notes({ status, tags = [], comment }: Annotation): VNode {
  return (
    <>
      {status && <b class="tag">{status}</b>}
      {tags.map((tag) => (
        <span class="tag">{tag}</span>
      ))}
      {comment}
    </>
  );
}

/** Drawn once for each row, and not again on every frame of a scroll. */
export function Cells({ row, columns }: { row: ExchangeSummary; columns: readonly Column[] | undefined }): VNode {
  return useMemo(
    () => (
      <>
        {columns?.map(({ title, numeric, draw }) => (
          <div key={title} role="gridcell" class={numeric ? 'clip numeric' : 'clip'}>
            {draw(row)}
          </div>
        )) ?? <StackedCell row={row} />}
      </>
    ),
    [row, columns],
  );
}

/** Two lines, with the path first, for a table too narrow for columns. */
function StackedCell({ row }: { row: ExchangeSummary }): VNode {
  return (
    <div role="gridcell">
      <div class="row">
        <span class="grow clip">
          <Path row={row} />
        </span>
        <span class="mono">{row.method.slice(0, 10)}</span>
        <HttpStatus status={row.status} />
      </div>
      <div class="row hint">
        <span>#{row.id}</span>
        <span class="grow clip">
          {splitUrl(row.url).host} · {typeOf(row)} · {formatSize(row.size)}
        </span>
        <Source row={row} />
      </div>
    </div>
  );
}
