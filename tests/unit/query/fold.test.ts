import { expect, test } from 'vitest';
import { foldCase, foldedIncludes } from '../../../lib/core/query/fold.ts';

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

test('a literal is found wherever folding would show it, and nowhere else', () => {
  const letters = Array.from({ length: 0x2_00_00 }, (_, code) => String.fromCodePoint(code));
  const missed = letters.filter((letter) => {
    const literal = foldCase(letter).match(/[ -~]+/)?.[0];
    return literal !== undefined && !foldedIncludes(`é${letter}`)(literal);
  });
  expect(missed).toEqual([]);
  const includes = foldedIncludes('Maße: A.B (É) ı');
  expect(['masse', 'a.b (', '(é)', 'a.c', 'a..', 'i'].filter(includes)).toEqual(['masse', 'a.b (', '(é)']);
});
