import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { EXTENSION_ORIGIN } from '../../lib/protocol/extension.ts';
import { openStorage } from '../../server/store/open.ts';
import { clientOf, databaseFor, pairDevice, serve, tempDir } from './harness.ts';

const refusal = (status, pattern) => ({ status, body: { error: expect.stringMatching(pattern) } });
const pair = (server, code) => server.request('POST', '/api/v1/pair', { code }, { Authorization: '' });

test('a foreign Origin or Host is refused, even with the token', async () => {
  const server = await serve({ publicUrl: 'https://agent.example.test' });
  async function send(headers) {
    const options = { headers: { Authorization: `Bearer ${server.token}`, ...headers } };
    const [response] = await once(get(`${server.url}/api/v1/sessions`, options), 'response');
    return { status: response.statusCode, body: await json(response) };
  }
  for (const Origin of [EXTENSION_ORIGIN, server.url, 'https://agent.example.test']) {
    expect((await send({ Origin })).status).toBe(200);
  }
  for (const Origin of ['null', 'http://127.0.0.1:1', 'https://shop.example.test', 'chrome-extension://other']) {
    expect(await send({ Origin })).toEqual(refusal(403, /Web pages/));
  }
  for (const Host of ['agent.example.test', 'localhost:9080']) expect((await send({ Host })).status).toBe(200);
  for (const Host of ['shop.example.test', 'localhost.example.test']) {
    expect(await send({ Host })).toEqual(refusal(403, /--public-url/));
  }
});

test('an extension with an id from a store is let in only once it is named', async () => {
  const [named, other] = ['a'.repeat(32), 'b'.repeat(32)];
  const server = await serve({ extensionId: named });
  const from = (id) => server.request('GET', '/api/v1/sessions', undefined, { Origin: `chrome-extension://${id}` });
  expect((await from(named)).status).toBe(200);
  expect(await from(other)).toMatchObject(refusal(403, new RegExp(`--extension-id ${other}`)));
});

test('bodies are bounded and parsed, with or without a length', async () => {
  const server = await serve();
  expect(await pair(server, 'x'.repeat(5000))).toEqual(refusal(413, /larger than/));
  async function chunked(text) {
    const init = { method: 'POST', body: new Blob([text]).stream(), duplex: 'half' };
    const response = await fetch(`${server.url}/api/v1/pair`, init);
    return { status: response.status, body: await response.json() };
  }
  expect(await chunked('x'.repeat(5000))).toEqual(refusal(413, /larger than/));
  expect(await chunked('{')).toEqual(refusal(400, /not valid JSON/));
  expect((await chunked(JSON.stringify({ code: await server.createPairingCode() }))).status).toBe(200);
});

test("tokens survive a restart, in private files that hold only a device token's hash", async () => {
  const before = await serve();
  const { token } = await pairDevice(before);
  await before.close();
  const after = await serve({ dataDir: before.dataDir });
  expect(after.token).toBe(before.token);
  expect((await clientOf({ url: after.url, token }).request('GET', '/api/v1/sessions')).status).toBe(200);
  for (const name of readdirSync(after.dataDir)) {
    const path = join(after.dataDir, name);
    expect([name, statSync(path).mode & 0o777, readFileSync(path).includes(token)]).toEqual([name, 0o600, false]);
  }
});

test('a start that cannot work says what to do, and leaves the data folder free', async () => {
  const dataDir = tempDir();
  const port = Number(new URL((await serve()).url).port);
  await expect(serve({ dataDir, port })).rejects.toThrow(/already in use.*--port/);
  await expect(serve({ dataDir, publicUrl: 'agent.example.test' })).rejects.toThrow(/--public-url/);
  await (await serve({ dataDir })).close();

  const { db } = await openStorage({ dataDir, databaseUrl: await databaseFor(dataDir) });
  await sql`insert into kysely_migration values ('999-future', '2099-01-01')`.execute(db);
  await db.destroy();
  await expect(serve({ dataDir })).rejects.toThrow(/newer Sidescope. Update/);
});
