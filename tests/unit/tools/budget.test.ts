import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { countTokens as realTokens } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { openShop } from './fixtures.ts';

const noise = createHash('shake256', { outputLength: 12_000 }).update('seed').digest();
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index, noise.readUInt16BE(index * 2)));
const file = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');

const BODIES = {
  json: JSON.stringify(
    times(400, (id, total) => ({ id, total, status: 'shipped', email: `user${id}@example.test`, tags: ['new'] })),
  ),
  html: times(
    300,
    (id) => `<li class="nav-item"><a href="/products/${id}?ref=list" title="View it">Blue widget</a></li>`,
  ).join('\n'),
  'minified script': file('node_modules/papaparse/papaparse.min.js'),
  prose: file('LICENSE').repeat(20),
  hex: noise.toString('hex'),
  base64: noise.toString('base64'),
  chinese: file('node_modules/zod/v4/locales/zh-CN.js')
    .replace(/\p{ASCII}+/gu, '，')
    .repeat(30),
  japanese: file('node_modules/zod/v4/locales/ja.js')
    .replace(/\p{ASCII}+/gu, '、')
    .repeat(30),
  'rare ideographs': times(5000, (_, code) => String.fromCodePoint(0x4e_00 + (code % 20_000))).join(''),
  emoji: times(5000, (_, code) => String.fromCodePoint(0x1_f4_00 + (code % 590))).join(''),
  'random letters': times(6000, (_, code) => String.fromCodePoint(97 + (code % 26))).join(''),
};

test.each(Object.keys(BODIES))(
  'a default result of %s nearly fills 2,000 tokens, and never passes them',
  async (kind) => {
    const { add, call } = await openShop();
    const id = await add({ body: BODIES[kind] });
    for (const text of [await call('get_exchange', { id }), await call('read_body', { id, part: 'response' })]) {
      expect(realTokens(text)).toBeLessThanOrEqual(2000);
      expect(realTokens(text)).toBeGreaterThan(1300);
    }
  },
);

test('every reading tool keeps to its budget when everything is huge', async () => {
  const { addAll, call } = await openShop();
  const long = (index) => BODIES['rare ideographs'].slice(index, index + 300);
  const fields = (shift) => times(150, (index) => [`x-${index}`, long(index + shift)]);
  await addAll(
    times(60, (index) => ({
      url: `/${index < 2 ? 'same' : long(index).slice(0, 90)}/x?${long(index)}=1`,
      headers: fields(index),
      answers: fields(index),
      sent: JSON.stringify(Object.fromEntries(fields(index))),
      body: Object.fromEntries(fields(index)),
    })),
  );
  const calls = {
    search_traffic: { query: 'body:x' },
    summarize_traffic: { by: 'route' },
    get_exchange: { id: 1 },
    read_body: { id: 1, part: 'response', json_path: '$.*' },
    compare_exchanges: { id: 1, other_id: 2 },
    get_site_map: {},
    describe_endpoint: { id: 1 },
  };
  for (const [tool, args] of Object.entries(calls))
    expect(realTokens(await call(tool, args)), tool).toBeLessThanOrEqual(2000);
});
