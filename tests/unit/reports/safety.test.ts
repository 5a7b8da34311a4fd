import * as fc from 'fast-check';
import { DomUtils, parseDocument } from 'htmlparser2';
import { marked } from 'marked';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { inline, prose } from '../../../lib/core/reports/markdown-text.ts';
import { renderReport } from '../../../lib/core/reports/render.ts';
import { reportFormat } from '../../../lib/protocol/report.ts';
import { message, request, TOKEN, vaultOf } from '../secrets/builders.ts';
import { finding, hostileText, input, inputOf, recorded } from './builders.ts';

const SEEDED = { seed: 11, numRuns: 100 };
const render = async (format, from) => (await renderReport(format, from)).text;
const elements = (html) => DomUtils.findAll(() => true, parseDocument(html).children);
/** Gives a function that deals the values out in turn. */
const dealer = (arbitrary) =>
  fc.array(arbitrary, { minLength: 60, maxLength: 60 }).map((values) => {
    let dealt = 0;
    return () => values[dealt++ % values.length];
  });
const hostileInput = dealer(hostileText).map((text) => inputOf(text));

test.each(reportFormat.options)('no planted secret, nor a piece of one, is in a masked %s report', async (format) => {
  const secret = fc.uint8Array({ minLength: 18, maxLength: 18 }).map((bytes) => `Zq${bytes.toBase64()}&<"_x`);
  const place = fc.record({
    // The lengths at which URLs, lines and bodies are cut.
    padding: fc.tuple(fc.constantFrom(50, 160, 400, 1500, 2000), fc.nat(50)).map(([cut, back]) => cut - back),
    spell: fc.constantFrom(String, encodeURIComponent, JSON.stringify, btoa),
  });
  await fc.assert(
    fc.asyncProperty(fc.noBias(secret), dealer(place), async (value, nextPlace) => {
      const vault = vaultOf();
      vault.add(value);
      const plant = () => {
        const { padding, spell } = nextPlace();
        return `${'.'.repeat(padding)} ${spell(value)}`;
      };
      const pieces = [value, encodeURIComponent(value), btoa(value)].map((form) => form.slice(0, 8).toLowerCase());
      const leaks = async (lens) => {
        const whole = JSON.stringify(await renderReport(format, inputOf(plant, lens))).toLowerCase();
        return pieces.some((piece) => whole.includes(piece));
      };
      expect([await leaks(vault.lens), await leaks(undefined)]).toEqual([false, true]);
    }),
    { ...SEEDED, numRuns: 25 },
  );
});

test('a secret that only a later text gives away is masked in an earlier one', async () => {
  const exchanges = [recorded(1, request('/'), message(`Welcome, ${TOKEN}`))];
  const findings = [finding({ title: TOKEN, remedy: `Revoke "access_token":"${TOKEN}"` })];
  expect(await render('json', input({ exchanges, findings, lens: vaultOf().lens }))).not.toContain(TOKEN);
});

test.each(reportFormat.options)('%s holds no control character', async (format) => {
  const text = await render(
    format,
    inputOf(() => 'a\u001b[2J\u009b\u0000\rb\u202e\u2028\ud800'),
  );
  expect(text.replaceAll(/\r?\n/g, '')).not.toMatch(/[\p{Cc}\p{Cs}\u202e\u2028]/u);
  expect(text).toContain('U+001B');
});

test.each([
  ['html', (text) => text],
  ['markdown', (text) => marked.parse(text)],
])('no text changes the structure of the %s report', async (format, toHtml) => {
  const structure = async (from) =>
    elements(toHtml(await render(format, from)))
      .map(({ name, attribs }) => [name, ...Object.keys(attribs)].join(' '))
      .filter((element) => !['p', 'p class', 'br', 'code', 'mark', 'i'].includes(element));
  const expected = await structure(inputOf(() => 'plain'));
  await fc.assert(
    fc.asyncProperty(hostileInput, async (from) => {
      expect(await structure(from)).toEqual(expected);
    }),
    SEEDED,
  );
});

test('Markdown shows text as it was written', async () => {
  const shown = (markdown) => DomUtils.textContent(parseDocument(marked.parse(markdown))).replaceAll(/\s/g, '');
  await fc.assert(
    fc.property(hostileText, (text) => {
      const expected = text.replaceAll(/\s/g, '');
      expect([shown(prose(text)), shown(`| ${inline(text)} |\n| - |`)]).toEqual([expected, expected]);
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

test('no CSV cell is a formula, or too long for a spreadsheet', async () => {
  const findings = [finding({ title: '=1+1', description: ' \n@SUM(A1)', remedy: '-'.repeat(50_000), host: '+a' })];
  const [row] = Papa.parse(await render('csv', input({ findings })), { header: true }).data;
  expect(row).toMatchObject({ title: "'=1+1", description: "' \n@SUM(A1)", host: "'+a" });
  expect(row.remedy.length).toBeLessThan(32_767);
});

test('a SARIF message has no placeholder and no link', async () => {
  const findings = [finding({ title: String.raw`{0} [a](1) \[b](2)`, description: '' })];
  const [run] = JSON.parse(await render('sarif', input({ findings }))).runs;
  const escaped = String.raw`{{0}} \[a\](1) \\\[b\](2)`;
  expect([run.results[0].message.text, run.tool.driver.rules[0].shortDescription.text]).toEqual([escaped, escaped]);
});
