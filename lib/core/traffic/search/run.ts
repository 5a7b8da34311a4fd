import type { Exchange } from '../../exchange.ts';
import type { History } from '../history.ts';
import type { Pack } from '../pack.ts';
import type { Segment } from '../segment.ts';
import type { Verdict } from './matcher.ts';
import type { Pace } from './pace.ts';
import type { Sight, View } from './view.ts';

/** By exchange id: 1 for a row that is in. */
export type Selection = Uint8Array;

/** One pass of a search, over the traffic as it was when the pass began. */
export interface Run {
  history: History;
  /** Ends with one that stands for the journal, whose rows have no parts. */
  segments: readonly Segment[];
  journal: ReadonlyMap<number, Exchange>;
  packs: readonly Pack[];
  nextPart: number;
  view: View;
  sight: Sight | undefined;
  pace: Pace;
}

export type RowTest = (index: number, id: number) => Verdict;

const ROWS_BETWEEN_CLOCKS = 16;

/**
 * The selected rows that pass. `testFor` is called for each segment that has a selected row, and may rule all of it out.
 * `costly` says that one row can take long.
 */
export async function filterRows(
  { segments, pace }: Run,
  selection: Selection,
  testFor: (segment: Segment) => RowTest | undefined,
  costly = false,
): Promise<Selection> {
  const passed = new Uint8Array(selection.length);
  for (const segment of segments) {
    const { ids } = segment;
    const isUsed = selection.subarray(ids[0], (ids.at(-1) ?? 0) + 1).includes(1);
    const test = isUsed ? testFor(segment) : undefined;
    if (pace.due) await pace.pause();
    if (!test) continue;
    for (let index = 0; index < ids.length;) {
      const stop = testRows(ids, index, selection, passed, test, costly ? ROWS_BETWEEN_CLOCKS : ids.length);
      if (stop.pending && (await stop.pending)) passed[ids[stop.next - 1] ?? 0] = 1;
      if (pace.due) await pace.pause();
      index = stop.next;
    }
  }
  return passed;
}

/** Stops after `most` rows, or after one whose verdict must be waited for. In an async function, this loop is slow. */
function testRows(
  ids: Uint32Array,
  from: number,
  selection: Selection,
  passed: Selection,
  test: RowTest,
  most: number,
): { next: number; pending?: Promise<boolean> } {
  let index = from;
  for (let left = most; left > 0 && index < ids.length; index++) {
    const id = ids[index] ?? 0;
    if (!selection[id]) continue;
    const verdict = test(index, id);
    if (verdict === true) passed[id] = 1;
    else if (verdict !== false) return { next: index + 1, pending: verdict };
    left--;
  }
  return { next: index };
}

/** Rows out of scope are never masked or read, so that not even the time a search takes depends on their text. */
export function sightOf({ sight }: Run, segment: Segment): (index: number) => boolean {
  return sight?.of(segment) ?? (() => true);
}
