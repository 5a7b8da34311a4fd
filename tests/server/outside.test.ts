import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { CALL_META, HEARTBEAT_MS, OUTSIDE_SESSION } from '../../lib/protocol/mcp.ts';
import { serve, until } from './harness.ts';
import { connectPeer, never, result } from './peer.ts';

describe.each([
  ['2025-11-25', 'legacy'],
  ['2026-07-28', 'auto'],
])('an outside client of revision %s', (revision, mode) => {
  async function connect({ url, token }) {
    const client = new Client({ name: 'outside', version: '1' }, { versionNegotiation: { mode } });
    const requestInit = { headers: { Authorization: `Bearer ${token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
    onTestFinished(() => client.close());
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    return client;
  }

  test("lists and calls the browser's tools, and cannot pose as a chat session", async () => {
    const server = await serve();
    const peer = await connectPeer(server, { ask: () => result('Rejected', 'denied') });
    const client = await connect(server);
    expect((await client.listTools()).tools).toMatchObject([
      { name: 'ask', annotations: { readOnlyHint: true } },
      { name: 'wait_for_call' },
    ]);

    const call = { name: 'ask', arguments: { text: 'hi' }, _meta: { [CALL_META]: { id: 'mine', sessionId: 'chat' } } };
    expect(await client.callTool(call)).toMatchObject(result('Rejected', 'denied'));
    expect(peer.calls).toEqual([
      { name: 'ask', args: { text: 'hi' }, sessionId: OUTSIDE_SESSION, id: expect.stringMatching(/^call_/) },
    ]);
  });

  test('cancels its own call, and no other', async () => {
    const server = await serve();
    const peer = await connectPeer(server, { slow: never });
    const controller = new AbortController();
    const cancelled = (await connect(server)).callTool({ name: 'slow' }, { signal: controller.signal });
    await until(() => peer.calls.length === 1);
    const requestId = peer.received.at(-1).id;
    (await connect(server)).callTool({ name: 'slow' }).catch(() => {});
    await until(() => peer.calls.length === 2);

    controller.abort();
    await expect(cancelled).rejects.toThrow(/abort/i);
    await until(() => peer.cancellations().length > 0);
    expect(peer.cancellations()).toMatchObject([{ params: { requestId } }]);
  });

  test('cancels its call by going away', async () => {
    const server = await serve();
    const peer = await connectPeer(server, { slow: never });
    const client = await connect(server);
    client.callTool({ name: 'slow' }).catch(() => {});
    await until(() => peer.calls.length === 1);
    await client.close();
    await until(() => peer.cancellations().length === 1);
  });

  test('hears progress during a long call, which survives a drop', async () => {
    const server = await serve();
    const first = await connectPeer(server, { slow: never });
    const client = await connect(server);
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const progress = Promise.withResolvers();
    const pending = client.callTool({ name: 'slow' }, { onprogress: progress.resolve });
    await until(() => first.calls.length === 1);
    vi.advanceTimersByTime(HEARTBEAT_MS);
    expect(await progress.promise).toMatchObject({ progress: 1 });

    first.drop();
    const second = await connectPeer(server, { slow: () => result('late') });
    expect(await pending).toMatchObject(result('late'));
    expect(second.calls).toEqual(first.calls);
  });

  test('is told when the server shuts down under its call', async () => {
    const server = await serve();
    const peer = await connectPeer(server, { slow: never });
    const pending = (await connect(server)).callTool({ name: 'slow' });
    await until(() => peer.calls.length === 1);
    await server.close();
    expect(await pending).toMatchObject(result(expect.stringMatching(/shut down.*may or may not have run/), 'unknown'));
  });

  test('is told when no browser is connected', async () => {
    const client = await connect(await serve());
    const [list, call] = await Promise.allSettled([client.listTools(), client.callTool({ name: 'echo' })]);
    expect(list.reason.message).toContain('No browser is connected');
    expect(call.value).toMatchObject(result(expect.stringContaining('No browser is connected'), 'failed'));
  });
});
