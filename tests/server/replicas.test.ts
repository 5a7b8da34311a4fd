import { pino } from 'pino';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openBackend } from '../../server/cluster/backend.ts';
import { openStorage } from '../../server/store/open.ts';
import { query } from '../support/postgres.ts';
import { calling, databaseFor, ofType, onPostgres, replies, scripted, serve, tempDir, until } from './harness.ts';
import { callIdOf, connectClient } from './outside-clients.ts';
import { connectPeer, never, result } from './peer.ts';

const ECHO = calling({ name: 'echo', args: { text: 'hi' } });
const SLOW = () => ({ text: 'word '.repeat(5000), chunkDelayMs: 10 });

/** The browser's stream is on `there`, and its posts land on `here`. */
async function twoReplicas(script, tools?) {
  const model = await scripted(script);
  const here = await serve(model);
  const there = await serve({ env: model.env, dataDir: here.dataDir });
  const peer = await connectPeer({ ...here, stream: there.stream }, tools);
  const id = await here.create();
  await peer.claim(id);
  return { model, here, there, peer, id };
}

const inSequence = (events, id) => events.map((_, index) => `${id}:${index + 1}`);

describe.runIf(onPostgres)('two replicas', () => {
  test('that start together on an empty database both come up', async () => {
    const dataDir = tempDir();
    await databaseFor(dataDir, 'template0');
    const [first, second] = await Promise.all([serve({ dataDir }), serve({ dataDir })]);
    expect(await second.read(await first.create({ id: 'shared' }))).toMatchObject({ id: 'shared' });
  });

  test('hear each other at once, though the first had kept its news to itself', async () => {
    const first = await serve();
    const id = await first.create();
    await first.request('PATCH', `/api/v1/sessions/${id}`, { title: 'Alone' });
    const { events } = await (await serve({ dataDir: first.dataDir })).watch();
    await first.request('PATCH', `/api/v1/sessions/${id}`, { title: 'Together' });
    await until(() => events.length > 0);
    expect(events).toMatchObject([{ id: `${id}:2`, value: { title: 'Together' } }]);
  });

  test('carry a call, a result far larger than a notification, and every event', async () => {
    const large = 'é\0😀\uD800'.repeat(200_000);
    const { here, there, peer, id } = await twoReplicas(ECHO, { echo: () => result(large) });
    const { events } = await there.watch();
    await here.post(id, 'Try hunter2', { masked: false });
    await until(() => events.at(-1)?.type === 'RUN_FINISHED');
    expect(ofType(events, 'TOOL_CALL_RESULT')[0].content === large).toBe(true);
    expect(events.map((event) => event.id)).toEqual(inSequence(events, id));
    expect(await there.read(id)).toMatchObject({ title: 'Try {{secret:1}}', connectionId: peer.id });
  });

  test.each(['here', 'there'])('cancel a call on a Stop that lands %s', async (place) => {
    const scene = await twoReplicas(ECHO, { echo: never });
    await scene.here.post(scene.id, 'Go');
    await until(() => scene.peer.calls.length === 1);
    await scene[place].request('POST', `/api/v1/sessions/${scene.id}/stop`);
    await until(() => scene.peer.cancellations().length === 1);
  });

  test('tell a browser of a claim made on the other, and hand a stuck call on', async () => {
    const { here, peer, id } = await twoReplicas(ECHO, { echo: never });
    await here.post(id, 'Go');
    await until(() => peer.calls.length === 1);
    const second = await connectPeer(here);
    await second.claim(id);
    await here.settle(id);
    await until(() => peer.released.length === 1);
    expect([second.calls, peer.cancellations()]).toEqual([peer.calls, []]);
  });

  test('hand a run over when one closes, and cancel nothing', async () => {
    const answer = Promise.withResolvers();
    const { here, there, id } = await twoReplicas(ECHO);
    const peer = await connectPeer(there, { echo: () => answer.promise });
    await peer.claim(id);
    await here.post(id, 'Go');
    await until(() => peer.calls.length === 1);
    await here.close();
    answer.resolve(result('once'));
    expect(ofType(await there.settle(id), 'TOOL_CALL_RESULT')).toMatchObject([{ content: 'once' }]);
    expect([new Set(peer.calls.map((call) => call.id)).size, peer.cancellations()]).toEqual([1, []]);
  });

  test('catch up on the notifications that they missed', async () => {
    const { here, there, peer, id } = await twoReplicas(ECHO);
    const { events } = await there.watch();
    const listeners = `pg_stat_activity where datname = current_database() and application_name like 'sidescope_replica%'`;
    await query(here.databaseUrl, `select pg_terminate_backend(pid) from ${listeners}`);
    expect(await peer.ended).toBe('ended');
    await here.request('PATCH', `/api/v1/sessions/${id}`, { title: 'Unheard' });
    await until(() => events.length === 1);
    expect(events).toMatchObject([{ id: `${id}:1`, value: { title: 'Unheard' } }]);
  });

  test('let no earlier attempt write to a run, though it was never told of the later one', async () => {
    const { here, id } = await twoReplicas(SLOW);
    const { events } = await here.watch();
    await here.post(id, 'Go');
    await until(() => ofType(events, 'TEXT_MESSAGE_CONTENT').length > 2);
    const [{ sequence }] = await query(here.databaseUrl, 'update sessions set run_attempt = 1 returning sequence');
    await until(async () => (await query(here.databaseUrl, `select from pgboss.job where name = 'runs'`)).length === 0);
    expect(await here.read(id)).toMatchObject({ sequence, running: true });
  });

  test('give one whole answer when a run is taken from a replica that is still at it', async () => {
    const { model, here, there, id } = await twoReplicas(SLOW);
    const { events } = await there.watch();
    await here.post(id, 'Go');
    await until(() => ofType(events, 'TEXT_MESSAGE_CONTENT').length > 2);
    model.setScript(() => ({ text: 'The whole answer.', chunkDelayMs: 30 }));
    // What pg-boss does when a heartbeat lapses.
    await query(here.databaseUrl, `update pgboss.job set state = 'retry' where name = 'runs'`);
    expect(replies(await there.settle(id))).toEqual(['The whole answer.']);
  });

  test("let an outside client wait for, repeat and cancel a call on the one that didn't take it", async () => {
    const { here, there, peer } = await twoReplicas(ECHO, { gated: never });
    const headers = { Prefer: 'wait=1' };
    const [first, second] = [
      await connectClient(2, 'http', here, headers),
      await connectClient(2, 'http', there, headers),
    ];
    const callId = callIdOf(await first.call('gated'));
    const again = await Promise.all([second.call('gated'), second.call('wait_for_call', { call_id: callId })]);
    expect([again.map(callIdOf), peer.calls.length]).toEqual([[callId, callId], 1]);

    const patient = await connectClient(2, 'http', there);
    await expect(patient.call('wait_for_call', { call_id: callId }, { timeout: 2000 })).rejects.toThrow(/timed out/i);
    await until(() => peer.cancellations().length === 1);
  });

  test('run a periodic job once between them', async () => {
    const databaseUrl = await databaseFor(tempDir());
    const storage = await openStorage({ dataDir: '', databaseUrl });
    onTestFinished(() => storage.db.destroy());
    let runs = 0;
    await using first = await openBackend(storage, databaseUrl, pino({ enabled: false }));
    await using second = await openBackend(storage, databaseUrl, pino({ enabled: false }));
    await Promise.all([first, second].map(({ jobs }) => jobs.every('tidy', 86_400, () => Promise.resolve(runs++))));
    await until(() => runs > 0);
    expect([runs, await query(databaseUrl, `select name from pgboss.job`)]).toEqual([1, [{ name: 'tidy' }]]);
  });
});
