import type { ComponentChildren, VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { formatNumber } from '../../lib/client/format.ts';
import { moveSelection } from '../../lib/client/row-window.ts';
import { type RowSource, useVirtualRows } from '../../lib/client/use-virtual-rows.ts';
import { ErrorBanner } from './banner.tsx';

interface VirtualListProps<Row> extends Omit<RowSource<Row>, 'subject'> {
  label: string;
  empty: VNode;
  /** For a list whose rows can also be opened from elsewhere. */
  isOpen?: (row: Row) => boolean;
  onOpen: (row: Row, index: number) => void;
  children: (row: Row) => ComponentChildren;
}

/** A list with one selected row. Give it a new `key` when `load` would select other rows. */
export function VirtualList<Row>({ label, empty, isOpen, onOpen, children, ...source }: VirtualListProps<Row>): VNode {
  const id = useId();
  const rows = useVirtualRows(source);
  const total = rows.total ?? 0;
  // Counted from the oldest row, so that it stays on its row as new ones arrive.
  const [selectedAge, setSelectedAge] = useState<number>();
  const flip = (place: number): number => (source.newestFirst ? total - 1 - place : place);
  const selected = selectedAge === undefined ? -1 : flip(selectedAge);

  function open(index: number): void {
    const row = rows.rowAt(index);
    if (row === undefined) return;
    setSelectedAge(flip(index));
    onOpen(row, index);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const next = moveSelection(event.key, selected, total, rows.pageRows);
    if (next === undefined && event.key !== 'Enter') return;
    event.preventDefault();
    if (next === undefined) return open(selected);
    setSelectedAge(flip(next));
    rows.reveal(next);
  }

  return (
    <div class="virtual">
      <ErrorBanner error={rows.error} />
      {rows.total === 0 && empty}
      <div
        ref={rows.scroller}
        class="virtual-scroller"
        role="listbox"
        tabIndex={0}
        hidden={total === 0}
        aria-label={label}
        aria-activedescendant={rows.drawn.some(({ index }) => index === selected) ? `${id}-${selected}` : undefined}
        onScroll={rows.onScroll}
        onKeyDown={onKeyDown}
      >
        <div class="virtual-rows" style={{ height: rows.height }}>
          {rows.drawn.map(({ index, row, style }) => (
            <div
              key={flip(index)}
              id={`${id}-${index}`}
              class={index === selected ? 'virtual-row cursor' : 'virtual-row'}
              role="option"
              aria-selected={isOpen ? row !== undefined && isOpen(row) : index === selected}
              aria-posinset={index + 1}
              aria-setsize={total}
              style={style}
              onClick={() => open(index)}
            >
              {row === undefined ? <span class="hint">Loading…</span> : children(row)}
            </div>
          ))}
        </div>
      </div>
      {rows.error === undefined && rows.total !== 0 && (
        <footer class="hint">{rows.total === undefined ? 'Searching…' : `${label}: ${formatNumber(total)}`}</footer>
      )}
    </div>
  );
}
