import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addUser, BEHIND_PROXY, codeFor, deviceOf, pair, refusal, statusOf, users } from './accounts-support.ts';
import { ofType, pairDevice, replies, scripted, serve, tempDir, until } from './harness.ts';
import { connectPeer, never } from './peer.ts';

function travel(ms) {
  vi.setSystemTime(Date.now() + ms);
  onTestFinished(() => void vi.useRealTimers());
}

test("a database from before accounts gives its devices and sessions to the owner's", async () => {
  const dataDir = tempDir();
  const file = new DatabaseSync(join(dataDir, 'sessions.db'));
  file.exec(readFileSync(new URL('fixtures/001.sql', import.meta.url), 'utf8'));
  file.prepare('insert into devices values (?, ?, 0)').run('0ld-device', hash('sha256', 'old-token'));
  file.close();

  const server = await serve({ dataDir, databaseUrl: undefined });
  const old = deviceOf(server, 'old-token');
  expect(replies((await old.read('idle')).events)).toEqual(['First answer', 'Second answer']);
  expect((await old.request('GET', '/api/v1/model')).body.editable).toBe(true);
  expect((await users(server, { action: 'list' })).join('\n')).toMatch(/^owner: active.*\n {2}device 0ld-devi/);
  expect((await (await addUser(server, 'alice')).request('GET', '/api/v1/sessions')).body.sessions).toEqual([]);
});

test('a name is one user however it is typed, and a mistake is explained', async () => {
  const server = await serve();
  await addUser(server, ' Zoë@Example.test ');
  await expect(addUser(server, 'zoe\u0308@example.test')).rejects.toThrow(/already a user.*users pair/);
  await expect(addUser(server, 'two\nlines')).rejects.toThrow(/A name is/);
  await expect(codeFor(server, 'nobody')).rejects.toThrow(/no user "nobody"/);
  await expect(users(server, { action: 'revoke', name: 'owner' })).rejects.toThrow(/cannot be revoked/);
  await expect(users(server, { action: 'revoke', name: 'owner', device: '' })).rejects.toThrow(/no such device/);
});

test('a pairing code works once, however it is typed, for its own account', async () => {
  const server = await serve();
  const alice = await addUser(server, 'alice');
  const id = await alice.create();
  const typed = ` ${(await codeFor(server, 'alice')).toLowerCase().replace('-', ' – ')}\n`;
  const tries = await Promise.all([pair(server, typed), pair(server, typed), pair(server, typed)]);
  const [first, ...others] = tries.toSorted((a, b) => a.status - b.status);
  expect(others).toEqual(Array(2).fill(refusal(401, /wrong or has been used/)));
  expect((await deviceOf(server, first.body.token).read(id)).id).toBe(id);

  expect((await pair(server, ` ${alice.token}\n`)).body).toEqual({ token: alice.token });
  expect(await pair(server, '0'.repeat(64))).toEqual(refusal(401, /token is wrong/));

  const stale = await codeFor(server, 'alice');
  travel(11 * 60_000);
  expect(await pair(server, stale)).toEqual(refusal(401, /expired/));
});

test("wrong guesses void only the code that they come near, and hold up only the guesser's address", async () => {
  const server = await serve(BEHIND_PROXY);
  const [guessed, other, later] = await Promise.all([1, 2, 3].map(() => codeFor(server, 'owner')));
  for (let n = 1; n <= 5; n++) await pair(server, `${guessed.slice(0, 4)}-0000`, `192.0.2.${n}`);
  expect((await pair(server, guessed, '192.0.2.6')).status).toBe(401);

  // What the client writes before the proxy's own entry counts for nothing.
  for (let n = 1; n <= 5; n++) await pair(server, 'wrong', `192.0.2.${n}, 2001:db8::${n}`);
  expect(await pair(server, other, '[2001:db8::9]:50000')).toEqual(refusal(429, /Too many wrong.*again in \d+ s/));
  expect((await pair(server, other, '192.0.2.7')).status).toBe(200);
  travel(61_000);
  expect((await pair(server, later, '2001:db8::9')).status).toBe(200);
});

test('with no proxy, a forwarded address is not believed', async () => {
  const server = await serve();
  for (let n = 1; n <= 5; n++) await pair(server, 'wrong', `192.0.2.${n}`);
  expect((await pair(server, 'wrong', '192.0.2.6')).status).toBe(429);
});

test('revoking a device cuts its streams alone, and revoking the account cuts the rest and stops its run', async () => {
  const model = await scripted(never);
  const server = await serve({ env: model.env });
  const laptop = await addUser(server, 'alice');
  const desktop = deviceOf(server, (await pair(server, await codeFor(server, 'alice'))).body.token);
  const bob = await addUser(server, 'bob');
  const outside = await laptop.stream('/mcp', () => {}, { Accept: 'text/event-stream' });
  const lost = [await laptop.watch(), await connectPeer(laptop), outside];
  const peer = await connectPeer(desktop);
  const bobs = await bob.watch();
  const id = await desktop.create();
  await peer.claim(id);
  await desktop.post(id, 'Hello');
  await until(() => model.requests.length === 1);

  const [, device] = /device (\w+)/.exec((await users(server, { action: 'list' }))[1]);
  await users(server, { action: 'revoke', name: 'alice', device });
  expect(await statusOf(laptop)).toBe(401);
  expect(await Promise.all(lost.map(({ ended }) => ended))).toEqual(['cut', 'cut', 'cut']);
  expect(await desktop.read(id)).toMatchObject({ running: true, connectionId: peer.id });

  const unused = await codeFor(server, 'alice');
  await users(server, { action: 'revoke', name: 'Alice' });
  expect(await peer.ended).toBe('cut');
  await until(() => readFileSync(join(server.dataDir, 'server.log'), 'utf8').includes("revoked account's run stopped"));
  await expect(addUser(server, 'alice')).rejects.toThrow(/has been revoked/);

  const restored = deviceOf(server, (await users(server, { action: 'restore', name: 'alice' })).at(-1));
  expect((await restored.settle(id)).at(-1).outcome).toEqual({ type: 'cancelled' });
  expect([await statusOf(desktop), (await pair(server, unused)).status]).toEqual([401, 401]);
  await bob.request('PATCH', `/api/v1/sessions/${await bob.create()}`, { title: 'Still here' });
  await until(() => bobs.events.length > 0);
});

test('a spent budget pauses the run until it is raised, or the month turns', async () => {
  const model = await scripted(() => ({ text: 'Hi', usage: { prompt_tokens: 900, completion_tokens: 100 } }));
  const server = await serve({ env: model.env });
  const alice = await addUser(server, 'alice');
  await users(server, { action: 'budget', name: 'alice', tokens: 2000 });
  await connectPeer(alice);
  await alice.chat(await alice.create(), 'One');
  const id = await alice.create();
  await alice.chat(id, 'Two');

  const [pause] = ofType(await alice.chat(id, 'Three'), 'RUN_FINISHED').at(-1).outcome.interrupts;
  expect(pause.message).toMatch(/budget of 2,000 model tokens.*operator/);
  expect(model.requests).toHaveLength(2);
  expect((await users(server, { action: 'list' }))[0]).toBe('alice: active, 2,000 of 2,000 model tokens this month');

  await users(server, { action: 'budget', name: 'alice', tokens: 3000 });
  await alice.request('POST', `/api/v1/sessions/${id}/resume`);
  expect(replies(await alice.settle(id))).toEqual(['Hi', 'Hi']);
  travel(31 * 24 * 60 * 60_000);
  expect(replies(await alice.chat(id, 'Four'))).toHaveLength(3);
  expect((await users(server, { action: 'list' }))[0]).toContain('1,000 of 3,000');
});

test('a reply that is stopped counts against the budget', async () => {
  const model = await scripted(() => ({ text: 'word '.repeat(500), chunkDelayMs: 50 }));
  const server = await serve({ env: model.env });
  const alice = await addUser(server, 'alice');
  await connectPeer(alice);
  const id = await alice.create();
  await alice.post(id, 'Go');
  await until(async () => replies((await alice.request('GET', `/api/v1/sessions/${id}`)).body.events).length > 0);
  await alice.request('POST', `/api/v1/sessions/${id}/stop`);
  await expect.poll(async () => (await users(server, { action: 'list' }))[0]).toMatch(/active, [1-9][\d,]{2,} /);
});

test('only the operator changes the model or the users', async () => {
  const server = await serve();
  const [browser, alice] = [await pairDevice(server), await addUser(server, 'alice')];
  const setup = { provider: 'ollama', name: 'one' };
  expect((await browser.request('PUT', '/api/v1/model', setup)).status).toBe(200);
  expect(await alice.request('PUT', '/api/v1/model', { ...setup, name: 'two' })).toEqual(refusal(403, /operator/));
  expect((await alice.request('GET', '/api/v1/model')).body).toMatchObject({ current: setup, editable: false });
  for (const client of [browser, alice]) await expect(addUser(client, 'eve')).rejects.toThrow(/Only the operator/);
});
