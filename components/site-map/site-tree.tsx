import { ChevronDown, ChevronRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { formatCount, formatNumber } from '../../lib/client/format.ts';
import { isMoveKey, moveSelection } from '../../lib/client/row-window.ts';
import { LEVEL_ROWS, type TreeLine, treeLines, type Unfolded } from '../../lib/client/site-tree.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { pageOf, useVirtualRows } from '../../lib/client/use-virtual-rows.ts';
import { state, worker } from '../../lib/client/worker.ts';
import type { SiteNode } from '../../lib/core/workbench-api.ts';
import { ErrorBanner } from '../common/banner.tsx';
import { HttpStatus } from '../traffic/http-parts.tsx';
import { NoMatch, NoTraffic } from '../traffic/traffic-view.tsx';

const LABEL_CHARS = 200;
const SHOWN_STATUSES = 3;

export function SiteTree({ query, onOpen }: { query: string; onOpen: (node: SiteNode) => void }): VNode {
  const id = useId();
  const [unfolded, setUnfolded] = useState<Unfolded>(new Map());
  const { value: loaded, error } = useLoad(
    () => treeLines((...args) => worker.siteMapLevel(...args), query, unfolded),
    [query, unfolded, state.trafficRevision, state.siteMapRevision],
  );
  const lines = loaded ?? [];
  const rows = useVirtualRows({
    load: (range) => pageOf(lines, range),
    subject: query,
    revision: loaded,
    rowHeight: 26,
  });
  const [cursorKey, setCursorKey] = useState<string>();
  const cursor = lines.findIndex(({ key }) => key === cursorKey);

  const unfold = (key: string, count: number): void => setUnfolded(new Map(unfolded).set(key, count));

  function moveTo(index: number): void {
    if (lines[index] === undefined) return;
    setCursorKey(lines[index].key);
    rows.reveal(index);
  }

  function activate(line: TreeLine): void {
    setCursorKey(line.key);
    if (line.node === undefined) return unfold(line.parent, (unfolded.get(line.parent) ?? LEVEL_ROWS) * 2);
    onOpen(line.node);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const line = lines[cursor];
    const isOpen = line?.node !== undefined && line.open;
    if (isMoveKey(event)) moveTo(moveSelection(event.key, cursor, lines.length, rows.pageRows) ?? 0);
    else if (line === undefined) return;
    else if (event.key === 'Enter') activate(line);
    else if (event.key === 'ArrowRight' && isOpen) moveTo(cursor + 1);
    else if (event.key === 'ArrowRight') unfold(line.key, LEVEL_ROWS);
    else if (event.key === 'ArrowLeft' && isOpen) unfold(line.key, 0);
    else if (event.key === 'ArrowLeft') moveTo(lines.findIndex(({ key }) => key === line.parent));
    else return;
    event.preventDefault();
  }

  return (
    <div class="virtual">
      <ErrorBanner error={error} />
      {loaded?.length === 0 && (query === '' ? <NoTraffic /> : <NoMatch />)}
      <div
        ref={rows.scroller}
        class="virtual-scroller"
        role="tree"
        tabIndex={0}
        hidden={lines.length === 0}
        aria-label="Site map"
        aria-activedescendant={rows.drawn.some(({ index }) => index === cursor) ? `${id}-${cursor}` : undefined}
        onScroll={rows.onScroll}
        onKeyDown={onKeyDown}
      >
        <div class="virtual-rows" style={{ height: rows.height }}>
          {rows.drawn.map(({ index, style }) => {
            const line = lines[index];
            if (line === undefined) return undefined;
            const open = line.node === undefined || line.node.kind === 'route' ? undefined : line.open;
            const fold = (event: MouseEvent): void => {
              event.stopPropagation();
              setCursorKey(line.key);
              unfold(line.key, open ? 0 : LEVEL_ROWS);
            };
            return (
              <div
                key={line.key}
                id={`${id}-${index}`}
                class={index === cursor ? 'virtual-row tree-row cursor' : 'virtual-row tree-row'}
                role="treeitem"
                aria-level={line.depth + 1}
                aria-expanded={open}
                aria-selected={index === cursor}
                style={{ ...style, '--depth': line.depth }}
                onClick={() => activate(line)}
              >
                {open !== undefined && (
                  <span class="twisty" onClick={fold}>
                    {open ? <ChevronDown /> : <ChevronRight />}
                  </span>
                )}
                {line.node ? (
                  <NodeLine node={line.node} />
                ) : (
                  <span class="link">Show more ({formatNumber(line.more)} left)</span>
                )}
              </div>
            );
          })}
        </div>
      </div>
      {loaded === undefined && error === undefined && <footer class="hint">Mapping the site…</footer>}
      {lines.length > 0 && <footer class="hint">Tested: you or the agent sent it a request from Sidescope.</footer>}
    </div>
  );
}

function NodeLine({ node: { label, route, exchanges, routes, tested } }: { node: SiteNode }): VNode {
  const [word, tone] = exchanges === 0 ? ['unvisited', 'warn'] : tested > 0 ? ['tested', 'good'] : ['seen', 'quiet'];
  return (
    <>
      {route && <b class="mono method clip">{route.method}</b>}
      <span class="grow clip mono" title={(route?.url ?? label).slice(0, LABEL_CHARS)}>
        {label.slice(0, LABEL_CHARS)}
      </span>
      {route?.statuses.slice(0, SHOWN_STATUSES).map((status) => (
        <HttpStatus status={status} />
      ))}
      <span class={`status coverage ${tone}`}>
        {route || exchanges === 0 ? word : `${formatNumber(tested)}/${formatNumber(routes)} tested`}
      </span>
      <span class="hint tally" title={formatCount(exchanges, 'exchange')}>
        {exchanges > 0 && formatNumber(exchanges)}
      </span>
    </>
  );
}
