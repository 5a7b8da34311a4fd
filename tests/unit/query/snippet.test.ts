import { expect, test } from 'vitest';
import { parseQuery } from '../../../lib/core/query/parse.ts';
import { matchSnippet, searchesBodies } from '../../../lib/core/query/snippet.ts';

const snippet = (query: string, text: string) => matchSnippet(parseQuery(query), text);

test.each([
  ['needle', true],
  ['host:a (res.body:~x OR tag:b)', true],
  ['-(-body:a)', true],
  ['-body:a header:b', false],
  ['', false],
])('searchesBodies(%j) is %s', (query, expected) => {
  expect(searchesBodies(parseQuery(query))).toBe(expected);
});

test('is one short line around the match, in its own case', () => {
  const text = `${'a'.repeat(500)}\n\tThe NEEDLE\r\n${'b'.repeat(500)}`;
  expect(snippet('body:needle', text)).toMatch(/^…a{34} The NEEDLE b{38}…$/);
  expect(snippet('body:~"ne+dle"', text)).toBe(snippet('needle', text));
});

test('comes from a positive body term that the text holds', () => {
  expect(snippet('-body:one header:one', 'one two')).toBeUndefined();
  expect(snippet('body:zero OR body:two', 'one two')).toBe('one two');
});

test('stays on the match after letters that lengthen when folded', () => {
  expect(snippet('needle', `${'ßİ'.repeat(5000)}needle${'.'.repeat(100)}`)).toBe(
    `…${'ßİ'.repeat(20)}needle${'.'.repeat(40)}…`,
  );
});

test('never splits a character', () => {
  expect(snippet('x', `${'😀'.repeat(50)}.x.${'😀'.repeat(50)}`)).toBe(`…${'😀'.repeat(19)}.x.${'😀'.repeat(19)}…`);
});
