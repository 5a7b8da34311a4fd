import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readListFile } from '../../../lib/core/fuzz/list-file.ts';
import { nextOrders } from '../../../lib/core/fuzz/orders.ts';
import { valuesOf } from '../../../lib/core/fuzz/payloads.ts';
import { scheduleOf } from '../../../lib/core/fuzz/schedule.ts';

const all = (source) => Array.from({ length: source.count ?? source.length }, (_, index) => source.at(index));
const rows = (mode, ...lists) =>
  all(scheduleOf({ points: ['a', 'b'], lists, mode })).map((placed) =>
    placed.map(({ point, value }) => point + value).join(''),
  );

test.each([
  ['8-10', ['8', '9', '10']],
  [' 08 – 10 ', ['08', '09', '10']],
  ['0..10 step 4', ['0', '4', '8']],
  ['3-1', ['3', '2', '1']],
  ['INV-{001..020..9}.pdf', ['INV-001.pdf', 'INV-010.pdf', 'INV-019.pdf']],
  ['{-1..1}', ['-1', '0', '1']],
  ['9007199254740993-9007199254740994', ['9007199254740993', '9007199254740994']],
])('the range %s', (range, values) => expect(all(valuesOf(range))).toEqual(values));

test('each mode places its values', () => {
  expect(rows('one_at_a_time', '1-2', ['x'])).toEqual(['a1', 'a2', 'bx']);
  expect(rows('in_step', '1-2', ['x', 'y'])).toEqual(['a1bx', 'a2by']);
  expect(rows('combinations', '1-2')).toEqual(['a1b1', 'a1b2', 'a2b1', 'a2b2']);
});

test('combinations come once each', async () => {
  const property = fc.property(fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1, maxLength: 4 }), (lengths) => {
    const job = { points: lengths.map(String), lists: lengths.map((last) => `1-${last}`), mode: 'combinations' };
    const distinct = new Set(all(scheduleOf(job)).map((placed) => JSON.stringify(placed)));
    expect(distinct.size).toBe(lengths.reduce((a, b) => a * b));
  });
  await fc.assert(property, { seed: 6, numRuns: 50 });
});

test('a job that cannot be run says why', () => {
  expect(() => rows('in_step', '1-2', '1-3')).toThrow('2 and 3 values');
  expect(() => rows('in_step', '1-2', [])).toThrow('list for b is empty');
  expect(() => rows('in_step', '1-2', '1-2', '1-2')).toThrow('3 lists for 2 points');
  expect(() => rows('combinations', '1-1000000')).toThrow('1,000,000,000,000 requests');
  expect(() => rows('in_step', '1-5 step 0')).toThrow('step cannot be 0');
});

test('the next orders are the first that are not done, encoded in order', async () => {
  const job = { points: ['a'], lists: ['<{1..200000}'], mode: 'in_step', encode: ['url_encode', 'base64_encode'] };
  const orders = await nextOrders(job, 2, new Set([0, 2]));
  expect(orders.map(({ edits }) => atob(edits.insertions[0].value))).toEqual(['%3C2', '%3C4']);
});

test('a text file gives its lines as they are', () => {
  expect(readListFile('a.txt', ' a,b\r\n\r\n"c\r#d\n')).toEqual([[' a,b', '"c', '#d']]);
  expect(() => readListFile('a.txt', 'ok\ncaf\uFFFD')).toThrow('Line 2 of a.txt is not UTF-8');
  expect(() => readListFile('a.txt', '\n')).toThrow('no values');
});

test.each([
  'user,note\nann,"a, b"\nbo,c\n',
  'user;note\r\nann;a, b\r\n;\r\nbo;c',
  'Users of 2026\n\nuser\tnote\nann\ta, b\nbo\tc\n',
  'sep=;\n;user;note\n;ann;a, b\n;bo;c\n',
])('a table gives its columns: %j', (text) => {
  expect(readListFile('a.CSV', text)).toEqual([
    ['user', 'ann', 'bo'],
    ['note', 'a, b', 'c'],
  ]);
});

test('a table of one column keeps its separators, and a stray quote is named', () => {
  expect(readListFile('a.csv', 'x\n"a,""b"""\n1;2\ny\n')).toEqual([['x', 'a,"b"', '1;2', 'y']]);
  expect(() => readListFile('a.csv', 'x\n"><b\ny\n')).toThrow('Line 2 has a stray quote');
});
