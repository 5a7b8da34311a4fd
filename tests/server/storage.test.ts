import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { freePort } from '../support/target.ts';
import { addUser } from './accounts-support.ts';
import { ofType, onPostgres, replies, scripted, serve, tempDir, until } from './harness.ts';
import { connectPeer } from './peer.ts';

test('two accounts may use one session id, and no id reaches into the other', async () => {
  const server = await serve();
  const [alice, bob] = [await addUser(server, 'alice'), await addUser(server, 'bob')];
  await alice.request('PATCH', `/api/v1/sessions/${await alice.create({ id: 'same' })}`, { title: 'Hers' });
  for (const id of ['same', 'alice%2Fsame', '..%2Falice%2Fsame', 'same%00']) {
    expect((await bob.request('GET', `/api/v1/sessions/${id}`)).status).toBe(404);
  }
  expect(await bob.read(await bob.create({ id: 'same' }))).toMatchObject({ title: '', sequence: 0 });
  await bob.request('DELETE', '/api/v1/sessions/same');
  expect(await alice.read('same')).toMatchObject({ title: 'Hers', sequence: 1 });
});

test('many replies that stream together each arrive whole and in order, to their own account', async () => {
  const words = Array.from({ length: 40 }, (_, index) => index).join(' ');
  const server = await serve(await scripted(() => ({ text: words, chunkDelayMs: 2 })));
  async function work(name) {
    const client = await addUser(server, name);
    await connectPeer(client);
    const { events } = await client.watch();
    const ids = [1, 2, 3, 4].map((number) => `${name}${number}`);
    await Promise.all(ids.map(async (id) => client.post(await client.create({ id }), 'Go')));
    await until(() => ofType(events, 'RUN_FINISHED').length === ids.length);
    expect(replies(events)).toEqual(ids.map(() => words));
    for (const id of ids) {
      const own = events.filter((event) => event.id.startsWith(`${id}:`)).map((event) => event.id);
      expect(own).toEqual(own.map((_, index) => `${id}:${index + 1}`));
    }
  }
  await Promise.all(['alice', 'bob', 'carol'].map(work));
});

test('text with NUL and half a surrogate pair is stored as it is', async () => {
  const text = 'a\0b\uD800c';
  const server = await serve(await scripted(() => ({ text: `${text} ${text} ${text}`, chunkDelayMs: 5 })));
  await connectPeer(server);
  const events = await server.chat(await server.create(), text);
  expect(ofType(events, 'sidescope.user_message_persisted')).toMatchObject([{ value: { text } }]);
  expect(replies(events)).toEqual([`${text} ${text} ${text}`]);
});

test.skipIf(onPostgres)("a laptop's server loads nothing of PostgreSQL's", async () => {
  const program = `
    import { registerHooks } from 'node:module';
    registerHooks({ resolve: (name, context, next) => (console.log(name), next(name, context)) });
    const { startServer } = await import(${JSON.stringify(new URL('../../server/server.ts', import.meta.url).href)});
    await (await startServer({ dataDir: process.argv[1], host: '127.0.0.1', port: 0, env: {} })).close();`;
  const args = ['--input-type=module', '-e', program, tempDir()];
  const loaded = (await promisify(execFile)(process.execPath, args)).stdout.split('\n');
  expect(loaded.filter((name) => /^(pg|pg-boss|kysely)$/.test(name))).toSatisfy(
    (names) => new Set(names).size === 1 && names[0] === 'kysely',
  );
});

test.skipIf(onPostgres)(
  'a database that cannot be used is refused with its cause, and without its password',
  async () => {
    const databaseUrl = `postgres://sidescope:hunter2@127.0.0.1:${await freePort()}/sidescope`;
    await expect(serve({ databaseUrl })).rejects.toThrow(/^(?!.*hunter2).*DATABASE_URL.*ECONNREFUSED/);
    await expect(serve({ databaseUrl: 'mysql://127.0.0.1/sidescope' })).rejects.toThrow(/must be a PostgreSQL address/);
  },
);

test('a DATABASE_URL that cannot be read says how to mend it, and is not quoted', async () => {
  const refusal = await serve({ databaseUrl: 'postgres://user:PLANTED/word@127.0.0.1/db' }).catch(String);
  expect(refusal).toContain('Percent-encode');
  expect(refusal).not.toContain('PLANTED');
});
