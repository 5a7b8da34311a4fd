import type { DiffRow } from '../core/compare/line-diff.ts';
import type { Exchange } from '../core/exchange.ts';
import { comparableText, shownRequest, shownResponse } from './message-text.ts';

const CONTEXT_ROWS = 3;

export interface SideBySide {
  title: string;
  rows: readonly DiffRow[];
  coarse: boolean;
}

export async function compareBoth(left: Exchange, right: Exchange): Promise<SideBySide[]> {
  const { diffSideBySide } = await import('../core/compare/line-diff.ts');
  return Promise.all(
    Object.entries({ Request: shownRequest, Response: shownResponse }).map(async ([title, show]) => ({
      title,
      ...diffSideBySide(await comparableText(show(left)), await comparableText(show(right))),
    })),
  );
}

/** Rows far from any change give way to their count. */
export function foldUnchanged(rows: readonly DiffRow[]): (DiffRow | number)[] {
  const folded: (DiffRow | number)[] = [];
  for (const [index, row] of rows.entries()) {
    const near = rows.slice(Math.max(0, index - CONTEXT_ROWS), index + CONTEXT_ROWS + 1);
    const last = folded.at(-1);
    if (near.some(({ changed }) => changed)) folded.push(row);
    else if (typeof last === 'number') folded[folded.length - 1] = last + 1;
    else folded.push(1);
  }
  return folded;
}
