import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffSideBySide } from '../../../lib/core/compare/line-diff.ts';

const sideOf = (rows, side) => rows.flatMap((row) => row[side]?.text ?? []).join('\n');

test('a changed line stands beside the one that it replaces', () => {
  const { rows } = diffSideBySide('a\nb\nc', 'new\na\nB\nc');
  expect(rows.map(({ changed, left, right }) => [changed, left?.number, right?.number])).toEqual([
    [true, undefined, 1],
    [false, 1, 2],
    [true, 2, 3],
    [false, 3, 4],
  ]);
});

test('each side reads back whole', async () => {
  const text = fc.array(fc.constantFrom('a', 'b', 'c', '')).map((lines) => lines.join('\n'));
  await fc.assert(
    fc.property(text, text, (left, right) => {
      const { rows } = diffSideBySide(left, right);
      expect([sideOf(rows, 'left'), sideOf(rows, 'right')]).toEqual([left, right]);
    }),
    { seed: 1 },
  );
});

test('texts that are too costly to align are paired by position, with nothing lost', () => {
  const [left, right] = [7919, 104_729].map((step) =>
    Array.from({ length: 100_000 }, (_, line) => (line * line + step * line) % 9973).join('\n'),
  );
  const { rows, coarse } = diffSideBySide(left, right);
  expect([coarse, sideOf(rows, 'left') === left, sideOf(rows, 'right') === right]).toEqual([true, true, true]);
});
