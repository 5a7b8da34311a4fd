import { expect, onTestFinished, test, vi } from 'vitest';
import { LEASE_MS } from '../../server/hub/outside-calls.ts';
import { PATIENCE_SECONDS } from '../../server/hub/outside.ts';
import { serve } from './harness.ts';
import { callIdOf, connectClient } from './outside-clients.ts';
import { connectPeer, result } from './peer.ts';

const realTimeout = setTimeout;
const SDK_TIMEOUT_MS = 60_000;

/** Vitest's own polling would move the fake clock. */
async function until(check) {
  while (!check()) await new Promise((resolve) => realTimeout(resolve, 5));
}

/** A browser whose tool waits for `approve`, and a client with the SDK's default time-out, on a clock of our own. */
async function setUp(line = 1, headers = {}) {
  const server = await serve();
  const approval = Promise.withResolvers();
  const peer = await connectPeer(server, { gated: () => approval.promise, echo: () => result('echo') });
  const { call } = await connectClient(line, 'http', server, headers);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.restoreAllMocks().useRealTimers());
  const fakeTimeout = setTimeout;
  // The HTTP server yields with a timer of no length before it starts a stream.
  const timers = vi
    .spyOn(globalThis, 'setTimeout')
    .mockImplementation((...args) => (args[1] ? fakeTimeout : realTimeout)(...args));
  const waits = () => timers.mock.calls.filter(([, ms]) => ms === PATIENCE_SECONDS * 1000).length;

  /** Makes a call, and gives its promise once the server has begun to wait. */
  async function begin(name, args, options?) {
    const before = waits();
    const answer = call(name, args, options);
    await until(() => waits() > before && peer.calls.length > 0);
    return { answer };
  }
  async function outwait(name, args) {
    const { answer } = await begin(name, args);
    vi.advanceTimersByTime(SDK_TIMEOUT_MS - 10_000);
    return answer;
  }
  const ran = () => peer.calls.filter(({ name }) => name === 'gated').length;
  return { server, peer, call, begin, outwait, ran, approve: () => approval.resolve(result('sent')) };
}

test.each([1, 2])('line %i of the SDK outlasts an approval of five minutes, and the call runs once', async (line) => {
  const { peer, call, begin, outwait, ran, approve } = await setUp(line);
  const first = await outwait('gated', { text: 'a' });
  expect(first).toMatchObject(result(expect.stringContaining('wait_for_call'), 'unknown'));
  const args = { call_id: callIdOf(first) };
  for (let round = 0; round < 5; round++) expect(await outwait('wait_for_call', args)).toMatchObject(first);

  const { answer } = await begin('wait_for_call', args);
  approve();
  expect(await answer).toMatchObject(result('sent'));
  expect([ran(), peer.cancellations()]).toEqual([1, []]);
  expect(await call('wait_for_call', args)).toMatchObject(result(expect.stringContaining('given already'), 'unknown'));
});

test('a repeat of a deferred call joins it, and a repeat after its result is a new call', async () => {
  const { call, begin, outwait, ran, approve } = await setUp();
  await outwait('gated', { a: 1, b: 2 });
  const { answer } = await begin('gated', { b: 2, a: 1 });
  approve();
  expect(await answer).toMatchObject(result('sent'));
  expect(ran()).toBe(1);
  await call('gated', { a: 1, b: 2 });
  expect(ran()).toBe(2);
});

test('a result that came between two waits is kept, and a repeat says that it is the earlier one', async () => {
  const { server, call, outwait, ran, approve } = await setUp();
  await outwait('gated', {});
  const timers = vi.mocked(setTimeout).mockClear();
  approve();
  await until(() => timers.mock.calls.some(([, ms]) => ms === 10 * 60_000));
  vi.advanceTimersByTime(LEASE_MS * 2);

  await (await connectClient(1, 'http', server)).call('gated');
  expect(ran()).toBe(2);
  expect((await call('gated')).content).toMatchObject([{ text: 'sent' }, { text: expect.stringMatching(/earlier/) }]);
  expect(ran()).toBe(2);
});

test('a call that nobody comes back for is withdrawn', async () => {
  const { peer, call, outwait } = await setUp();
  const callId = callIdOf(await outwait('gated', {}));
  vi.advanceTimersByTime(LEASE_MS);
  await until(() => peer.cancellations().length === 1);
  const withdrawn = result(expect.stringContaining('withdrawn'), 'cancelled');
  expect(await call('wait_for_call', { call_id: callId })).toMatchObject(withdrawn);
  expect(await call('wait_for_call', {})).toMatchObject(result(expect.stringContaining('call_id'), 'failed'));
});

test('cancelling the wait cancels the call', async () => {
  const { peer, begin, outwait } = await setUp();
  const giveUp = new AbortController();
  const args = { call_id: callIdOf(await outwait('gated', {})) };
  const { answer } = await begin('wait_for_call', args, { signal: giveUp.signal });
  giveUp.abort();
  await expect(answer).rejects.toThrow(/abort/i);
  await until(() => peer.cancellations().length === 1);
});

test.each([
  [{ Prefer: 'wait=700' }, {}],
  [{}, { wait_seconds: 200 }],
])('a client that says that it waits for longer is not answered early: %j %j', async (headers, args) => {
  const { peer, call, approve } = await setUp(1, headers);
  const answer = call('gated', args, { timeout: 700_000 });
  await until(() => peer.calls.length === 1);
  vi.advanceTimersByTime(200_000);
  approve();
  expect(await answer).toMatchObject(result('sent'));
});
