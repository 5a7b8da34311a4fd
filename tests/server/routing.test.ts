import { expect, test } from 'vitest';
import { calling, ofType, pairDevice, scripted, serve, until } from './harness.ts';
import { connectPeer, never, result } from './peer.ts';

const ECHO = calling({ name: 'echo', args: { text: 'hi' } });

async function callInFlight() {
  const server = await serve(await scripted(ECHO));
  const first = await connectPeer(server, { echo: never });
  const id = await server.create();
  await first.claim(id);
  await server.post(id, 'Go');
  await until(() => first.calls.length === 1);
  return { server, first, id };
}

test('a claim routes the session, sets its engagement and tells the earlier holder', async () => {
  const server = await serve(await scripted(ECHO));
  const older = await connectPeer(await pairDevice(server));
  const newer = await connectPeer(server);
  const id = await server.create();
  await newer.claim(id);
  expect((await older.claim(id, { engagementId: 'e2' })).body).toMatchObject({
    connectionId: older.id,
    engagementId: 'e2',
  });
  await server.chat(id, 'Go');
  expect([older.calls.length, newer.calls.length]).toEqual([1, 0]);
  expect([older.released, newer.released]).toEqual([[], [id]]);

  older.drop();
  await until(async () => (await server.read(id)).connectionId === null);
});

test('a session that was never claimed goes to the newest connection', async () => {
  const server = await serve(await scripted(ECHO));
  const older = await connectPeer(server);
  const newer = await connectPeer(await pairDevice(server));
  await server.chat(await server.create(), 'Go');
  expect([older.calls.length, newer.calls.length]).toEqual([0, 1]);
});

test('after a drop, the same call goes to the same device, and to no other', async () => {
  const { server, first, id } = await callInFlight();
  const stranger = await connectPeer(await pairDevice(server));
  first.drop();
  await until(async () => (await server.read(id)).connectionId === null);
  const second = await connectPeer(server);

  expect(ofType(await server.settle(id), 'TOOL_CALL_RESULT')).toMatchObject([{ content: 'echo: hi' }]);
  expect(second.calls).toEqual(first.calls);
  expect([...stranger.calls, ...first.cancellations(), ...second.cancellations()]).toEqual([]);
});

test('a new claim takes over a call that is stuck on a stream that died unnoticed', async () => {
  const { server, first, id } = await callInFlight();
  const second = await connectPeer(server, { echo: () => result('stored result') });
  await second.claim(id);
  expect(ofType(await server.settle(id), 'TOOL_CALL_RESULT')).toMatchObject([{ content: 'stored result' }]);
  expect(second.calls).toEqual(first.calls);
  expect(first.cancellations()).toEqual([]);
});

test('another browser that takes over is never sent a call that may have run', async () => {
  const { server, first, id } = await callInFlight();
  const other = await connectPeer(await pairDevice(server));
  await other.claim(id);
  expect(ofType(await server.settle(id), 'TOOL_CALL_RESULT')).toMatchObject([{ metadata: { outcome: 'unknown' } }]);
  expect(other.calls).toEqual([]);
  await until(() => first.cancellations().length === 1);
});

test('Stop ends the wait for a browser', async () => {
  const { server, first, id } = await callInFlight();
  first.drop();
  await until(async () => (await server.read(id)).connectionId === null);
  await server.request('POST', `/api/v1/sessions/${id}/stop`);
  const second = await connectPeer(server);
  expect((await server.settle(id)).at(-1).outcome).toEqual({ type: 'cancelled' });
  expect(second.calls).toEqual([]);
});

test("an unknown connection, or another device's, is 404", async () => {
  const server = await serve();
  const peer = await connectPeer(await pairDevice(server));
  const ping = { jsonrpc: '2.0', id: 1, method: 'ping' };
  for (const connectionId of ['gone', peer.id]) {
    const reply = await server.request('POST', '/api/v1/mcp', ping, { 'Sidescope-Connection-Id': connectionId });
    expect(reply).toEqual({ status: 404, body: { error: expect.stringContaining('Connect again') } });
  }
});
