import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { newKey, unseal } from '../../lib/core/callbacks/seal.ts';
import { ADDRESS_LIFE_MS, CALLBACK_REPLY, publicKey } from '../../lib/protocol/callbacks.ts';
import { runCommand, runServe } from '../support/command.ts';
import { freePort } from '../support/target.ts';
import { clientOf, pairDevice, serve, storedBy, tempDir, until } from './harness.ts';

const key = await newKey();
const order = (client, fields = {}) =>
  client.request('POST', '/api/v1/callbacks/addresses', { inbox: 'a', key: publicKey.parse(key), count: 1, ...fields });
const addressOf = async (client) => (await order(client)).body.addresses[0];
const collect = async (client, fields = {}) =>
  (await client.request('POST', '/api/v1/callbacks/collect', { inbox: 'a', kept: [], ...fields })).body.interactions;
const opened = async (client) => Promise.all((await collect(client)).map(({ sealed }) => unseal(sealed, key)));
const listening = (options = {}) => serve({ callbacks: { port: 0 }, ...options });

test('the listener is off until it is configured', async () => {
  const server = await serve();
  expect((await server.request('GET', '/api/v1/callbacks')).body).toEqual({ listener: null });
  expect(await order(server)).toEqual({ status: 409, body: { error: expect.stringContaining('--callback-port') } });
});

test('a request is sealed, outlives a restart, and is given again until it is kept', async () => {
  const first = await listening();
  const { url, id } = await addressOf(first);
  await fetch(`${url}.png?q=query-marker`, {
    method: 'PUT',
    headers: { Cookie: 'header-marker' },
    body: 'body-marker',
  });
  const disk = Object.values(await storedBy(first)).join();
  expect(disk).toContain(id);
  for (const text of ['-marker', btoa('body-marker'), key.d]) expect(disk).not.toContain(text);
  await first.close();

  const server = await serve({ dataDir: first.dataDir });
  expect(await opened(server)).toMatchObject([
    {
      from: '127.0.0.1',
      method: 'PUT',
      target: `/${id}.png?q=query-marker`,
      headers: expect.arrayContaining([['Cookie', 'header-marker']]),
      body: btoa('body-marker'),
    },
  ]);
  const [waiting] = await collect(server);
  await expect(unseal(waiting.sealed, await newKey())).rejects.toThrow('decryption');
  expect(await collect(server, { kept: [waiting.id] })).toEqual([]);
});

test('every path gets the same reply, and an unknown one stores nothing', async () => {
  const server = await listening();
  const { id } = await addressOf(server);
  const replies = [];
  for (const path of [id, '', 'healthz', 'api/v1/sessions', 'mcp', 'f'.repeat(24), `x/${id}`, '<b>?<i>']) {
    const headers = { Authorization: `Bearer ${server.token}`, Origin: 'http://page.test' };
    const response = await fetch(`${server.callbackUrl}/${path}`, { headers });
    const { date: _, ...rest } = Object.fromEntries(response.headers);
    replies.push({ status: response.status, headers: rest, text: await response.text() });
  }
  expect(replies[0]).toMatchObject({ status: 200, text: CALLBACK_REPLY, headers: { 'content-type': 'text/plain' } });
  expect(new Set(replies.map((reply) => JSON.stringify(reply))).size).toBe(1);
  expect(await collect(server)).toHaveLength(1);
});

test('only the device and the engagement that made an address get its requests', async () => {
  const server = await listening();
  const other = await pairDevice(server);
  await fetch((await addressOf(server)).url);
  const [{ id }] = await collect(server);
  expect([await collect(other, { kept: [id] }), await collect(server, { inbox: 'b' })]).toEqual([[], []]);
  expect(await collect(server)).toHaveLength(1);
  expect((await order(clientOf({ url: server.url, token: 'none' }))).status).toBe(401);
});

test('an address keeps 20 requests, and after 30 days none, even with the listener off', async () => {
  const server = await listening();
  const [busy, late] = (await order(server, { count: 1000 })).body.addresses;
  await Promise.all(Array.from({ length: 30 }, () => fetch(busy.url)));
  expect(await collect(server)).toHaveLength(20);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ADDRESS_LIFE_MS });
  onTestFinished(() => void vi.useRealTimers());
  await fetch(late.url);
  expect(await collect(server)).toHaveLength(20);
  await server.close();
  expect(await collect(await serve({ dataDir: server.dataDir }))).toEqual([]);
});

test.each([
  { sent: 40_000, kept: 32_768, why: 'first 32 KiB' },
  { sent: 5, kept: 5, why: 'broke off' },
])('a body of which $sent bytes come is kept in part, and says why', async ({ sent, kept, why }) => {
  const server = await listening();
  const { port, pathname } = new URL((await addressOf(server)).url);
  const socket = connect(Number(port), '127.0.0.1').on('error', () => {});
  socket.write(`POST ${pathname} HTTP/1.1\r\nContent-Length: 1000000\r\nExpect: 100-continue\r\n\r\n`);
  await once(socket, 'data');
  socket.end('x'.repeat(sent));
  const [request] = await until(async () => (await collect(server)).length > 0 && opened(server));
  expect([atob(request.body).length, request.incomplete]).toEqual([kept, expect.stringContaining(why)]);
});

test.each([{ count: 0 }, { count: 1001 }, { key: { ...publicKey.parse(key), x: 'A'.repeat(43) } }])(
  'an order with %o is refused',
  async (fields) => expect((await order(await listening(), fields)).status).toBe(400),
);

test('settings that cannot work name their option', async () => {
  const { url } = await serve();
  await expect(serve({ callbacks: { port: Number(new URL(url).port) } })).rejects.toThrow('--callback-port');
  await expect(serve({ callbacks: { port: 0, publicUrl: 'http://a.test/hooks' } })).rejects.toThrow('no path');
  const { status, stderr } = await runCommand(['serve', '--data-dir', tempDir(), '--callback-host', '::1']).ended;
  expect([status, stderr]).toEqual([1, expect.stringContaining('Give --callback-port too')]);
});

test('the environment turns it on, and a public URL goes into the addresses', async () => {
  const port = await freePort();
  const env = { SIDESCOPE_CALLBACK_PORT: String(port), SIDESCOPE_CALLBACK_URL: 'https://Hooks.test/' };
  const command = await runServe({ dataDir: tempDir(), env });
  onTestFinished(async () => {
    await command.kill();
  });
  const client = clientOf(command);
  const { id, url } = await addressOf(client);
  await fetch(`http://127.0.0.1:${port}/${id.toUpperCase()}`);
  expect([url, (await collect(client)).length]).toEqual([`https://hooks.test/${id}`, 1]);
  expect(command.output.stdout).toContain('Callbacks: https://hooks.test\n');
});
