import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { abridge, difference, sliceWhole, splitUnseen } from '../../../lib/client/exact-text.ts';
import { prettyJson } from '../../../lib/client/pretty-json.ts';
import { readAttachment } from '../../../lib/client/read-attachment.ts';

const SEEDED = { seed: 7, numRuns: 300 };

test('characters that hide or reorder text are named, and ordinary ones are not', () => {
  expect(splitUnseen('a\u202eb\u200b\r\u{e0041}\u3164').filter((_, index) => index % 2)).toEqual([
    'U+202E',
    'U+200B',
    'U+000D',
    'U+E0041',
    'U+3164',
  ]);
  expect(splitUnseen('Łódź 東京\tשלום\n😀')).toHaveLength(1);
});

test.each([' ', '\n', 'a'])('padding with %j cannot push the end of a value out of sight', (padding) => {
  const { head, omitted, tail } = abridge(`GET /safe${padding.repeat(5000)}&delete=all`);
  expect([head.slice(0, 9), tail.slice(-11), head.length + omitted + tail.length]).toEqual([
    'GET /safe',
    '&delete=all',
    5020,
  ]);
  expect(`${head}${tail}`.split('\n').length).toBeLessThan(7);
});

test('a difference is widened to whole words', () => {
  expect(difference('/orders/1001?a', '/orders/1002?a')).toEqual({
    prefix: '/orders/',
    removed: '1001',
    added: '1002',
    suffix: '?a',
  });
});

test('a difference and pages of text lose nothing, and split no character', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '😀', '😁') });
  await fc.assert(
    fc.property(text, text, fc.nat(12), (before, after, cut) => {
      const { prefix, removed, added, suffix } = difference(before, after);
      const pages = [sliceWhole(before, 0, cut), sliceWhole(before, cut)];
      expect([prefix + removed + suffix, prefix + added + suffix, pages.join('')]).toEqual([before, after, before]);
      expect([prefix, removed, added, suffix, ...pages].every((part) => part.isWellFormed())).toBe(true);
    }),
    SEEDED,
  );
});

test('pretty JSON keeps big numbers, repeated keys, their order and escapes', async () => {
  expect(prettyJson('{"2":9007199254740993,"1":1.0, "1":"\\u003c,"}')).toBe(
    '{\n  "2": 9007199254740993,\n  "1": 1.0,\n  "1": "\\u003c,"\n}',
  );
  expect(prettyJson('{"cut": ')).toBeUndefined();
  await fc.assert(
    fc.property(fc.jsonValue(), (value) => prettyJson(JSON.stringify([value])) === JSON.stringify([value], null, 2)),
    SEEDED,
  );
});

test('only text files of a size that a message can hold are attached', async () => {
  expect(await readAttachment(new File(['\ufeffŁódź'], 'a.txt'))).toEqual({
    kind: 'text',
    label: 'a.txt',
    text: 'Łódź',
  });
  await expect(readAttachment(new File([new Uint8Array([137, 0])], 'a.png'))).rejects.toThrow(
    'a.png is not UTF-8 text',
  );
  await expect(readAttachment(new File(['a'.repeat(200_001)], 'big.log'))).rejects.toThrow('over 200,000 characters');
});
