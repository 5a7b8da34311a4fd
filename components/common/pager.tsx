import { ChevronLeft, ChevronRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatNumber } from '../../lib/client/format.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import type { Page, Range } from '../../lib/core/worker-api.ts';
import { ErrorBanner } from './banner.tsx';
import { IconButton } from './controls.tsx';

const PAGE_ROWS = 50;

interface PagerProps extends Range {
  total: number;
  /** What is counted, in the plural. */
  unit: string;
  onMove: (offset: number) => void;
}

export function Pager({ offset, limit, total, unit, onMove }: PagerProps): VNode | null {
  if (total <= limit) return null;
  const end = Math.min(total, offset + limit);
  return (
    <div class="row end hint">
      {formatNumber(offset + 1)}–{formatNumber(end)} of {formatNumber(total)} {unit}
      <IconButton
        icon={ChevronLeft}
        label={`Previous ${unit}`}
        disabled={offset === 0}
        onClick={() => onMove(offset - limit)}
      />
      <IconButton icon={ChevronRight} label={`Next ${unit}`} disabled={end === total} onClick={() => onMove(end)} />
    </div>
  );
}

interface PagedListProps<Row> {
  unit: string;
  load: (range: Range) => Promise<Page<Row>>;
  revision: unknown;
  empty: VNode;
  /** Draws one `li`. */
  children: (row: Row) => VNode;
}

/** For rows that hold controls or vary in height, which `VirtualList` cannot take. */
export function PagedList<Row>({ unit, load, revision, empty, children }: PagedListProps<Row>): VNode {
  const [offset, setOffset] = useState(0);
  const { value: page, error } = useLoad(() => load({ offset, limit: PAGE_ROWS }), [offset, revision]);
  return (
    <>
      <ErrorBanner error={error} />
      {page?.total === 0 && empty}
      {page !== undefined && page.total > 0 && (
        <>
          <Pager offset={offset} limit={PAGE_ROWS} total={page.total} unit={unit} onMove={setOffset} />
          <ul class="items" aria-label={unit}>
            {page.rows.map(children)}
          </ul>
        </>
      )}
    </>
  );
}
