import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerpt } from '../../../lib/core/findings/excerpt.ts';
import { textOf } from '../../../lib/core/findings/stretches.ts';
import { blocks, message, request, SHOP, TOKEN, vaultOf } from '../secrets/builders.ts';
import { proof, recorded } from './builders.ts';

const marks = (stretches) => stretches.filter(({ marked }) => marked).map(({ text }) => blocks(text));
const cut = (exchange, lens, ...highlights) => excerpt(exchange, proof(1, ...highlights).highlights, lens);
const answered = (...args) => recorded(1, request('/'), message(...args));

test('a short exchange is whole, and a highlight marks only its own part', () => {
  const exchange = recorded(1, request('/?q=bob', { Accept: '*/*' }, 'bob'), message('Hi bob!', { Server: 'bob' }));
  expect(cut(exchange, undefined, ['url', 'q=bob'], ['response.body', 'bob'], ['request.body', 'absent'])).toEqual({
    request: [{ text: `POST ${SHOP}/?` }, { text: 'q=bob', marked: true }, { text: '\nAccept: */*\n\nbob' }],
    response: [{ text: 'HTTP 200 OK\nServer: bob\n\nHi ' }, { text: 'bob', marked: true }, { text: '!' }],
  });
});

test('a long header hides no other', () => {
  const { response } = cut(answered('', { Link: 'x'.repeat(9000), Server: 'shop' }));
  expect(textOf(response)).toMatch(/Link: x+\[… \d+ characters omitted …\]\nServer: shop$/);
});

test('a binary body, a withheld range and a failure each say so', () => {
  expect(textOf(cut(answered('PNG', { 'Content-Type': 'image/png' })).response)).toContain('[binary body, 3 bytes]');
  const slice = cut(answered('q7Zk', { 'Content-Range': 'bytes 4-7/90' }), vaultOf().lens);
  expect(textOf(slice.response)).toMatch(/90\n\n\[incomplete: a byte range is withheld/);
  expect(cut({ ...recorded(1), response: undefined, error: 'timed out' }).response).toEqual([
    { text: '[no response: timed out]', omitted: true },
  ]);
});

test.each([
  [TOKEN, '█'],
  [`Set-Cookie: sid=${TOKEN}; Path=/`, 'Set-Cookie: sid=█; Path=/'],
  [`sid=${TOKEN.slice(0, 15)}`, 'sid=█'],
  ['sid=a wrong guess', 'sid=█'],
  ['secret', '█'],
])('the highlight %s marks %s, and teaches the lens nothing', (text, marked) => {
  const exchange = answered('', { 'Set-Cookie': `sid=${TOKEN}; Path=/; HttpOnly` });
  const vault = vaultOf(exchange);
  expect(marks(cut(exchange, vault.lens, ['response.headers', text]).response)).toEqual([marked]);
  expect(vault.list()).toHaveLength(1);
});

test('of two secrets under one name, the right one is marked', () => {
  const exchange = answered(`[{"token":"${TOKEN.toUpperCase()}"},{"token":"${TOKEN}"}]`);
  const { response } = cut(exchange, vaultOf(exchange).lens, ['response.body', `"token":"${TOKEN}"`]);
  expect([marks(response), response.at(-1).text]).toEqual([['"token":"█"'], '}]']);
});

test('a right guess at part of a secret looks like a wrong one', () => {
  const exchange = answered(`{"token":"${TOKEN}"}`);
  const guess = (text) => cut(exchange, vaultOf(exchange).lens, ['response.body', text]);
  expect(guess(TOKEN.slice(0, 3))).toEqual(guess('zzz'));
  expect(guess(`"token":"${TOKEN[0]}`)).toEqual(guess('"token":"z'));
});

test('an excerpt is bounded, accounts for every character, and splits no character or handle', async () => {
  const piece = fc.oneof(
    fc.constantFrom(` ${TOKEN} `, 'needle', '\n'),
    fc.tuple(fc.constantFrom('.', '😀'), fc.nat(900)).map(([unit, times]) => unit.repeat(times)),
  );
  const { lens } = vaultOf(answered('', { 'Set-Cookie': `sid=${TOKEN}` }));
  await fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 80, size: 'max' }), (pieces) => {
      const body = `<${pieces.join('')}`;
      const { response } = cut(answered(body), lens, ['response.body', 'needle'], ['response.body', TOKEN]);
      const sizes = response.map(({ text, omitted }) => (omitted ? Number(/\d+/.exec(text)[0]) : text.length));
      expect(sizes.reduce((sum, size) => sum + size)).toBe(`HTTP 200 OK\n\n${lens.text(body)}`.length);
      expect(textOf(response).length).toBeLessThan(4000);
      expect(marks(response).join().includes('needle')).toBe(body.includes('needle'));
      for (const { text } of response) expect(text.isWellFormed() && !/[{}]|q7Z/.test(blocks(text))).toBe(true);
    }),
    { seed: 5, numRuns: 200 },
  );
});
