import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bodyText } from '../../../lib/core/body-text.ts';
import { HarScanner, NOT_JSON } from '../../../lib/core/formats/har-scanner.ts';
import { sniff } from '../../../lib/core/formats/sniff.ts';
import { Tally } from '../../../lib/core/formats/tally.ts';
import { compileScope } from '../../../lib/core/scope/scope.ts';
import { burp, bytesOf, entry, fromHar, har, pairs, textOf } from './builders.ts';

const one = async (parts) => (await fromHar(har(entry(parts)))).exchanges[0];
const answered = async (headers, content, more = {}) =>
  (await one({ response: { headers: pairs(headers), content, ...more } })).response;

function reportOn(readings, rules = []) {
  const tally = new Tally(compileScope(rules));
  for (const reading of readings) tally.note(reading);
  return tally.report(readings.filter(({ exchange }) => exchange).length);
}

test('a byte-order mark and any spelling of the version are read', async () => {
  const entries = ['h3', 'http/2.0', '', 'HTTP/1.1'].map((httpVersion) => entry({ response: { httpVersion } }));
  const { exchanges } = await fromHar(`\uFEFF${har(...entries)}`, 1);
  expect(exchanges.map(({ response }) => response.protocol)).toEqual(['h3', 'h2', '', 'http/1.1']);
  expect(exchanges[0]).toMatchObject({ source: 'import', startedAt: Date.UTC(2024, 4, 22, 12, 41, 18, 352) });
});

test('a bad entry is skipped with its reason', async () => {
  expect(reportOn((await fromHar(har(entry(), { request: null }, entry()))).readings)).toMatchObject({
    summary: '2 imported, 1 skipped',
    notes: ['Entry 2 skipped: its "request" is missing or not valid.'],
  });
  const odd = har(null, 'a,]"', [1], entry({ request: { url: 'data:,x' } }), 'BROKEN', entry());
  expect(reportOn((await fromHar(odd.replace('"BROKEN"', '{"a":}'))).readings).notes).toEqual([
    'Entries 1, 2, 3 skipped: it is not an object.',
    'Entry 4 skipped: its URL is not a complete http, https, ws or wss address.',
    'Entry 5 skipped: it is not valid JSON.',
  ]);
});

test('the report offers rules for what is out of scope, but not for what is excluded', async () => {
  const urls = [
    'https://a.test/',
    'https://b.test:8443/',
    'https://b.test:8443/2',
    'https://in.test/',
    'https://in.test/pay',
  ];
  const { readings } = await fromHar(har(...urls.map((url) => entry({ request: { url } }))));
  const rules = [
    { effect: 'include', text: 'in.test' },
    { effect: 'exclude', text: 'https://in.test/pay' },
  ];
  expect(reportOn(readings, rules)).toEqual({
    summary: '5 imported',
    notes: [expect.stringMatching(/^1 exchange: Kept out of scope/)],
    outOfScope: ['b.test:8443', 'a.test'],
  });
});

test('numbers may be written as text', async () => {
  const exchange = await one({ time: '170.4', response: { status: '404' } });
  expect(exchange).toMatchObject({ durationMs: 170, response: { status: 404 } });
});

test('the origin is normalised and the path is not', async () => {
  const { request } = await one({ request: { url: 'HTTPS://Bücher.example:443/a/../b?x=|' } });
  expect(request.url).toBe('https://xn--bcher-kva.example/a/../b?x=|');
});

describe('a body', () => {
  test('is decoded once', async () => {
    const json = '{"note":"café"}';
    const headers = { 'Content-Type': 'application/json', 'Content-Encoding': 'gzip' };
    expect(bodyText(await answered(headers, { text: Buffer.from(json).toString('base64'), encoding: 'base64' }))).toBe(
      json,
    );
    expect(bodyText(await answered(headers, { text: json }))).toBe(json);
    const archive = gzipSync(json);
    const { body } = await answered(headers, { text: archive.toString('base64'), encoding: 'base64' });
    expect(body.bytes).toEqual(bytesOf(archive));
  });

  test.each([
    ['iso-8859-1', 'café €', '636166e92080'],
    ['windows-1251', 'да', 'e4e0'],
    ['Shift_JIS', 'a東京', '61938c8b9e'],
    ['utf-16le', 'aé', '6100e900'],
    ['no-such-charset', 'é', 'c3a9'],
  ])('in %s gets its own bytes back', async (charset, text, hex) => {
    const response = await answered({ 'Content-Type': `text/html; charset=${charset}` }, { text });
    expect([bodyText(response), response.body.bytes.toHex()]).toEqual([text, hex]);
  });

  test('that its charset cannot express stays readable, and says what changed', async () => {
    const headers = pairs({ 'Content-Type': 'text/html; charset=iso-8859-1' });
    const { response, remarks } = await one({ response: { headers, content: { text: '東京' } } });
    expect([bodyText(response), remarks]).toEqual(['東京', [expect.stringContaining('UTF-8')]]);
  });

  test.each([
    [{}, { size: 500 }, {}, 'the file does not hold its 500 bytes'],
    [{ 'Content-Length': '9' }, { size: 0, text: '' }, {}, 'the file does not hold its 9 bytes'],
    [{}, { size: -1 }, {}, 'the file does not hold it'],
    [{}, { size: 5000, text: 'abc' }, {}, 'the file holds 3 of its 5000 bytes'],
    [{}, { text: '%%%', encoding: 'base64' }, {}, 'the file has it as Base64 that is not valid'],
    [{}, { size: 0, text: '' }, {}, undefined],
    [{ 'Content-Length': '9' }, { size: 9 }, { status: 304 }, undefined],
  ])('with headers %j and content %j is marked as it should be', async (headers, content, more, incomplete) => {
    expect((await answered(headers, content, more)).body.incomplete).toBe(incomplete);
  });

  test('that was posted is marked when missing, and rebuilt from its fields', async () => {
    const post = async (request) => (await one({ request: { method: 'POST', ...request } })).request;
    expect((await post({ bodySize: 7 })).body.incomplete).toContain('7 bytes');
    const params = pairs({ q: 'a&b' });
    expect(textOf(await post({ postData: { mimeType: 'application/x-www-form-urlencoded', params } }))).toBe('q=a%26b');
    expect((await post({ postData: { mimeType: 'multipart/form-data', params } })).body.incomplete).toContain('fields');
  });
});

test("Chrome's WebSocket frames become stream messages", async () => {
  const frames = [
    { type: 'send', time: 1700000000.25, opcode: 1, data: 'hi' },
    { type: 'receive', time: 1700000001, opcode: 2, data: 'AP8=' },
  ];
  const { readings } = await fromHar(har(entry({ response: { status: 101 }, _webSocketMessages: frames })));
  expect(readings[0].messages).toEqual([
    { at: 1700000000250, direction: 'sent', kind: 'text', body: { bytes: bytesOf('hi') } },
    { at: 1700000001000, direction: 'received', kind: 'binary', body: { bytes: bytesOf([0, 255]) } },
  ]);
});

test('a file that is cut anywhere keeps the entries before the cut, and says so', async () => {
  const whole = har(entry(), entry(), entry());
  const ends = [...whole.matchAll(/"size":0\}\}\}/g)].map((match) => match.index + match[0].length);
  for (let length = 1; length < whole.length; length++) {
    const { exchanges, damage } = await fromHar(whole.slice(0, length));
    expect([exchanges.length, damage]).toEqual([
      ends.filter((end) => end <= length).length,
      expect.stringMatching(/cut/),
    ]);
  }
});

function parsePiece(piece) {
  try {
    return JSON.parse(Buffer.from(piece).toString());
  } catch {
    return NOT_JSON;
  }
}

test('the scanner finds what JSON.parse finds, wherever the chunks end', async () => {
  const tricky = fc.string({ unit: fc.constantFrom(...'"\\{}[],: é'.split(''), 'entries', 'log') });
  const value = fc.oneof(fc.jsonValue({ maxDepth: 3 }), tricky, fc.dictionary(tricky, tricky));
  const check = (entries, decoy, indent, size) => {
    const other = { log: { entries: [decoy] }, entries: [decoy] };
    const json = JSON.stringify({ other, log: { pages: [other], entries, decoy }, entries: [1] }, null, indent);
    const bytes = bytesOf(json);
    const scanner = new HarScanner();
    const found = [];
    for (let at = 0; at < bytes.length; at += size)
      found.push(...scanner.push(bytes.subarray(at, at + size), parsePiece));
    expect(found).toEqual(JSON.parse(json).log.entries);
    expect(scanner.isComplete).toBe(true);
  };
  // Entries that begin alike have their ends guessed, and those that hold their own kind are guessed wrongly.
  const alike = fc.letrec((tie) => ({
    item: fc.record(
      { a: fc.oneof({ maxDepth: 2 }, tricky, fc.array(tie('item'), { maxLength: 3 })) },
      { noNullPrototype: true },
    ),
  })).item;
  const entries = fc.array(fc.oneof({ arbitrary: alike, weight: 4 }, { arbitrary: value, weight: 1 }));
  const size = fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 41, max: 4000 }));
  await fc.assert(fc.asyncProperty(fc.oneof(fc.array(value), entries), value, fc.nat(2), size, check), {
    seed: 4,
    numRuns: 800,
  });
});

test.each([0, 2])('with an indentation of %i, wrong guesses are few, and a broken entry costs no other', (indent) => {
  const entries = Array.from({ length: 500 }, (_, id) => ({ id, list: id % 100 === 50 ? [{ id }, { id }] : [] }));
  const json = JSON.stringify({ log: { entries } }, null, indent).replace(/("id": ?)7,/, '$1seven,');
  let parsed = 0;
  const found = new HarScanner().push(bytesOf(json), (piece) => ++parsed && parsePiece(piece));
  expect(found).toEqual(entries.map((each) => (each.id === 7 ? NOT_JSON : each)));
  expect(parsed).toBeLessThanOrEqual(502);
});

test('any value in any field gives an exchange or a reason', async () => {
  const full = entry({
    request: { headers: pairs({ a: 'b' }), postData: { mimeType: 'a/b', text: 'x', params: pairs({ a: 'b' }) } },
    response: { content: { size: 1, text: 'eA==', encoding: 'base64' } },
    _webSocketMessages: [{ type: 'send', time: 1, opcode: 2, data: 'eA==' }],
  });
  const check = async (place, value) => {
    let seen = 0;
    const changed = JSON.stringify(full, (_, old) => (seen++ === place ? value : old));
    const { readings, damage } = await fromHar(`{"log":{"entries":[${changed}]}}`);
    expect([readings.length, damage]).toEqual([1, undefined]);
    const [{ exchange, skipped }] = readings;
    expect(skipped ?? new Date(exchange.startedAt).toISOString()).toMatch(/^its? |^\d{4}-/);
  };
  await fc.assert(fc.asyncProperty(fc.nat(32), fc.jsonValue({ maxDepth: 1 }), check), { seed: 4, numRuns: 600 });
});

describe('a file is known by its content', () => {
  test.each([
    ['har', `\uFEFF ${har()}`],
    ['har', gzipSync(har())],
    ['har', '{"comment":"first","log":{"entries":[]}}'],
    ['burp', burp([])],
    ['definition', '{"openapi":"3.0.0","components":{"log":{"entries":[]}}}'],
    ['definition', '# Shop\nswagger: "2.0"'],
    ['text', 'shop.example.test'],
  ])('as %s', async (kind, content) => expect(await sniff(new Blob([content]))).toBe(kind));

  test.each([
    [/empty/, ' '],
    [/zip/, 'PK\x03\x04'],
    [/UTF-16/, Buffer.from(`\uFEFF${har()}`, 'utf16le')],
  ])('or refused with %s', (reason, content) => expect(sniff(new Blob([content]))).rejects.toThrow(reason));
});
