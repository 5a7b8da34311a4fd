import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCommand } from '../support/command.ts';
import { startNginx } from '../support/nginx.ts';
import { query } from '../support/postgres.ts';
import { startRelay } from '../support/relay.ts';
import { freePort, startTarget } from '../support/target.ts';
import { addUser, deviceOf, pair, refusal, statusOf } from './accounts-support.ts';
import { calling, databaseFor, onPostgres, scripted, serve, tempDir, until } from './harness.ts';
import { connectClient } from './outside-clients.ts';
import { connectPeer, never, result } from './peer.ts';

const SLOW_MACHINE_MS = 120_000;

async function replica(env, dataDir = tempDir()) {
  const command = runCommand(['serve', '--port', '0', '--data-dir', dataDir], { SIDESCOPE_DRAIN_SECONDS: '0', ...env });
  onTestFinished(() => command.kill('SIGKILL'));
  const { url } = JSON.parse((await command.printed(/^.*"msg":"listening".*$/m))[0]);
  return { ...command, url, dataDir };
}

async function users(env, ...args) {
  const { stdout, stderr, status } = await runCommand(['users', ...args], env).ended;
  expect([status, stderr]).toEqual([0, '']);
  return stdout.trimEnd().split('\n').at(-1);
}

describe.runIf(onPostgres)("a team's replicas", { timeout: SLOW_MACHINE_MS }, () => {
  test('share accounts, codes and revocations, and trust nothing on their disks', async () => {
    const env = { DATABASE_URL: await databaseFor(tempDir()) };
    const onceALaptop = tempDir();
    const ownerToken = 'a'.repeat(64);
    writeFileSync(join(onceALaptop, 'owner-token.json'), JSON.stringify({ version: 1, token: ownerToken }));
    writeFileSync(join(onceALaptop, 'model.json'), JSON.stringify({ version: 1, provider: 'ollama', name: 'old' }));
    const [one, two, token] = await Promise.all([replica(env, onceALaptop), replica(env), users(env, 'add', 'alice')]);
    expect([await statusOf(deviceOf(one, ownerToken)), readdirSync(two.dataDir)]).toEqual([401, []]);

    const code = await users(env, 'pair', 'owner');
    const tries = await Promise.all([one, two].map((server) => pair(deviceOf(server, ''), code)));
    expect(new Set(tries.map(({ status }) => status))).toEqual(new Set([200, 401]));
    const owner = deviceOf(one, tries.find(({ status }) => status === 200).body.token);
    expect((await owner.request('GET', '/api/v1/model')).body).toMatchObject({ current: null, editable: false });
    const setup = { provider: 'ollama', name: 'new' };
    expect(await owner.request('PUT', '/api/v1/model', setup)).toEqual(refusal(403, /operator/));

    const streams = [await deviceOf(one, token).watch(), await connectPeer(deviceOf(two, token))];
    await users(env, 'revoke', 'alice');
    expect(await Promise.all(streams.map(({ ended }) => ended))).toEqual(['cut', 'cut']);
  });

  test('cancel the outside calls of one that is killed, and tell their clients so', async () => {
    const survivor = await serve();
    const alice = await addUser(survivor, 'alice');
    const peer = await connectPeer(alice, { gated: never });
    const doomed = await replica({ DATABASE_URL: survivor.databaseUrl });
    const balancer = await startRelay(doomed.url);
    onTestFinished(() => balancer.close());
    const place = { url: balancer.origin, token: alice.token };
    const clients = [await connectClient(1, 'http', place), await connectClient(2, 'http', place)];
    const answers = Promise.all(clients.map(({ call }) => call('gated', {}, { timeout: 20_000 })));
    await until(() => peer.calls.length === 2);

    balancer.moveTo(survivor.url);
    await doomed.kill('SIGKILL');
    const told = result(expect.stringMatching(/broke during the call.*may or may not have run/), 'unknown');
    expect(await answers).toMatchObject([told, told]);
    await until(() => peer.cancellations().length === 2);
    expect(peer.calls).toHaveLength(2);
    const stray = await alice.request('GET', '/mcp', undefined, { 'Last-Event-ID': 'stray' });
    expect(stray).toEqual(refusal(400, /Last-Event-ID/));
  });

  test("leave no search terms in nginx's log when they fail", async () => {
    const [port, broken] = [await freePort(), await startTarget((_, response) => response.destroy())];
    onTestFinished(() => broken.close());
    const nginx = await startNginx(port, [broken.port, broken.port]);
    onTestFinished(() => nginx.stop());
    for (const path of ['sessions?q=PLANTED', 'skills']) await fetch(`http://127.0.0.1:${port}/api/v1/${path}`);
    expect(nginx.errors()).toContain('/api/v1/skills');
    expect(nginx.errors()).not.toContain('PLANTED');
  });

  test('log JSON with no prompt or secret, through failures too, and drain on SIGTERM', async () => {
    const database = await databaseFor(tempDir());
    const model = await scripted(calling({ name: 'echo', args: { text: 'PLANTED argument' } }));
    const withPassword = Object.assign(new URL(database), { password: 'PLANTED-password' }).href;
    const env = { ...model.env, OPENAI_API_KEY: 'PLANTED-key', DATABASE_URL: withPassword };
    const [server, token, misnamed] = await Promise.all([
      replica(env),
      users(env, 'add', 'alice'),
      runCommand(['serve', '--port', '0', '--data-dir', tempDir()], { DATABASE_URL: `${withPassword}_absent` }).ended,
    ]);
    expect(misnamed).toMatchObject({ status: 1, stderr: expect.stringMatching(/DATABASE_URL.*does not exist/) });
    const alice = deviceOf(server, token);
    const browser = await connectPeer(alice);
    const id = await alice.create();
    await alice.chat(id, 'PLANTED prompt');
    await alice.request('GET', '/api/v1/sessions?q=PLANTED');
    await alice.request('GET', '/PLANTED');

    model.setScript(() => ({ status: 400, error: 'PLANTED by the provider\n    at PLANTED (frame.js:1:1)' }));
    expect((await alice.chat(id, 'PLANTED again')).at(-1).type).toBe('RUN_ERROR');
    // PostgreSQL quotes the row in its error.
    await query(database, `alter table sessions add check (title != 'PLANTED title')`);
    expect((await alice.request('PATCH', `/api/v1/sessions/${id}`, { title: 'PLANTED title' })).status).toBe(500);

    const [postgres, name] = [new URL('postgres', database).href, new URL(database).pathname.slice(1)];
    const readiness = async () => (await alice.request('GET', '/readyz')).body.status;
    await query(postgres, `alter database ${name} allow_connections false`);
    await query(postgres, 'select pg_terminate_backend(pid) from pg_stat_activity where datname = $1', [name]);
    await until(async () => (await readiness()) === 'no database');
    expect([(await alice.request('GET', '/healthz')).status, await statusOf(alice)]).toEqual([200, 503]);
    await query(postgres, `alter database ${name} allow_connections true`);
    await until(async () => (await readiness()) === 'ready');
    browser.drop();

    const events = await alice.watch();
    const { status, stdout, stderr } = await server.kill();
    expect([status, stderr, await events.ended]).toEqual([0, '', 'ended']);
    const lines = stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines.map(({ msg }) => msg)).toEqual(expect.arrayContaining(['run failed', 'draining', 'stopped']));
    expect(lines.find(({ msg }) => msg === 'request failed').error.code).toBe('23514');
    expect(lines).toContainEqual(
      expect.objectContaining({ route: '/api/v1/sessions/:id', account: 'alice', status: 500 }),
    );
    expect(stdout + misnamed.stdout + misnamed.stderr).not.toMatch(new RegExp(`PLANTED|${token}`));
  });
});
