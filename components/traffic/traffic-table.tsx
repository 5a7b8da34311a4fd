import type { VNode } from 'preact';
import { useId, useMemo, useRef, useState } from 'preact/hooks';
import { opened, openExchange } from '../../lib/client/navigation.ts';
import { choiceFor, RowSelection } from '../../lib/client/row-selection.ts';
import { isMoveKey, moveSelection } from '../../lib/client/row-window.ts';
import { attempt } from '../../lib/client/toast.ts';
import { useSize } from '../../lib/client/use-size.ts';
import { useVirtualRows } from '../../lib/client/use-virtual-rows.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { Listing } from '../../lib/core/workbench-api.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { ContextMenu } from '../common/context-menu.tsx';
import { Cells, COLUMNS } from './columns.tsx';
import { useExchangeMenu } from './exchange-menu.tsx';
import { NEWEST_FIRST, SortMenu, TableFooter, TableHeader } from './table-frame.tsx';
import './traffic.css';

const COLUMNS_FROM = 520;

export function TrafficTable({ query, node, empty }: Omit<Listing, 'sort'> & { empty: VNode }): VNode {
  const id = useId();
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const stacked = width < COLUMNS_FROM;
  const columns = useMemo(() => COLUMNS.filter(({ from = 0 }) => from <= width), [width]);
  const [sort, setSort] = useState(NEWEST_FIRST);
  const listing = { query, node, sort };
  const subject = JSON.stringify(listing);
  const rows = useVirtualRows({
    load: (range) => worker.listTraffic(listing, range),
    subject,
    revision: state.trafficRevision,
    rowHeight: stacked ? 42 : 26,
    headerHeight: stacked ? 0 : 27,
    newestFirst: sort.descending && (sort.column === 'id' || sort.column === 'startedAt'),
  });
  const selection = useMemo(() => new RowSelection(worker, listing), [subject]);
  const [selected, cursor] = [selection.ids.value, selection.cursor.value];
  const [menu, setMenu] = useState<{ x: number; y: number }>();
  const [itemsFor, dialog] = useExchangeMenu();

  async function move(event: KeyboardEvent): Promise<void> {
    const choice = choiceFor(event);
    const step = (index: number): number => moveSelection(event.key, index, rows.total ?? 0, rows.pageRows) ?? 0;
    const reached = await selection.move(step, choice);
    if (reached === undefined) return;
    rows.reveal(reached.index);
    if (choice === 'only' && opened.value !== undefined) openExchange(reached.id);
  }

  function keyAction(event: KeyboardEvent): Promise<unknown> | undefined {
    const { key, ctrlKey, metaKey, altKey } = event;
    const withCursor = (act: (id: number) => unknown): Promise<unknown> =>
      selection.settled().then((at) => at !== undefined && act(at));
    if (altKey) return undefined;
    if (key === 'a' && (ctrlKey || metaKey)) return selection.selectAll();
    if (key === 'Enter') return withCursor(openExchange);
    if (key === ' ') return withCursor((at) => selection.choose(at, 'toggle'));
    if (key === 'Escape' && selected.size > 1) return withCursor((at) => selection.choose(at, 'only'));
    return isMoveKey(event) ? move(event) : undefined;
  }

  function click(event: MouseEvent, exchangeId: number): void {
    const choice = choiceFor(event);
    attempt(selection.choose(exchangeId, choice));
    if (choice === 'only') openExchange(exchangeId);
  }

  /** From the keyboard, the event reaches the table and not a row. */
  function openMenu(event: MouseEvent, exchangeId: number | undefined): void {
    if (exchangeId === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    const chosen = selected.has(exchangeId) ? selection.settled() : selection.choose(exchangeId, 'only');
    attempt(chosen.then(() => setMenu({ x: event.clientX, y: event.clientY })));
  }

  return (
    <div ref={frame} class="virtual">
      <ErrorBanner error={rows.error} />
      {rows.total === 0 && empty}
      <div
        ref={rows.scroller}
        class={`virtual-scroller traffic ${stacked ? '' : 'in-columns'}`}
        role="grid"
        hidden={!rows.total}
        aria-label="Exchanges"
        aria-multiselectable
        aria-rowcount={(rows.total ?? 0) + (stacked ? 0 : 1)}
        aria-busy={rows.stale}
        aria-activedescendant={rows.drawn.some(({ row }) => row && row.id === cursor) ? `${id}-${cursor}` : undefined}
        tabIndex={0}
        onScroll={rows.onScroll}
        onContextMenu={(event) => openMenu(event, cursor)}
        onKeyDown={(event) => {
          const action = event.target instanceof HTMLButtonElement ? undefined : keyAction(event);
          if (action === undefined) return;
          event.preventDefault();
          attempt(action);
        }}
        style={{ '--tracks': columns.map(({ track }) => track).join(' ') }}
      >
        {!stacked && <TableHeader columns={columns} sort={sort} onSort={setSort} />}
        <div class="virtual-rows" role="rowgroup" style={{ height: rows.height }}>
          {rows.drawn.map(
            ({ index, row, style }) =>
              row && (
                <div
                  key={row.id}
                  id={`${id}-${row.id}`}
                  class={row.id === cursor ? 'virtual-row cursor' : 'virtual-row'}
                  role="row"
                  aria-rowindex={index + (stacked ? 1 : 2)}
                  aria-selected={selected.has(row.id)}
                  style={style}
                  onClick={(event) => click(event, row.id)}
                  onContextMenu={(event) => openMenu(event, row.id)}
                >
                  <Cells row={row} columns={stacked ? undefined : columns} />
                </div>
              ),
          )}
        </div>
      </div>
      {rows.total !== 0 && rows.error === undefined && (
        <TableFooter total={rows.stale ? undefined : rows.total} selection={selection} itemsFor={itemsFor}>
          {stacked && <SortMenu sort={sort} onSort={setSort} />}
        </TableFooter>
      )}
      {menu && <ContextMenu key={menu} {...menu} items={itemsFor([...selected])} onClose={() => setMenu(undefined)} />}
      {dialog}
    </div>
  );
}
