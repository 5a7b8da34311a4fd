import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { formatRequest } from '../../../lib/core/editor/format-request.ts';
import { parseRequest } from '../../../lib/core/editor/parse-request.ts';
import { scratchFolder } from '../../support/command.ts';
import { startTarget } from '../../support/target.ts';

const target = await startTarget();
const folder = scratchFolder();
afterAll(async () => {
  await target.close();
  folder.remove();
});

const HOSTILE = `'; touch made; '$(touch made)\`touch made\`"!! \\`;
const PATH = '/a?b[0]={c}&d=$(id);e';
const BODIES = {
  'quotes and a line feed': Buffer.from("5% of D:\\tmp, it's\n"),
  'shell syntax': Buffer.from(`${HOSTILE}\r\n\u001B[201~é\u202E`),
  'a leading @': Buffer.from('@made'),
  'bytes that are not UTF-8': Buffer.from([0xff, 0x80, 0x0a, 0x61]),
  'every byte': Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)),
  'more than one argument can hold': Buffer.from('x'.repeat(200_000)),
};

const requestWith = (body, changes = {}) => ({
  method: 'PUT',
  url: target.origin + PATH,
  headers: [
    [':path', '/'],
    ['X-Note', HOSTILE],
    ['X-Empty', ''],
    ['cookie', 'a=1'],
    ['cookie', 'b=2'],
    ['Content-Length', '1'],
  ],
  body: { bytes: Uint8Array.from(body) },
  ...changes,
});

function expectReceived(body) {
  const received = target.requests.pop();
  expect(received).toMatchObject({
    method: 'PUT',
    url: PATH,
    headers: { 'x-note': HOSTILE, 'x-empty': '', cookie: 'a=1; b=2' },
  });
  expect(received.body.equals(body)).toBe(true);
  return received;
}

describe.each(Object.keys(BODIES))('a body with %s', (kind) => {
  test.skipIf(process.platform === 'win32')('is sent by the copied curl command, which does nothing else', async () => {
    const shell = spawn('bash', [], {
      cwd: folder.path,
      env: { PATH: process.env.PATH },
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    shell.stdin.end(formatRequest(requestWith(BODIES[kind]), 'curl'));
    expect(await once(shell, 'close')).toEqual([0, null]);
    expect(expectReceived(BODIES[kind]).headers['content-type']).toBeUndefined();
    expect(readdirSync(folder.path)).toEqual([]);
  });

  test('is sent by the copied fetch call', async () => {
    const code = formatRequest(requestWith(BODIES[kind]), 'fetch');
    await runInNewContext(`(async () => { ${code} })()`, { fetch, atob });
    expectReceived(BODIES[kind]);
  });
});

test('what would not survive the copy is refused', () => {
  expect(() => formatRequest(requestWith([], { url: '-K made' }), 'curl')).toThrow('http or https');
  expect(() => formatRequest(requestWith([], { headers: [['@made', '1']] }), 'curl')).toThrow('not a valid');
  expect(() => formatRequest(requestWith([0xff]), 'raw')).toThrow('binary');
});

test('a copied request pastes back the same', async () => {
  const text = fc.string({ unit: 'binary' });
  const body = fc.oneof(
    fc.uint8Array(),
    text.map((value) => new TextEncoder().encode(value)),
    fc.string().map((value) => new TextEncoder().encode(value)),
  );
  await fc.assert(
    fc.property(body, fc.string(), (bytes, value) => {
      const request = requestWith(bytes, { headers: [['X', value.trim()]] });
      expect(parseRequest(formatRequest(request, 'curl'))).toEqual({ request, notes: [] });
    }),
    { seed: 1, numRuns: 1000 },
  );
  const request = requestWith(BODIES['shell syntax']);
  expect(parseRequest(formatRequest(request, 'raw')).request).toMatchObject({ url: request.url, body: request.body });
});
