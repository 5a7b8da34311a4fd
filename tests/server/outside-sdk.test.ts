import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { HEARTBEAT_MS } from '../../lib/protocol/mcp.ts';
import { announceInstance } from '../../server/cli/instance.ts';
import { runServe } from '../support/command.ts';
import { clientOf, serve, tempDir, until } from './harness.ts';
import { connectClient } from './outside-clients.ts';
import { connectPeer, never, result } from './peer.ts';

const PICTURE = { type: 'image', data: '/9j/2Q==', mimeType: 'image/jpeg' };
const SLOW = { timeout: 90_000 };

async function announced(dataDir?) {
  const server = await serve({ dataDir });
  announceInstance(server.dataDir, server);
  return server;
}

describe.each([1, 2])('line %i of the official SDK', (line) => {
  test.each(['http', 'stdio'])('gets tools, prompts, images, progress and changes over %s', SLOW, async (transport) => {
    const server = await announced();
    const tools = { picture: () => ({ content: [PICTURE] }), refuse: () => result('Łódź 東京', 'denied'), slow: never };
    const peer = await connectPeer(server, tools);
    const { client, call, names, heard } = await connectClient(line, transport, server);

    expect(client.getInstructions()).toContain('wait_for_call');
    await expect.poll(names, SLOW).toEqual(['picture', 'refuse', 'slow', 'wait_for_call']);
    expect((await call('picture')).content).toEqual([PICTURE]);
    expect(await call('refuse')).toMatchObject(result('Łódź 東京', 'denied'));

    const { skills } = (await server.request('GET', '/api/v1/skills')).body;
    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(skills.map(({ name }) => name));
    const { messages } = await client.getPrompt({ name: 'access-control', arguments: { focus: '#12' } });
    expect(messages[0].content.text).toMatch(/compare_access.*Apply this to: #12$/s);
    await expect(client.getPrompt({ name: 'nothing' })).rejects.toThrow(/no such prompt.*access-control/);

    const before = heard.changes;
    delete tools.picture;
    await peer.announceTools();
    await until(() => heard.changes > before);
    await expect.poll(names).toEqual(['refuse', 'slow', 'wait_for_call']);
    expect(heard.errors).toEqual([]);

    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const [progress, giveUp] = [Promise.withResolvers(), new AbortController()];
    const slow = call('slow', {}, { onprogress: progress.resolve, signal: giveUp.signal });
    await until(() => peer.calls.length === 3);
    vi.advanceTimersByTime(HEARTBEAT_MS);
    expect(await progress.promise).toMatchObject({ progress: 1 });
    giveUp.abort();
    await expect(slow).rejects.toThrow(/abort/i);
    await until(() => peer.cancellations().length === 1);
  });

  test('follows an instance that starts late, is killed in a call, and comes back elsewhere', SLOW, async () => {
    const dataDir = tempDir();
    const { client, call, names, heard } = await connectClient(line, 'stdio', { dataDir });
    const notRunning = result(expect.stringContaining(`not running on the data folder ${dataDir}`), 'failed');
    expect(await names()).toEqual(['connect_to_sidescope']);
    expect(await call('connect_to_sidescope')).toMatchObject(notRunning);
    expect((await client.listPrompts()).prompts.length).toBeGreaterThan(0);

    const first = await runServe({ dataDir });
    onTestFinished(() => first.kill());
    const earlier = await connectPeer(clientOf(first), { slow: never });
    await until(() => heard.changes > 0);
    await expect.poll(names, SLOW).toEqual(['slow', 'wait_for_call']);
    const cut = call('slow');
    await until(() => earlier.calls.length === 1);
    await first.kill('SIGKILL');
    expect(await cut).toMatchObject(result(expect.stringContaining('may or may not have run'), 'unknown'));
    expect(await call('slow')).toMatchObject(notRunning);
    expect(await names()).toEqual(['slow', 'wait_for_call']);

    const later = await connectPeer(await announced(dataDir), { echo: () => result('again'), slow: never });
    expect(await call('echo')).toMatchObject(result('again'));
    expect(later.calls.map(({ name }) => name)).toEqual(['echo']);
    expect(heard.errors).toEqual([]);

    call('slow').catch(() => {});
    await until(() => later.calls.length === 2);
    await client.close();
    await until(() => later.cancellations().length === 1);
  });
});
