import { afterEach, expect, test, vi } from 'vitest';
import { Hub } from '../../server/hub/hub.ts';
import { Connection } from '../../server/hub/connection.ts';
import { serve, until } from './harness.ts';
import { connectPeer, never } from './peer.ts';

const ROUTE = { sessionId: 'outside', device: null };

afterEach(() => void vi.useRealTimers());

test('a browser that has just dropped is waited for past its alarm, and one long gone is not', async () => {
  vi.useFakeTimers();
  const hub = new Hub();
  const dropped = new Connection('device', () => {});
  hub.add(dropped).catch(() => {});
  hub.remove(dropped);
  const refused = vi.fn();
  hub.expect(ROUTE).catch(refused);
  await vi.advanceTimersByTimeAsync(40_000);
  expect(refused).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(5 * 60_000);
  expect(refused).toHaveBeenCalledOnce();

  hub.expect(ROUTE).catch(refused);
  await vi.advanceTimersByTimeAsync(5000);
  expect(refused).toHaveBeenCalledTimes(2);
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
