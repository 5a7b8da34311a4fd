import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeBlob } from '../../../lib/core/formats/write-blob.ts';
import { withoutSlices } from '../../../lib/core/masked-exchange.ts';
import { Vault } from '../../../lib/core/secrets/vault.ts';
import { bytesOf, fromHar, toHar } from './builders.ts';

const SECRET = 'k7Qz9xLm2Vb8Rt4Wp6Ys';

const message = (content, headers = {}) => ({ headers: Object.entries(headers), body: { bytes: bytesOf(content) } });

function exchange({ url = 'https://shop.example.test/', sent = message(''), received = message(''), ...rest } = {}) {
  const response = { status: 200, statusText: 'OK', protocol: 'h2', ...received };
  const request = { method: 'POST', url, ...sent };
  return { startedAt: 1.7e12, durationMs: 5, source: 'import', resourceType: 'fetch', request, response, ...rest };
}

function masked(records) {
  const vault = new Vault([]);
  vault.learn(exchange({ sent: message('', { Cookie: `sid=${SECRET}` }) }));
  return toHar(records, withoutSlices(vault.lens));
}

test('a POST of bytes 00 FF 80 0A comes back the same, masked or not', async () => {
  const records = [{ exchange: exchange({ sent: message([0, 0xff, 0x80, 0x0a]) }) }];
  for (const file of [await toHar(records), await masked(records)]) {
    expect((await fromHar(file)).exchanges).toEqual([records[0].exchange]);
  }
});

test('an unmasked export imports back to the same records', async () => {
  const bytes = fc
    .oneof(fc.uint8Array(), fc.string({ unit: 'binary' }), fc.constant('\uFEFFa'), fc.string())
    .map(bytesOf);
  const body = fc.record({ bytes, incomplete: fc.constant('cut') }, { requiredKeys: ['bytes'] });
  const types = [
    'text/plain',
    'image/png',
    'multipart/form-data',
    'text/html;charset=latin1',
    'a/b;charset=utf-16be',
    'a/b;charset=sjis',
  ];
  const headers = fc.subarray(types, { maxLength: 1 }).map((chosen) => chosen.map((type) => ['Content-Type', type]));
  const half = fc.record({ headers, body });
  const url = fc.stringMatching(/^[!-~]{0,12}$/).map((path) => `https://shop.example.test/${path}`);
  const events = fc.array(
    fc.record({ at: fc.nat(), direction: fc.constant('received'), kind: fc.constant('tick'), body }),
    { maxLength: 2 },
  );
  const record = fc.record({
    exchange: fc.record({ url, sent: half, received: half }).map(exchange),
    annotation: fc.constant({ comment: 'look', tags: ['idor'] }),
    messages: events,
  });
  const check = async (records) => {
    expect((await fromHar(await toHar(records))).readings).toEqual(records.map((given) => ({ ...given, doubts: [] })));
  };
  await fc.assert(fc.asyncProperty(fc.array(record, { maxLength: 3 }), check), { seed: 4, numRuns: 300 });
});

test('a masked export holds the secret nowhere', async () => {
  const frame = (kind, content) => ({ at: 1, direction: 'sent', kind, body: { bytes: bytesOf(content) } });
  const file = await masked([
    {
      exchange: exchange({
        url: `wss://shop.example.test/${SECRET}?ref=${SECRET}`,
        sent: message(`{"a":"${SECRET}"}`, { Cookie: `lang=en; sid=${SECRET}` }),
        received: message(btoa(SECRET), { 'Set-Cookie': `sid=${SECRET}; HttpOnly`, Location: `/next?r=${SECRET}` }),
        error: SECRET,
        remarks: [SECRET],
      }),
      annotation: { comment: `was ${SECRET}`, tags: [SECRET] },
      messages: [frame('text', SECRET), frame('binary', `\0${SECRET}`), frame('binary', SECRET)],
    },
  ]);
  expect(file).not.toContain(SECRET);
  expect(file).not.toContain(btoa(SECRET).slice(0, 16));
  const [{ request, response, comment, _webSocketMessages: frames }] = JSON.parse(file).log.entries;
  expect(request.url).toBe('wss://shop.example.test/%7B%7Bsecret:1%7D%7D?ref=%7B%7Bsecret:1%7D%7D');
  expect([request.queryString, request.cookies[1], response.cookies[0], response.redirectURL, comment]).toMatchObject([
    [{ name: 'ref', value: '{{secret:1}}' }],
    { name: 'sid', value: '{{secret:1}}' },
    { name: 'sid', value: '{{secret:1}}', httpOnly: true },
    '/next?r={{secret:1}}',
    'was {{secret:1}}',
  ]);
  expect(frames.map(({ data }) => data)).toEqual(['{{secret:1}}', '', btoa('{{secret:1}}')]);
});

test.each([
  ['binary', message(`\0\x01${SECRET}`)],
  ['an image', message(SECRET, { 'Content-Type': 'image/png' })],
  ['UTF-16 with no charset', message(Buffer.from(SECRET, 'utf16le'))],
  ['compressed', message(gzipSync(SECRET.repeat(9)))],
  ['a byte range', message(SECRET.slice(0, 9), { 'Content-Range': 'bytes 0-8/20' })],
])('a body that is %s and may hold a secret is left out, and marked', async (_, received) => {
  const [{ response }] = (await fromHar(await masked([{ exchange: exchange({ received }) }]))).exchanges;
  expect(response.body).toEqual({ bytes: bytesOf(''), incomplete: expect.stringContaining('masked export') });
});

test('a failure while writing a file is passed on as it is', async () => {
  async function* texts() {
    yield 'a';
    throw new Error('Stopped here.');
  }
  await expect(writeBlob(texts(), 'application/gzip')).rejects.toThrow('Stopped here.');
});
