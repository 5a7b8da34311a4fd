import { expect, test } from 'vitest';
import { foldCase } from '../../../lib/core/query/fold.ts';

test('every letter folds like its other cases', () => {
  const letters = Array.from({ length: 0x2_00_00 }, (_, code) => String.fromCodePoint(code));
  const apart = letters.filter((letter) =>
    [letter.toUpperCase(), letter.toLowerCase()].some((other) => foldCase(other) !== foldCase(letter)),
  );
  // Turkish dotless i is a letter of its own.
  expect(apart).toEqual(['ı']);
});

test('a part of a word folds as it does within the word', () => {
  expect(foldCase('ΟΔΟΣΑ')).toContain(foldCase('ΟΔΟΣ'));
  expect(foldCase('STRASSE')).toBe(foldCase('Straße'));
});
