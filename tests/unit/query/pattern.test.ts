import * as fc from 'fast-check';
import { RE2JS } from 're2js';
import { afterEach, expect, test, vi } from 'vitest';
import { foldCase } from '../../../lib/core/query/fold.ts';
import { satisfies } from '../../../lib/core/query/literals.ts';
import { Pattern, PatternError } from '../../../lib/core/query/pattern.ts';

/** Its automaton has 2^41 states, so random text keeps finding new ones. */
const EXPLOSIVE = 'a[ab]{40}c';

function randomLetters(length: number): string {
  let state = 1;
  return Array.from({ length }, () =>
    (state = Math.imul(state, 1_664_525) + 1_013_904_223) & 0x1_00_00_00 ? 'a' : 'b',
  ).join('');
}

afterEach(() => vi.restoreAllMocks());

test('matches, spans and required literals agree with re2js', async () => {
  const atom = fc.constantFrom(
    'a',
    'B',
    'ab',
    's',
    'σ',
    '😀',
    '.',
    '[^a]',
    String.raw`\b`,
    String.raw`\s`,
    '^',
    '$',
    String.raw`\A`,
  );
  const { source } = fc.letrec<{ source: string }>((tie) => ({
    source: fc.oneof(
      { maxDepth: 4 },
      atom,
      fc.tuple(tie('source'), fc.constantFrom('', '', '|'), tie('source')).map((parts) => parts.join('')),
      fc
        .tuple(tie('source'), fc.constantFrom('*', '+', '?', '{2}', '+?'))
        .map(([inner, repeat]) => `(${inner})${repeat}`),
    ),
  }));
  const text = fc.string({ unit: fc.constantFrom('a', 'A', 'b', 'ſ', 'Σ', 'ς', '😀', ' ', '\n') });
  const property = fc.property(source, text, text, (written, before, after) => {
    const pattern = new Pattern(written);
    const subject = before + after;
    const matcher = RE2JS.compile(written, RE2JS.CASE_INSENSITIVE | RE2JS.MULTILINE).matcher(subject);
    const matches = matcher.find(0);
    expect(pattern.test(subject)).toBe(matches);
    expect(!matches || satisfies(pattern.literals, (literal) => foldCase(subject).includes(literal))).toBe(true);
    const span = matcher.find(before.length) ? { start: matcher.start(), end: matcher.end() } : undefined;
    expect(pattern.find(subject, before.length)).toEqual(span);
  });
  await fc.assert(property, { seed: 2, numRuns: 3000 });
});

test('finds the literals that a match needs', () => {
  expect(new Pattern('(?i)Ledger-[a-z]+dle').literals).toEqual({ all: ['ledger-', 'dle'] });
  expect(new Pattern('cat|dog').literals).toEqual({ any: ['cat', 'dog'] });
});

test('case can be made to count', () => {
  expect(new Pattern('abc', { ignoreCase: false }).test('ABC')).toBe(false);
});

test('nested repeats do not backtrack', () => {
  expect(new Pattern('(a+)+$').test(`${'a'.repeat(2_000_000)}!`)).toBe(false);
});

test('a scan pauses, and stays right when its cache of states overflows', () => {
  const text = `${randomLetters(40_000)}a${'b'.repeat(40)}c`;
  const scan = new Pattern(EXPLOSIVE).scan(text);
  let pauses = 0;
  while (!scan.advance()) pauses++;
  expect(pauses).toBeGreaterThan(10);
  expect(scan.end).toBe(text.length);
});

test('a blocking match gives up at its time limit', () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 400));
  expect(() => new Pattern(EXPLOSIVE).test(randomLetters(40_000))).toThrow(/over a second/);
});

test('a very long match is cut, but is still found', () => {
  const text = `<${'x'.repeat(1_000_000)}>`;
  expect(new Pattern('<x*>').find(text)?.end).toBe(text.length);
});

test.each(['a'.repeat(1001), 'a{1000}'.repeat(6), '(a{1000}){1000}', String.raw`(a)\1`])('refusal %#', (source) => {
  expect(() => new Pattern(source)).toThrow(PatternError);
});
