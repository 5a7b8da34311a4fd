import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Page, pageIn, type Range } from '../core/worker-api.ts';
import { rowWindow } from './row-window.ts';
import { useLoad } from './use-load.ts';
import { useSize } from './use-size.ts';

export interface RowSource<Row> {
  load: (range: Range) => Promise<Page<Row>>;
  /** Names what is listed. When it changes, the list goes back to its top. */
  subject?: string;
  /** When it changes, the rows are read again in place. */
  revision?: unknown;
  rowHeight: number;
  /** Of a header that sticks to the top of the element that scrolls. */
  headerHeight?: number;
  /** New rows arrive at the top. The list follows them only while it is already there. */
  newestFirst?: boolean;
}

export interface VirtualRows<Row> {
  /** For the element that scrolls. */
  scroller: RefObject<HTMLDivElement | null>;
  onScroll: () => void;
  /** For the element inside it, which holds the rows. */
  height: string;
  /** `undefined` until the first rows are there. */
  total: number | undefined;
  /** The rows are still those of an earlier subject. */
  stale: boolean;
  error: string | undefined;
  drawn: { index: number; row: Row | undefined; style: { top: string; height: string } }[];
  pageRows: number;
  rowAt: (index: number) => Row | undefined;
  reveal: (index: number) => void;
}

/** Loads and places only the rows near the viewport. */
export function useVirtualRows<Row>(source: RowSource<Row>): VirtualRows<Row> {
  const { load, subject, revision, rowHeight, headerHeight = 0, newestFirst = false } = source;
  const scroller = useRef<HTMLDivElement>(null);
  const viewport = Math.max(0, useSize(scroller).height - headerHeight);
  const [scrollTop, setScrollTop] = useState(0);
  const [total, setTotal] = useState(0);
  const { height, scale, first, end, range } = rowWindow(total, rowHeight, scrollTop, viewport);
  const { value: page, error } = useLoad(
    async () => ({ ...(await load(range)), offset: range.offset, subject }),
    [range.offset, range.limit, subject, revision],
  );

  const onScroll = (): void => setScrollTop(scroller.current?.scrollTop ?? 0);
  function scrollTo(top: number): void {
    scroller.current?.scrollTo({ top });
    onScroll();
  }

  const shown = useRef({ subject, rowHeight, arrived: 0 }).current;
  const arrived = newestFirst && page !== undefined && page.subject === shown.subject ? page.total - total : 0;
  useLayoutEffect(() => {
    if (page === undefined) return;
    if (page.subject !== shown.subject) scrollTo(0);
    Object.assign(shown, { subject: page.subject, arrived });
    setTotal(page.total);
  }, [page?.total, page?.subject]);
  useLayoutEffect(() => {
    const top = scroller.current?.scrollTop ?? 0;
    if (top > 0) scrollTo(top + (shown.arrived * rowHeight) / scale);
  }, [total]);
  useLayoutEffect(() => {
    scrollTo((scrollTop * rowHeight) / shown.rowHeight);
    shown.rowHeight = rowHeight;
  }, [rowHeight]);

  const rowAt = (index: number): Row | undefined => page?.rows[index + arrived - page.offset];
  const indexes = Array.from({ length: Math.max(0, end - first) }, (_, place) => first + place);
  return {
    scroller,
    onScroll,
    height: `${height}px`,
    total: page?.total,
    stale: page?.subject !== subject,
    error,
    drawn: indexes.map((index) => ({
      index,
      row: rowAt(index),
      style: { top: `${index * rowHeight - scrollTop * (scale - 1)}px`, height: `${rowHeight}px` },
    })),
    pageRows: Math.max(1, Math.floor(viewport / rowHeight)),
    rowAt,
    reveal(index) {
      const [highest, lowest] = [index * rowHeight, (index + 1) * rowHeight - viewport];
      scrollTo(Math.max(lowest / scale, Math.min(highest / scale, scroller.current?.scrollTop ?? 0)));
    },
  };
}

export async function pageOf<Row>(rows: readonly Row[], range: Range): Promise<Page<Row>> {
  return pageIn(rows, range);
}
