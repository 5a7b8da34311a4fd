import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { cellVerdict } from '../../lib/client/access.ts';
import { splitUrl } from '../../lib/client/format.ts';
import { opened } from '../../lib/client/navigation.ts';
import type { MatrixCell, StoredMatrix } from '../../lib/core/identities/stored.ts';
import { Pager } from '../common/pager.tsx';

const PAGE_ROWS = 100;
const CELL_CHARS = 300;
const ARROWS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  k: [-1, 0],
  j: [1, 0],
};

type Row = StoredMatrix['rows'][number];

/** A request that was not sent opens onto the recorded one. */
function open({ sampleId, owner }: Row, identity: string, cell: MatrixCell): void {
  const { baselineId, exchangeId, findingId, reason } = cell;
  const verdict = `${cellVerdict(cell).word} for ${identity}: ${reason.replace(/\.?$/, '.')}${findingId === undefined ? '' : ` See F${findingId}.`}`;
  opened.value =
    baselineId === undefined || exchangeId === undefined
      ? { id: exchangeId ?? sampleId, caption: verdict }
      : {
          id: baselineId,
          against: exchangeId,
          caption: verdict,
          sides: [identity === owner ? 'Recorded' : owner, identity],
        };
}

export function MatrixGrid({
  identities,
  rows,
  children,
}: Pick<StoredMatrix, 'identities' | 'rows'> & { children: ComponentChildren }): VNode {
  const [offset, setOffset] = useState(0);
  /** The one cell that Tab stops at. */
  const [[atRow, atColumn], setAt] = useState<[number, number]>([0, 0]);
  const page = rows.slice(offset, offset + PAGE_ROWS);
  const severalHosts = new Set(rows.map(({ url }) => splitUrl(url).host)).size > 1;

  function move(event: KeyboardEvent, table: HTMLTableElement): void {
    const step = ARROWS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    table.tBodies[0]?.rows[atRow + step[0]]?.querySelectorAll('button')[atColumn + step[1]]?.focus();
  }

  return (
    <div class="matrix virtual">
      <div key={offset} class="scroll">
        <table
          role="grid"
          aria-label="Endpoints by identities"
          style={{ '--columns': identities.length }}
          onKeyDown={(event) => move(event, event.currentTarget)}
        >
          <thead>
            <tr>
              <th scope="col">Endpoint</th>
              {identities.map((name) => (
                <th key={name} scope="col" class="clip" title={name}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {page.map((row, rowIndex) => (
              <tr key={row.sampleId}>
                <Endpoint row={row} withHost={severalHosts} />
                {identities.map((identity, column) => {
                  const cell = row.cells[column];
                  const { word, tone } = cell ? cellVerdict(cell) : { word: 'Waiting', tone: 'waiting' };
                  return (
                    <td key={identity}>
                      <button
                        class={`verdict ${tone}`}
                        title={cell?.reason}
                        aria-disabled={!cell}
                        tabIndex={rowIndex === atRow && column === atColumn ? 0 : -1}
                        onFocus={() => setAt([rowIndex, column])}
                        onClick={() => cell && open(row, identity, cell)}
                      >
                        {word}
                      </button>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <footer class="hint">
        {children}
        <p>Allowed means that it got the owner’s content. Open a verdict to see why.</p>
        <Pager
          offset={offset}
          limit={PAGE_ROWS}
          total={rows.length}
          unit="endpoints"
          onMove={(to) => {
            setOffset(to);
            setAt([0, 0]);
          }}
        />
      </footer>
    </div>
  );
}

function Endpoint({ row: { method, url, owner }, withHost }: { row: Row; withHost: boolean }): VNode {
  const { host, path } = splitUrl(url);
  return (
    <th scope="row" title={url.slice(0, CELL_CHARS)}>
      <span class="mono clip">
        {method} {`${withHost ? host : ''}${path}`.slice(0, CELL_CHARS)}
      </span>
      <span class="hint clip">seen as {owner}</span>
    </th>
  );
}
