import { createHash } from 'node:crypto';
import { escapeUTF8 } from 'entities/escape';
import { encode } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { clustersOf } from '../../../lib/core/fuzz/clusters.ts';
import { digestOf, quote } from '../../../lib/core/fuzz/digest.ts';
import { extractorFor } from '../../../lib/core/fuzz/extract.ts';
import { fingerprintOf } from '../../../lib/core/fuzz/fingerprint.ts';
import { maskExchange } from '../../../lib/core/masked-exchange.ts';
import { exchange, message, request, TOKEN, vaultOf } from '../secrets/builders.ts';

const { lens } = vaultOf(exchange(request('/', { Cookie: `sid=${TOKEN}` })));
const masked = (body, headers = {}) =>
  maskExchange({ ...exchange(request('/'), message(body, headers)), id: 1 }, lens).response;
const noise = (seed, form = 'hex') => createHash('sha256').update(String(seed)).digest(form);
const letters = (seed) => noise(seed).replace(/\d/g, (digit) => 'ghijklmnop'[digit]);

function outcomesOf(payloads, respond) {
  return payloads.map((payload, index) => {
    const { body = '', headers, ...rest } = respond(payload, index);
    const print = fingerprintOf(masked(body, headers), [payload]);
    return {
      index,
      exchangeId: 10_000 + index,
      answer: { ...print, status: 200, size: body.length, durationMs: 5, ...rest },
    };
  });
}

/** The payloads of every cluster but the largest. */
function outliers(payloads, respond) {
  const clusters = clustersOf(outcomesOf(payloads, respond)).slice(0, -1);
  return clusters.map((cluster) => cluster.map(({ index }) => payloads[index]));
}

const PAYLOADS = [
  ...Array.from({ length: 40 }, (_, n) => letters(n).slice(0, 3 + n)),
  '1',
  'a',
  'Admin',
  'div',
  '',
  '<script>alert(1)</script>',
  "' or 1=1 --",
  '../../etc/passwd',
  'é 東京',
  'A'.repeat(5000),
  'search the admin div',
  'odd',
];
const page = (index, main) =>
  `<div><a href="/admin">Admin</a> or search</div><script nonce="${noise(index)}"></script>${main}` +
  `<div>Made in ${index * 37} ms at ${new Date(1.7e12 + index * 999).toISOString()}</div>`;

test('reflections, times and tokens make no cluster, and one changed word does', () => {
  const respond = (payload, index) => ({
    body: page(index, `<h1>${escapeUTF8(payload)}</h1> Wrong ${payload === 'odd' ? 'password' : 'username'}`),
  });
  expect(outliers(PAYLOADS, respond)).toEqual([['odd']]);
  const asJson = (payload) => ({ body: JSON.stringify({ q: `${payload}\n`, found: payload === 'odd' }) });
  expect(outliers(PAYLOADS, asJson)).toEqual([['odd']]);
});

test.each([
  ['status', { status: 500 }],
  ['time', { durationMs: 5000 }],
  ['redirect', { headers: { Location: '/home' } }],
  ['cookie', { headers: { 'Set-Cookie': 'role=1' } }],
  ['length', { body: '<li>1</li>'.repeat(30) }],
  ['extracted value', { extracted: '7' }],
])('an outlier is found by its %s', (_, odd) => {
  expect(outliers(PAYLOADS, (payload) => ({ body: '<li>1</li>', ...(payload === 'odd' && odd) }))).toEqual([['odd']]);
});

test('where every page has words of its own, one of another shape still stands out', () => {
  const respond = (payload, index) => ({
    body: JSON.stringify({ name: letters(-index - 1), ...(payload === 'odd' && { salary: 1 }) }),
  });
  expect(outliers(PAYLOADS, respond)).toEqual([['odd']]);
});

test('a payload that is part of a secret leaves no other mark than one that is not', () => {
  const response = masked(`your key is ${TOKEN}`);
  expect(fingerprintOf(response, [TOKEN.slice(0, 9)])).toEqual(fingerprintOf(response, ['q7Zk3vTnu']));
});

test.each([
  ['prose', (n) => `word number ${n}`],
  ['random text', (n) => noise(n, 'base64').repeat(9)],
  ['control characters', (n) => `\0\u0001"\\${n}`.repeat(50)],
  ['rare scripts', (n) => `𓀀᚛ᚠ${n}`.repeat(50)],
])('1,000 results that all differ, in %s, leave room for the calls within 500 tokens', (_, textOf) => {
  const payloads = Array.from({ length: 1000 }, (__, n) => textOf(n));
  const outcomes = outcomesOf(payloads, (payload, n) => ({
    status: 200 + (n % 400),
    body: payload,
    extracted: payload,
  }));
  const digest = digestOf(outcomes, (index, tokens) => quote(payloads[index], tokens));
  expect(digest).toMatch(/^1000 results[^]*#10\d+[^]*more clusters/);
  expect(encode(digest).length).toBeLessThan(320);
});

test.each([
  ['regex', String.raw`id=(\d+)`, 'x id=42', '42'],
  ['regex', '^location: .*', '', 'Location: /next'],
  ['json_path', 'user.name', '{"user":{"name":"A \\"b\\""}}', 'A "b"'],
  ['json_path', 'id', '{"id":9007199254740993}', '9007199254740993'],
  ['json_path', 'id', '<html>', undefined],
  ['selector', 'h1', '<h1>Hi <b>Ann</b></h1>', 'Hi Ann'],
  ['selector', 'input', '<input value=3>', '<input value=3>'],
  ['regex', 'is (q7.)', `is ${TOKEN}`, undefined],
])('extraction by %s %s from %s', (by, text, body, value) => {
  expect(extractorFor({ by, text })(masked(body, { Location: '/next' }))).toBe(value);
});
