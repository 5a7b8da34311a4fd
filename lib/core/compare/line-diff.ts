import { diffArrays } from 'diff';

const TIME_LIMIT_MS = 150;

export interface DiffLine {
  /** From 1. */
  number: number;
  text: string;
}

export interface DiffRow {
  changed: boolean;
  left?: DiffLine;
  right?: DiffLine;
}

/** Lines that both sides share, and then lines of each side that the other lacks. */
interface Block {
  same: number;
  removed: number;
  added: number;
}

function align(left: string[], right: string[]): Block[] | undefined {
  const changes = diffArrays(left, right, { timeout: TIME_LIMIT_MS });
  if (!changes) return undefined;
  const blocks: Block[] = [];
  for (const { added, removed, count } of changes) {
    let block = blocks.at(-1);
    if (!block || !(added || removed)) blocks.push((block = { same: 0, removed: 0, added: 0 }));
    block[added ? 'added' : removed ? 'removed' : 'same'] += count;
  }
  return blocks;
}

/** When aligning takes too long, the lines between the common start and end are paired by position, and it is `coarse`. */
export function diffLines(left: readonly string[], right: readonly string[]): { rows: DiffRow[]; coarse: boolean } {
  const shorter = Math.min(left.length, right.length);
  let [start, end] = [0, 0];
  while (start < shorter && left[start] === right[start]) start++;
  while (start + end < shorter && left.at(-1 - end) === right.at(-1 - end)) end++;
  const [leftMiddle, rightMiddle] = [left.slice(start, left.length - end), right.slice(start, right.length - end)];
  const aligned = align(leftMiddle, rightMiddle);
  const blocks = [
    { same: start, removed: 0, added: 0 },
    ...(aligned ?? [{ same: 0, removed: leftMiddle.length, added: rightMiddle.length }]),
    { same: end, removed: 0, added: 0 },
  ];

  const rows: DiffRow[] = [];
  let [leftAt, rightAt] = [0, 0];
  for (const { same, removed, added } of blocks) {
    for (let row = 0; row < same + Math.max(removed, added); row++) {
      const before = row < same + removed ? { text: left[leftAt] ?? '', number: ++leftAt } : undefined;
      const after = row < same + added ? { text: right[rightAt] ?? '', number: ++rightAt } : undefined;
      rows.push({ changed: before?.text !== after?.text, left: before, right: after });
    }
  }
  return { rows, coarse: !aligned };
}

export function diffSideBySide(left: string, right: string): ReturnType<typeof diffLines> {
  return diffLines(left.split('\n'), right.split('\n'));
}
