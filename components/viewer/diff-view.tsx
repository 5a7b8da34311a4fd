import { ArrowLeft } from 'lucide-preact';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { compareBoth, foldUnchanged, type SideBySide } from '../../lib/client/diff-rows.ts';
import { difference } from '../../lib/client/exact-text.ts';
import { formatCount } from '../../lib/client/format.ts';
import { closeOpened } from '../../lib/client/navigation.ts';
import { useLoad } from '../../lib/client/use-load.ts';
import { worker } from '../../lib/client/worker.ts';
import type { DiffLine, DiffRow } from '../../lib/core/compare/line-diff.ts';
import { Banner, ErrorBanner } from '../common/banner.tsx';
import { IconButton, Switch } from '../common/controls.tsx';
import { Pager } from '../common/pager.tsx';
import { Abridged } from '../common/text.tsx';
import { Citation } from '../traffic/citation.tsx';
import './viewer.css';

const PAGE_ROWS = 300;

interface DiffViewProps {
  left: number;
  right: number;
  /** Who sent each. What two users share then matters as much as what differs, and the responses most of all. */
  sides?: readonly [left: string, right: string];
  /** Shown above the differences. */
  children?: ComponentChildren;
}

export function DiffView({ left, right, sides, children }: DiffViewProps): VNode {
  const { value: parts, error } = useLoad(
    async () => compareBoth(...(await Promise.all([worker.getExchange(left), worker.getExchange(right)]))),
    [],
  );
  const [whole, setWhole] = useState(sides !== undefined);
  return (
    <section class="column" aria-label={`Differences between #${left} and #${right}`}>
      <div class="toolbar">
        <IconButton icon={ArrowLeft} label="Back" onClick={closeOpened} />
        <h2 class="grow clip">Compare</h2>
        <Switch on={whole} onChange={setWhole}>
          Show unchanged lines
        </Switch>
      </div>
      {children}
      <div class="toolbar diff-names">
        {sides?.map((name) => (
          <b class="clip">{name}</b>
        ))}
        <Citation id={left} />
        <Citation id={right} />
      </div>
      <ErrorBanner error={error} />
      <div class="scroll" role="group" aria-label="Differences" tabIndex={0}>
        {parts === undefined && error === undefined && <p class="hint padded">Comparing…</p>}
        {(sides ? parts?.toReversed() : parts)?.map((part) => (
          <Part key={`${part.title} ${whole}`} part={part} whole={whole} />
        ))}
        {parts && (
          <p class="hint padded">Headers are compared in name order and lower case, and JSON after indenting.</p>
        )}
      </div>
    </section>
  );
}

function Part({ part: { title, rows, coarse }, whole }: { part: SideBySide; whole: boolean }): VNode {
  const [offset, setOffset] = useState(0);
  const shown = useMemo(() => (whole ? rows : foldUnchanged(rows)), [rows]);
  const changes = useMemo(() => rows.filter(({ changed }) => changed).length, [rows]);
  return (
    <section aria-label={title}>
      <header class="diff-title row wrap">
        <h3>{title}</h3>
        <span class="grow hint">{changes === 0 ? 'Identical' : formatCount(changes, 'changed line')}</span>
        <Pager offset={offset} limit={PAGE_ROWS} total={shown.length} unit="lines" onMove={setOffset} />
      </header>
      {coarse && <Banner tone="quiet">These differ too much to align, so their lines are paired by position.</Banner>}
      <div key={offset} class="diff mono">
        {(changes > 0 || whole) &&
          shown
            .slice(offset, offset + PAGE_ROWS)
            .map((row) =>
              typeof row === 'number' ? (
                <p class="diff-fold">{formatCount(row, 'unchanged line')}</p>
              ) : (
                <Row {...row} />
              ),
            )}
      </div>
    </section>
  );
}

function Row({ changed, left, right }: DiffRow): VNode {
  const span = changed && left && right ? difference(left.text, right.text) : undefined;
  function side(line: DiffLine | undefined, kind: 'was' | 'now'): VNode {
    const Changed = kind === 'was' ? 'del' : 'ins';
    return (
      <div class={line === undefined ? 'diff-side absent' : changed ? `diff-side ${kind}` : 'diff-side'}>
        <span class="diff-number">
          {line?.number}
          {line && changed ? (kind === 'was' ? '−' : '+') : ' '}
        </span>
        {span ? (
          <div>
            <Abridged text={span.prefix} />
            <Changed>
              <Abridged text={kind === 'was' ? span.removed : span.added} />
            </Changed>
            <Abridged text={span.suffix} />
          </div>
        ) : (
          <div>{line && <Abridged text={line.text} />}</div>
        )}
      </div>
    );
  }
  return (
    <>
      {side(left, 'was')}
      {side(right, 'now')}
    </>
  );
}
