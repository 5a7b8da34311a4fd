import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import addFormats from 'ajv-formats';
import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import Papa from 'papaparse';
import { expect, test, vi } from 'vitest';
import { renderReport } from '../../../lib/core/reports/render.ts';
import { message, request, SHOP, vaultOf } from '../secrets/builders.ts';
import { AT, finding, hostileText, input, inputOf, proof, recorded } from './builders.ts';

const SAMPLES = process.env.SIDESCOPE_SAMPLES;
const render = async (format, from) => (await renderReport(format, from)).text;

const engagement = input({
  exchanges: [recorded(1), recorded(2, request('/api/orders/7'), message('Not your order'))],
  findings: [
    finding({ id: 1, title: 'A guess', severity: 'critical', status: 'draft', evidence: [proof(99)] }),
    finding({ id: 2, title: 'A banner', severity: 'low', cwe: undefined, cvss: undefined, instances: [] }),
    finding({ id: 3, retests: [{ at: AT, verdict: 'fixed', reason: 'It is refused.', evidence: [proof(2)] }] }),
  ],
  coverage: {
    period: { from: AT - 86_400_000, until: AT },
    exchanges: 1200,
    requestsSent: 4,
    unchecked: 5,
    routes: ['tested', 'seen', 'declared'].map((state) => ({ method: 'GET', url: `${SHOP}/${state}/{id}`, state })),
  },
});

test.each(['html', 'markdown'])(
  '%s tells confirmed from draft and open from fixed, and shows the gaps',
  async (format) => {
    const text = await render(format, engagement);
    for (const expected of [
      '8 March 2026 to 9 March 2026',
      'The test confirmed 2 findings: 1 high and 1 low.',
      'The most severe open finding is “A banner” (F2).',
      'Retests found 1 fixed.',
      '1 draft that the tester has not confirmed: 1 critical.',
      'Test requests were sent to 1 of 3 known routes.',
      'Sidescope sent 4 requests. 1 route was sent tests.',
      '1 route was discovered but never requested.',
      'The passive checks have not read 5 exchanges.',
      `${SHOP}/declared/{id}`,
      'CWE-639',
      '7.1 (CVSS:3.1/',
      'Not your order',
      'This exchange is no longer available.',
      'may hold live credentials',
    ])
      expect(text).toContain(expected);
    expect(text.split('Unconfirmed draft:')).toHaveLength(2);
  },
);

test('the HTML file loads nothing, and its policy allows only its own style', async () => {
  const html = await render('html', engagement);
  const all = DomUtils.findAll(() => true, parseDocument(html).children);
  const style = DomUtils.textContent(all.find(({ name }) => name === 'style'));
  const hash = createHash('sha256').update(style).digest('base64');
  expect(all.find(({ attribs }) => attribs['http-equiv']).attribs.content).toContain(
    `default-src 'none'; style-src 'sha256-${hash}'`,
  );
  expect(html).not.toMatch(/<script|<link|src=|style=|url\(|@import/);
  const ids = all.map(({ attribs }) => `#${attribs.id}`);
  expect(all.filter(({ attribs }) => attribs.href && !ids.includes(attribs.href))).toEqual([]);
  expect(html).toContain('<mark>&quot;owner&quot;:&quot;bob&quot;</mark>');
});

test('CSV and JSON list confirmed findings first, worst first', async () => {
  expect(Papa.parse(await render('csv', engagement), { header: true }).data).toMatchObject([
    { id: 'F3', cvss_score: '7.1', retest: 'fixed', steps: '1. Sign in as Alice.\n2. Ask for order 7.' },
    { id: 'F2', cwe: '' },
    { id: 'F1', status: 'unconfirmed draft' },
  ]);
  expect(JSON.parse(await render('json', engagement))).toMatchObject({
    format: 'sidescope-report',
    version: 1,
    masked: false,
    findings: [{ id: 'F3', retests: [{ evidence: [{ exchange: { status: 200 } }] }] }, { id: 'F2' }, { id: 'F1' }],
  });
});

test('SARIF has the exchange, the weakness and the rating that the tester gave', async () => {
  const [{ results, tool, taxonomies }] = JSON.parse(await render('sarif', engagement)).runs;
  expect(tool.driver.rules.map(({ properties }) => properties['security-severity'])).toEqual(['7.1', '2.0', '9.5']);
  expect(taxonomies[0].taxa).toEqual([{ id: '639' }]);
  expect(results).toMatchObject([
    { kind: 'pass', level: 'none', taxa: [{ id: '639' }] },
    {
      level: 'note',
      locations: [{ physicalLocation: { artifactLocation: { uri: `${SHOP}/api/orders/7` } } }],
      webRequest: { method: 'GET' },
      webResponse: { statusCode: 200, body: { text: '{"owner":"bob"}' } },
    },
    { level: 'error', message: { text: expect.stringMatching(/^Unconfirmed draft/) } },
  ]);
});

test.skipIf(!SAMPLES)('SARIF is valid against its schema, whatever the texts', async () => {
  const schema = JSON.parse(readFileSync(join(SAMPLES, 'sarif-schema/sarif-2.1.0.json'), 'utf8'));
  const validate = addFormats(new Ajv2020({ strict: false })).compile(schema);
  const expectValid = async (from) => {
    validate(JSON.parse(await render('sarif', from)));
    expect(validate.errors).toBeNull();
  };
  const urls = ['http://[::1]:81/a[]#b#c', 'https://{{secret:1}}@a.test/%', 'wss://é.test/😀', 'no url'];
  const instances = [...urls, ...urls].map((url) => ({ method: 'GET', url, exchangeId: 1 }));
  for (const from of [engagement, input({ findings: [] }), input({ findings: [finding({ instances })] })])
    await expectValid(from);
  await fc.assert(
    fc.asyncProperty(hostileText, (text) => expectValid(inputOf(() => text))),
    { seed: 3, numRuns: 100 },
  );
});

test('a report with no findings says so, and claims no more', async () => {
  const empty = input({ findings: [], lens: vaultOf().lens });
  const { name, mediaType, text } = await renderReport('html', empty);
  expect([name, mediaType]).toEqual(['example-shop-report-2026-03-09.html', 'text/html']);
  expect(text).toMatch(/No findings were confirmed.*does not show that there is no flaw.*No test requests were sent/s);
  expect(text).not.toMatch(/undefined|NaN|<table/);
  expect(await render('csv', empty)).toMatch(/^\uFEFFid,title,.*created_at\s*$/);
});

test('an exchange that many findings cite is read and masked once', async () => {
  const { lens } = vaultOf();
  const from = input({ lens, findings: Array.from({ length: 50 }, (_, index) => finding({ id: index + 1 })) });
  const [read, mask] = [vi.spyOn(from, 'exchange'), vi.spyOn(lens, 'body')];
  await render('html', from);
  expect([read.mock.calls.length, mask.mock.calls.length]).toEqual([1, 2]);
});
