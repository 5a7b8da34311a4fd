import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBurpTime } from '../../../lib/core/formats/burp-time.ts';
import { parseHead, unframe } from '../../../lib/core/formats/raw-http.ts';
import { burp, bytesOf, fromBurp, textOf } from './builders.ts';

const GET = 'GET / HTTP/1.1\r\nHost: shop.example.test\r\n\r\n';
const PLAIN = 'A marker: é';

const chunked = (...pieces) =>
  Buffer.concat(
    [...pieces, ''].flatMap((piece) =>
      [`${piece.length.toString(16)}\r\n`, piece, '\r\n'].map((part) => Buffer.from(part)),
    ),
  );

async function answered(headers, body) {
  const response = Buffer.concat([Buffer.from(`HTTP/1.1 200 OK\r\n${headers}\r\n\r\n`), Buffer.from(body)]);
  return (await fromBurp(burp([{ request: GET, response }]))).exchanges[0].response;
}

test.each([true, false])('items are read exactly, with base64="%s"', async (base64) => {
  const body = 'a\r\n\tb\t \0\u0085é<&>\r';
  const request = `POST /a/../b?q=1 HTTP/2\r\nCookie: a=1\r\nCookie: b=2\r\n\r\n${body}`;
  const response = 'HTTP/1.1 100 Continue\r\n\r\nHTTP/2 201 Made it\r\nX-Long: a\r\n b\r\n\r\nok';
  const file = burp([
    { request, response, base64, comment: 'a &amp; b' },
    { request: GET, base64 },
  ]);
  const { readings, damage } = await fromBurp(file, 3);
  expect(damage).toBeUndefined();
  expect(readings[0]).toMatchObject({
    annotation: { comment: 'a & b' },
    exchange: {
      source: 'import',
      startedAt: Date.UTC(2017, 0, 18, 7, 26, 21),
      request: {
        method: 'POST',
        url: 'https://shop.example.test/a/../b?q=1',
        headers: [
          ['Cookie', 'a=1'],
          ['Cookie', 'b=2'],
        ],
        body: { bytes: bytesOf(body) },
      },
      response: {
        status: 201,
        statusText: 'Made it',
        protocol: 'h2',
        headers: [['X-Long', 'a b']],
        body: { bytes: bytesOf('ok') },
      },
    },
  });
  expect(readings[1].exchange.error).toBe('The file holds no response.');
});

test('no entity is expanded', async () => {
  const dtd = '<!ENTITY a "lol"><!ENTITY b "&a;&a;"><!ENTITY c SYSTEM "outside.txt">';
  const { readings } = await fromBurp(burp([{ request: GET, comment: '&b; &c;' }], dtd));
  expect(readings[0].annotation).toEqual({ comment: '&b; &c;' });
});

test.each([
  ['Content-Encoding: gzip', gzipSync(PLAIN)],
  ['Content-Encoding: deflate', deflateSync(PLAIN)],
  ['Content-Encoding: deflate', deflateRawSync(PLAIN)],
  [
    'Content-Encoding: gzip\r\nTransfer-Encoding: chunked',
    chunked(gzipSync(PLAIN).subarray(0, 9), gzipSync(PLAIN).subarray(9)),
  ],
  ['Content-Encoding: gzip\r\nTransfer-Encoding: chunked', PLAIN],
  ['Content-Encoding: br', PLAIN],
])('a body under %j is decoded once', async (headers, body) => {
  expect((await answered(headers, body)).body).toEqual({ bytes: bytesOf(PLAIN) });
});

test.each([
  ['Content-Encoding: br', brotliCompressSync(PLAIN.repeat(9)), /still compressed.*replay/],
  ['Content-Encoding: gzip', gzipSync(Buffer.alloc(40e6)), /32 MiB/],
  ['Content-Length: 50', 'abc', /3 of the 50/],
  ['Transfer-Encoding: chunked', '3\r\nabc\r\n5\r\nd', /last chunk/],
])('a body under %j that is not whole says why', async (headers, body, why) => {
  expect((await answered(headers, body)).body.incomplete).toMatch(why);
});

test('a request whose lines end in a bare carriage return is skipped, and not read as one long URL', async () => {
  const { readings } = await fromBurp(burp([{ request: GET.replaceAll('\n', '') }]));
  expect(readings).toEqual([{ skipped: 'it has no HTTP request line' }]);
});

test('a bad item is skipped, and a cut file keeps what came before', async () => {
  const file = burp([{ request: '' }, { request: GET, response: 'nonsense' }, { request: GET }, { request: GET }]);
  const { readings, damage } = await fromBurp(file.slice(0, -60));
  expect(readings.map(({ skipped }) => skipped)).toEqual([
    'it has no HTTP request line',
    'its response has no HTTP status line',
    undefined,
  ]);
  expect(damage).toBe('it is cut short');
});

test.each([
  ['Wed Jan 18 09:26:21 GMT+05:30 2017', undefined, '03:56:21', false],
  ['Wed\u00A0Jan 18\u202F09:26:21  EET\u00A02017', undefined, '07:26:21', false],
  ['Wed Jan 18 09:26:21 PST 2017', undefined, '17:26:21', false],
  ['Wed Jan 18 09:26:21 CST 2017', 'Wed, 18 Jan 2017 01:26:25 GMT', '01:26:21', false],
  ['Wed Jan 18 09:26:21 CST 2017', undefined, '09:26:21', true],
])('the time %s, beside the date %s', (text, date, utc, isDoubted) => {
  const { time, doubt } = readBurpTime(text, date);
  expect([new Date(time).toISOString(), doubt !== undefined]).toEqual([`2017-01-18T${utc}.000Z`, isDoubted]);
});

test('any chunking gives the body back', async () => {
  const check = (pieces) => {
    const raw = Buffer.concat([Buffer.from('HTTP/1.1 200\nTransfer-Encoding: chunked\n\n'), chunked(...pieces)]);
    expect(unframe(parseHead(bytesOf(raw)))).toEqual({ bytes: bytesOf(Buffer.concat(pieces)) });
  };
  await fc.assert(fc.asyncProperty(fc.array(fc.uint8Array({ minLength: 1 })), check), { seed: 4 });
});

test('damage anywhere gives exchanges or reasons, and spares the item before it', async () => {
  const response = `HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nContent-Encoding: deflate\r\n\r\n2\r\nok\r\n0\r\n\r\n`;
  const file = burp([true, false, true].map((base64) => ({ request: GET, response, base64 })));
  const second = file.indexOf('</item>') + '</item>'.length;
  const noise = fc.string({ unit: fc.constantFrom(...'<>/&;"\r\n\0 f9é'.split(''), ']]>', '<a>'), maxLength: 5 });
  const check = async (at, removed, added) => {
    const { readings, exchanges } = await fromBurp(file.slice(0, at) + added + file.slice(at + removed), 97);
    expect(textOf(exchanges[0].response)).toBe('ok');
    for (const { skipped } of readings) expect(skipped ?? 'it ').toMatch(/^its? /);
  };
  await fc.assert(fc.asyncProperty(fc.integer({ min: second, max: file.length }), fc.nat(9), noise, check), {
    seed: 4,
    numRuns: 400,
  });
});
