import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Match } from '../../lib/client/find.ts';
import { useSize } from '../../lib/client/use-size.ts';
import { useVirtualRows } from '../../lib/client/use-virtual-rows.ts';
import type { Bytes } from '../../lib/core/exchange.ts';

const WIDE_FROM = 580;

interface HexViewProps {
  label: string;
  bytes: Bytes;
  current: Match | undefined;
}

export function HexView({ label, bytes, current }: HexViewProps): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const perRow = useSize(frame).width < WIDE_FROM ? 8 : 16;
  const rows = useVirtualRows({
    load: async () => ({ total: Math.ceil(bytes.length / perRow), rows: [] }),
    subject: `${bytes.length}/${perRow}`,
    rowHeight: 18,
  });
  useLayoutEffect(() => {
    for (const place of current ? [current.to, current.from] : []) rows.reveal(Math.floor(place / perRow));
  }, [current, rows.height]);

  function cells(start: number, draw: (byte: number) => string): VNode[] {
    return Array.from(bytes.subarray(start, start + perRow), (byte, place) => {
      const found = current !== undefined && start + place >= current.from && start + place < current.to;
      return found ? <span class="match current">{draw(byte)}</span> : <>{draw(byte)}</>;
    });
  }

  return (
    <div ref={frame} class="virtual">
      <div
        ref={rows.scroller}
        class="virtual-scroller"
        role="group"
        aria-label={label}
        tabIndex={0}
        onScroll={rows.onScroll}
      >
        <div class="virtual-rows" style={{ height: rows.height }}>
          {rows.drawn.map(({ index, style }) => (
            <div key={index} class="hex-row mono" style={style}>
              <span class="hint">{(index * perRow).toString(16).padStart(7, '0')}</span>
              <span style={{ width: `${perRow * 3}ch` }}>
                {cells(index * perRow, (byte) => `${byte.toString(16).padStart(2, '0')} `)}
              </span>
              <span>
                {cells(index * perRow, (byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : '·'))}
              </span>
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
