import * as fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { exportAudit } from '../../../lib/core/audit-export.ts';
import { textBody } from '../../../lib/core/body-text.ts';
import { EMPTY_BODY } from '../../../lib/core/exchange.ts';
import { applyEdits } from '../../../lib/core/request/edits.ts';
import { RedirectChain } from '../../../lib/core/request/redirects.ts';
import { sendable } from '../../../lib/core/request/sendable.ts';
import { Vault } from '../../../lib/core/secrets/vault.ts';

const ORIGIN = 'https://app1.example.test';
const SEEDED = { seed: 7, numRuns: 500 };
const request = (more = {}) => ({ method: 'POST', url: `${ORIGIN}/a`, headers: [], body: EMPTY_BODY, ...more });
const textOf = ({ body }) => new TextDecoder().decode(body.bytes);

test('a request that is let through goes out with the very target that was written', async () => {
  const piece = fc.constantFrom(
    '/',
    '.',
    '..',
    '%2e',
    '%2F',
    '\\',
    '?',
    '#',
    ' ',
    '\t',
    "'",
    '"',
    '<',
    '{',
    'é',
    'a',
    ';',
    '@',
    '%',
  );
  let passed = 0;
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const written = `/${pieces.join('')}x`;
      let url;
      try {
        ({ url } = sendable(request({ url: ORIGIN + written }), ''));
      } catch (error) {
        expect(error.message).toMatch(/^Not sent: /);
        return;
      }
      passed++;
      expect(url).toBe(ORIGIN + written.split('#')[0]);
    }),
    SEEDED,
  );
  expect(passed).toBeGreaterThan(50);
});

test('a Host header over HTTPS is sent only where HTTP/1 is known to be spoken', () => {
  const withHost = request({ headers: [['Host', 'other.example.test']] });
  expect(() => sendable(withHost, 'h2')).toThrow('HTTP/2');
  expect(sendable(withHost, 'http/1.1')).toEqual(withHost);
});

test('a path as the new URL never changes the host', () => {
  const { lens } = new Vault([]);
  for (const url of ['//evil.example.test/', '/\\evil.example.test', '/@evil.example.test']) {
    expect(new URL(applyEdits(request(), { url }, lens).url).origin).toBe(ORIGIN);
  }
});

test('a swap changes neither the origin nor a secret', () => {
  const original = request({
    url: `${ORIGIN}/orders/1?token=Qw1Er1Ty1Ui1Op1As1`,
    headers: [['Content-Type', 'application/json']],
    body: textBody('{"id":1,"password":"Zx1Cv1Bn1Mq1","n":"é1"}'),
  });
  const edited = applyEdits(original, { swap: { find: '1', replace: '$&2' } }, new Vault([]).lens);
  expect([edited.url, textOf(edited)]).toEqual([
    `${ORIGIN}/orders/$&2?token=Qw1Er1Ty1Ui1Op1As1`,
    '{"id":$&2,"password":"Zx1Cv1Bn1Mq1","n":"é$&2"}',
  ]);
});

test('a swap can name a secret by its handle, but no part of that', () => {
  const headers = [['Content-Type', 'application/x-www-form-urlencoded']];
  const swapped = (find) =>
    textOf(
      applyEdits(
        request({ headers, body: textBody('csrf_token=Zx1Cv1Bn1Mq1Lk1J&a=1') }),
        { swap: { find, replace: '' } },
        new Vault([]).lens,
      ),
    );
  expect(swapped('csrf_token={{secret:1}}&')).toBe('a=1');
  expect(swapped('{{secret:1}}')).toBe('csrf_token=&a=1');
  for (const part of ['={{secret', '1}}&']) expect(() => swapped(part)).toThrow('in neither');
});

test('a URL that is neither whole nor a path is a mistake, and not a matter of scope', () => {
  const { lens } = new Vault([]);
  expect(applyEdits(request({ url: `${ORIGIN}/a?v=1` }), { url: '?v=2' }, lens).url).toBe(`${ORIGIN}/a?v=2`);
  for (const url of ['orders/6', '', 'app1.example.test:443/x'])
    expect(() => applyEdits(request(), { url }, lens)).toThrow('Write the URL in full');
});

test('a 307 repeats a body only towards the same origin, and a cleared cookie stays cleared', () => {
  const first = request({
    headers: [
      ['Cookie', 'sid=1; lang=en'],
      ['Content-Type', 'text/plain'],
    ],
    body: textBody('x'),
  });
  const follow = (to) =>
    new RedirectChain(first).next(first, { status: 307, headers: [['Set-Cookie', 'sid=; Max-Age=0']] }, new URL(to));
  expect(follow(`${ORIGIN}/b`)).toEqual({
    ...first,
    url: `${ORIGIN}/b`,
    headers: [
      ['Content-Type', 'text/plain'],
      ['Cookie', 'lang=en'],
    ],
  });
  expect(() => follow('https://app2.example.test/')).toThrow('another origin');
});

test('an exported log keeps its text, and none of it is a formula', async () => {
  const details = ['=HYPERLINK("x")', ' +1', '@a\nb', '-2', '\tx', 'plain, "quoted"\nŁódź'];
  const entries = details.map((detail, id) => ({ id, at: 0, kind: 'call', actor: 'agent', outcome: 'done', detail }));
  const { data } = Papa.parse(await exportAudit(entries, 'csv').text(), { header: true });
  expect(data.map(({ detail }) => detail)).toEqual(details.map((detail, index) => (index < 5 ? `'${detail}` : detail)));
  const lines = (await exportAudit(entries, 'jsonl').text()).trimEnd().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toMatchObject(
    details.map((detail) => ({ detail, time: '1970-01-01T00:00:00.000Z' })),
  );
});
