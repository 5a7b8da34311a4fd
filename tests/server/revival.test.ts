import { setImmediate } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { serve, until } from './harness.ts';
import { connectPeer, never } from './peer.ts';

afterEach(() => void vi.restoreAllMocks().useRealTimers());

test('a browser that has just dropped is waited for past its alarm, and one long gone is not', async () => {
  const server = await serve();
  const [kept, dropped] = [await server.create(), await connectPeer(server)];
  await dropped.claim(kept);
  dropped.drop();
  await until(async () => (await server.read(kept)).connectionId === null);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  const timers = vi.spyOn(globalThis, 'setTimeout');
  async function outwait(ms) {
    while (!timers.mock.calls.some((call) => call[1] === ms)) await setImmediate();
    timers.mockClear();
    vi.advanceTimersByTime(ms);
  }

  const patient = server.request('GET', '/api/v1/report');
  await outwait(3000);
  await outwait(42_000);
  expect((await patient).status).toBe(503);

  vi.setSystemTime(Date.now() + 5 * 60_000);
  const brief = server.request('GET', '/api/v1/report');
  await outwait(3000);
  expect((await brief).status).toBe(503);
});

test('a message whose masking is cut off is masked by the browser that comes back', async () => {
  const server = await serve();
  const first = await connectPeer(server, {}, never);
  const id = await server.create();
  const posted = server.post(id, 'It is hunter2', { masked: false });
  await until(() => first.received.some(({ method }) => method === 'sidescope/mask'));
  first.drop();
  await connectPeer(server);
  expect((await posted).status).toBe(200);
  expect((await server.read(id)).title).toBe('It is {{secret:1}}');
});
