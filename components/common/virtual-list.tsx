import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatNumber } from '../../lib/client/format.ts';
import { moveSelection, rowWindow } from '../../lib/client/row-window.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import type { Page, Range } from '../../lib/core/worker-api.ts';
import { ErrorBanner } from './banner.tsx';

const ROW_HEIGHT = 42;

interface VirtualListProps<Row> {
  label: string;
  /** Newest first. Give the list a new `key` when this would select other rows. */
  load: (range: Range) => Promise<Page<Row>>;
  revision: number;
  empty: VNode;
  onOpen: (row: Row) => void;
  onMenu?: (row: Row, x: number, y: number) => void;
  children: (row: Row) => ComponentChildren;
}

/** Draws and loads only the rows near the viewport. */
export function VirtualList<Row>(props: VirtualListProps<Row>): VNode {
  const { label, load, revision, empty, onOpen, onMenu, children } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [viewport, setViewport] = useState(0);
  const [total, setTotal] = useState(0);
  // Counted from the oldest row, so that it stays on its row as new ones arrive.
  const [selectedAge, setSelectedAge] = useState<number>();
  const selected = selectedAge === undefined ? -1 : total - selectedAge;

  const { height, scale, first, end, range } = rowWindow(total, ROW_HEIGHT, scrollTop, viewport);
  const { value: page, error } = useLoad(
    async () => ({ ...(await load(range)), offset: range.offset }),
    [range.offset, range.limit, revision],
  );
  const rowAt = (index: number): Row | undefined => page?.rows[index + page.total - total - page.offset];

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setViewport(scroller.current?.clientHeight ?? 0));
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  // New rows arrive at the top. The list follows them only while it is already there.
  const pendingShift = useRef(0);
  useLayoutEffect(() => {
    if (page === undefined) return;
    pendingShift.current = scrollTop > 0 ? ((page.total - total) * ROW_HEIGHT) / scale : 0;
    setTotal(page.total);
  }, [page?.total]);
  useLayoutEffect(() => {
    if (scroller.current === null || pendingShift.current === 0) return;
    scroller.current.scrollTop += pendingShift.current;
    setScrollTop(scroller.current.scrollTop);
  }, [total]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const row = rowAt(selected);
    if (event.key === 'Enter' && row !== undefined) {
      event.preventDefault();
      onOpen(row);
    }
    const next = moveSelection(event.key, selected, total, Math.floor(viewport / ROW_HEIGHT));
    if (next === undefined || scroller.current === null) return;
    event.preventDefault();
    setSelectedAge(total - next);
    const [highest, lowest] = [next * ROW_HEIGHT, (next + 1) * ROW_HEIGHT - viewport];
    scroller.current.scrollTop = Math.max(lowest / scale, Math.min(highest / scale, scroller.current.scrollTop));
  }

  function openMenu(event: MouseEvent, index: number): void {
    const row = rowAt(index);
    if (onMenu === undefined || row === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    setSelectedAge(total - index);
    onMenu(row, event.clientX, event.clientY);
  }

  const rows = Array.from({ length: Math.max(0, end - first) }, (_, place) => {
    const index = first + place;
    const row = rowAt(index);
    return (
      <div
        key={total - index}
        id={`${id}-${index}`}
        class="virtual-row"
        role="option"
        aria-selected={index === selected}
        aria-posinset={index + 1}
        aria-setsize={total}
        style={{ height: `${ROW_HEIGHT}px`, top: `${index * ROW_HEIGHT - scrollTop * (scale - 1)}px` }}
        onClick={() => {
          setSelectedAge(total - index);
          if (row !== undefined) onOpen(row);
        }}
        onContextMenu={(event) => openMenu(event, index)}
      >
        {row === undefined ? <span class="hint">Loading…</span> : children(row)}
      </div>
    );
  });

  return (
    <div class="virtual">
      <ErrorBanner error={error} />
      {page?.total === 0 && empty}
      <div
        ref={scroller}
        class="virtual-scroller"
        role="listbox"
        tabIndex={0}
        hidden={total === 0}
        aria-label={label}
        aria-activedescendant={selected >= first && selected < end ? `${id}-${selected}` : undefined}
        onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
        onKeyDown={onKeyDown}
        onContextMenu={(event) => openMenu(event, selected)}
      >
        <div class="virtual-rows" style={{ height: `${height}px` }}>
          {rows}
        </div>
      </div>
      {error === undefined && page?.total !== 0 && (
        <footer class="hint">{page === undefined ? 'Searching…' : `${label}: ${formatNumber(total)}`}</footer>
      )}
    </div>
  );
}
