import { ArrowDown, ArrowDownWideNarrow, ArrowUp, Ellipsis, X } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { sendToSidescope } from '../../lib/client/exchange-actions.ts';
import { formatCount, formatNumber } from '../../lib/client/format.ts';
import { compareExchanges } from '../../lib/client/navigation.ts';
import type { RowSelection } from '../../lib/client/row-selection.ts';
import { state } from '../../lib/client/worker.ts';
import type { Listing } from '../../lib/core/workbench-api.ts';
import { MenuButton, type MenuItems } from '../common/context-menu.tsx';
import { IconButton } from '../common/controls.tsx';
import { type Column, COLUMNS } from './columns.tsx';

type Sort = NonNullable<Listing['sort']>;

export const NEWEST_FIRST: Sort = { column: 'id', descending: true };

interface SortProps {
  sort: Sort;
  onSort: (sort: Sort) => void;
}

/** Numbers start from the largest and text from A. Choosing a column again turns it round. */
function sortBy(column: Column, sort: Sort): Sort {
  return { column: column.sort, descending: column.sort === sort.column ? !sort.descending : column.numeric === true };
}

export function TableHeader({ columns, sort, onSort }: SortProps & { columns: readonly Column[] }): VNode {
  const [Arrow, direction] = sort.descending ? [ArrowDown, 'descending' as const] : [ArrowUp, 'ascending' as const];
  return (
    <div class="table-header" role="row" aria-rowindex={1}>
      {columns.map((column) => (
        <div key={column.title} role="columnheader" aria-sort={column.sort === sort.column ? direction : undefined}>
          <button class={column.numeric ? 'plain numeric' : 'plain'} onClick={() => onSort(sortBy(column, sort))}>
            {column.title}
            {column.sort === sort.column && <Arrow />}
          </button>
        </div>
      ))}
    </div>
  );
}

export function SortMenu({ sort, onSort }: SortProps): VNode {
  const items = COLUMNS.map((column) => {
    const arrow = column.sort !== sort.column ? '' : sort.descending ? ' ↓' : ' ↑';
    return [`Sort by ${column.title.toLowerCase()}${arrow}`, () => onSort(sortBy(column, sort))];
  });
  return <MenuButton icon={ArrowDownWideNarrow} label="Sort" items={() => Object.fromEntries(items)} />;
}

interface FooterProps {
  total: number | undefined;
  selection: RowSelection;
  itemsFor: (ids: readonly number[]) => MenuItems;
  children: ComponentChildren;
}

export function TableFooter({ total, selection, itemsFor, children }: FooterProps): VNode {
  const ids = selection.ids.value;
  const all = formatCount(state.exchangeCount, 'exchange');
  const count =
    total === undefined
      ? 'Searching…'
      : total < state.exchangeCount
        ? `${formatNumber(total)} of ${all}`
        : formatCount(total, 'exchange');
  return (
    <footer class="table-footer row tight">
      <span class="grow clip hint" role="status">
        {ids.size > 1 ? `${formatNumber(ids.size)} selected` : count}
      </span>
      {ids.size === 2 && <button onClick={() => compareExchanges([...ids])}>Compare</button>}
      {ids.size > 1 && <button onClick={() => sendToSidescope([...ids])}>Send to Sidescope</button>}
      {ids.size > 0 && <MenuButton icon={Ellipsis} label="Act on the selection" items={() => itemsFor([...ids])} />}
      {ids.size > 1 ? <IconButton icon={X} label="Clear the selection" onClick={() => selection.clear()} /> : children}
    </footer>
  );
}
