import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Connection } from '../../../lib/client/connection.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function connect() {
  const ports = [];
  const connection = new Connection();
  connection.start((say, close) => {
    const port = { say, close, posted: [] };
    ports.push(port);
    return (request) => port.posted.push(request);
  });
  ports[0].say({ type: 'state', changes: { exchangeCount: 1 } });
  return { connection, ports };
}

test('replies and refusals reach their own calls', async () => {
  const { connection, ports } = connect();
  const [first, second] = [connection.call('stop', []), connection.call('getExchange', [9])];
  ports[0].say({ type: 'error', id: ports[0].posted[1].id, message: 'There is no #9.' });
  ports[0].say({ type: 'reply', id: ports[0].posted[0].id, value: 'stopped' });
  await expect(second).rejects.toThrow('There is no #9.');
  await expect(first).resolves.toBe('stopped');
});

test('a call that the worker never answered is refused, and not repeated on the next port', async () => {
  const { connection, ports } = connect();
  const call = connection.call('runTool', ['send_request', {}]);
  ports[0].close();
  await expect(call).rejects.toThrow('restarted before it answered');
  vi.advanceTimersByTime(100);
  ports[1].say({ type: 'state', changes: { exchangeCount: 2 } });
  vi.advanceTimersByTime(10_000);
  expect(ports.map(({ posted }) => posted.length)).toEqual([1, 0]);
  expect([connection.generation.value, connection.field('exchangeCount').value, connection.lost.value]).toEqual([
    2,
    2,
    false,
  ]);
});

test('a worker that stays away is reported until it is back, and its last state stays readable', () => {
  const { connection, ports } = connect();
  for (let tries = 0; tries < 5; tries++) {
    ports.at(-1).close();
    vi.advanceTimersByTime(3000);
  }
  expect([ports.length, connection.lost.value, connection.field('exchangeCount').value]).toEqual([6, true, 1]);
  ports.at(-1).say({ type: 'state', changes: {} });
  expect(connection.lost.value).toBe(false);
});
