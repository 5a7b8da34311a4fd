import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { announceInstance } from '../../server/cli/instance.ts';
import { runCommand, runServe } from '../support/command.ts';
import { startTarget } from '../support/target.ts';
import { calling, clientOf, scripted, serve, tempDir, until } from './harness.ts';
import { connectPeer, never, result } from './peer.ts';

/** A server with a stand-in for the browser, and a way to run commands against it. */
async function instance({ script, tools } = {}) {
  const server = await serve({ env: script ? (await scripted(script)).env : {} });
  announceInstance(server.dataDir, server);
  const peer = await connectPeer(server, tools);
  return { server, peer, run: (...args) => runCommand([...args, '--data-dir', server.dataDir]) };
}

async function served(options) {
  const server = await runServe(options);
  onTestFinished(() => server.kill());
  return server;
}

describe('bad input', () => {
  test.each([
    [['--port', '80a'], /port number from 0 to 65535/],
    [['--rate', '0'], /number above 0/],
    [['--mode', 'wild'], /manual, smart, autonomous/],
    [['--open', 'shop.example.test'], /starts with http/],
    [['--scopes', 'a'], /Did you mean --scope/],
    [['strat'], /no command "strat"/],
    [['--browser', './no-such-browser'], /no program at ".\/no-such-browser"/],
    [['call', 'get_scope', '{id: 1}'], /Give one JSON object/],
    [['ask', ' '], /It is empty/],
    [['ask', 'hello'], /not running on the data folder .*sidescope start/],
  ])('%j is refused before anything starts', async (args, message) => {
    const dataDir = tempDir();
    const { status, stdout, stderr } = await runCommand([...args, '--data-dir', dataDir]).ended;
    expect(stderr).toMatch(message);
    expect({ status, stdout, files: readdirSync(dataDir) }).toEqual({ status: 1, stdout: '', files: [] });
  });

  test.runIf(process.platform === 'linux')('no display suggests --headless', async () => {
    const args = ['--browser', process.execPath, '--data-dir', tempDir()];
    const { stderr } = await runCommand(args, { DISPLAY: undefined, WAYLAND_DISPLAY: undefined }).ended;
    expect(stderr).toMatch(/no display.*--headless/);
  });
});

describe('serve', () => {
  test('prints a code that pairs, and keeps a private instance file only while it runs', async () => {
    const dataDir = tempDir();
    const server = await served({ dataDir });
    expect((await clientOf(server).request('POST', '/api/v1/pair', { code: server.pairingCode })).status).toBe(200);
    expect(statSync(join(dataDir, 'instance.json')).mode & 0o777).toBe(0o600);
    expect((await runCommand(['serve', '--port', '0', '--data-dir', dataDir]).ended).stderr).toMatch(/already using/);
    expect((await server.kill()).status).toBe(0);
    expect(existsSync(join(dataDir, 'instance.json'))).toBe(false);
  });

  test("after a crash, the token does not go to the port's next owner, and a restart works", async () => {
    const dataDir = tempDir();
    await (await served({ dataDir })).kill('SIGKILL');
    const stranger = await startTarget();
    onTestFinished(stranger.close);
    const file = join(dataDir, 'instance.json');
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), url: stranger.origin }));

    expect((await runCommand(['call', 'get_scope', '--data-dir', dataDir]).ended).stderr).toMatch(/is not running/);
    expect(stranger.requests).toEqual([]);
    expect((await fetch(`${(await served({ dataDir })).url}/healthz`)).status).toBe(200);
  });
});

describe('call', () => {
  test('prints the result without control characters, and fails when the tool does', async () => {
    const tools = { echo: ({ text }) => result(text), refuse: () => result('Out of scope.', 'denied') };
    const { run } = await instance({ tools });
    const text = 'Łódź\t\u001b]0;title\u0007\u009b2J\r\n\u202eend';
    expect(await run('call', 'echo', JSON.stringify({ text })).ended).toMatchObject({
      status: 0,
      stdout: 'Łódź\t]0;title2J\nend\n',
    });
    expect(await run('call', 'refuse').ended).toMatchObject({ status: 1, stdout: 'Out of scope.\n' });
  });

  test('Ctrl+C cancels the call in the browser', async () => {
    const { run, peer } = await instance({ tools: { wait: never } });
    const command = run('call', 'wait');
    await until(() => peer.calls.length > 0);
    expect((await command.kill('SIGINT')).status).toBe(130);
    await expect.poll(() => peer.cancellations(), { timeout: 5000 }).toHaveLength(1);
  });

  test.each([
    ['SIGKILL', /may have run/],
    ['SIGTERM', /server shut down.*may or may not have run/],
  ] as const)('does not wait for a server that got %s', async (signal, told) => {
    const dataDir = tempDir();
    const server = await served({ dataDir });
    const peer = await connectPeer(clientOf(server), { wait: never });
    const command = runCommand(['call', 'wait', '--data-dir', dataDir]);
    await until(() => peer.calls.length > 0);
    await server.kill(signal);
    const { status, stdout, stderr } = await command.ended;
    expect(status).toBe(1);
    expect(stdout + stderr).toMatch(told);
  });
});

describe('ask', () => {
  test('has the question masked, and keeps tool lines out of the answer', async () => {
    let question;
    const script = (chat) => {
      question = JSON.stringify(chat.messages);
      return calling({ name: 'echo', args: { text: 'hi' } })(chat);
    };
    const { run } = await instance({ script });
    expect(await run('ask', 'Is hunter2 weak?').ended).toEqual({
      status: 0,
      stdout: 'Done.\n',
      stderr: '> echo {"text":"hi"}\n< echo: done\n',
    });
    expect(question).toContain('Is {{secret:1}} weak?');
  });

  test('with no model, says how to set one', async () => {
    const { status, stdout, stderr } = await (await instance()).run('ask', 'Hello').ended;
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toMatch(/SIDESCOPE_MODEL/);
  });

  const longAnswer = Array.from({ length: 100 }, (_, index) => `word${index}`).join(' ');

  test('Ctrl+C stops the run', async () => {
    const { run, server } = await instance({ script: () => ({ text: longAnswer, chunkDelayMs: 500 }) });
    const command = run('ask', 'Hello');
    await command.printed(/word0/);
    expect((await command.kill('SIGINT')).status).toBe(130);
    expect((await server.request('GET', '/api/v1/sessions')).body.sessions).toMatchObject([{ running: false }]);
  });

  test('a cut stream resumes with nothing lost or repeated', async () => {
    const { run, server } = await instance({ script: () => ({ text: longAnswer, chunkDelayMs: 10 }) });
    const sockets = [];
    const relay = createServer((socket) => {
      const upstream = connect(Number(new URL(server.url).port), '127.0.0.1');
      sockets.push(socket, upstream);
      for (const end of [socket, upstream]) end.on('error', () => {});
      socket.pipe(upstream).pipe(socket);
    }).listen(0, '127.0.0.1');
    await once(relay, 'listening');
    onTestFinished(() => void relay.close());
    announceInstance(server.dataDir, { ...server, url: `http://127.0.0.1:${relay.address().port}` });

    const command = run('ask', 'Hello');
    await command.printed(/word5/);
    const beforeCut = sockets.length;
    for (const socket of sockets) socket.destroy();
    expect(await command.ended).toMatchObject({ status: 0, stdout: `${longAnswer}\n` });
    expect(sockets.length).toBeGreaterThan(beforeCut);
  });
});
