import { appendFileSync, cpSync, existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findExtension } from '../../server/launch/extension.ts';
import { runCommand, scratchFolder } from '../support/command.ts';
import { startModel } from '../support/model.ts';
import { launch, launchApart, launchUnattached } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';

let target;
beforeAll(async () => {
  target = await startTarget((_, response) => response.setHeader('Content-Type', 'text/html').end('<p>marigold</p>'));
});
afterAll(() => target.close());

function scratch() {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  return path;
}

async function stopAfterTest(launching) {
  const sidescope = await launching;
  onTestFinished(sidescope.stop);
  return sidescope;
}

const search = async (sidescope, query) => (await sidescope.call('search_traffic', { query })).text;

async function expectEverythingEnded({ serverUrl, dataDir, attach }) {
  await expect(fetch(`${serverUrl}/healthz`)).rejects.toThrow('fetch failed');
  await expect(attach()).rejects.toThrow('ECONNREFUSED');
  expect(existsSync(join(dataDir, 'instance.json'))).toBe(false);
}

describe('a running start', () => {
  let model;
  let sidescope;
  const run = (...args) => runCommand([...args, '--data-dir', sidescope.dataDir]).ended;

  beforeAll(async () => {
    model = await startModel(({ messages }) =>
      messages.at(-1).role === 'tool'
        ? { text: `The search said: ${messages.at(-1).content}` }
        : { toolCalls: [{ name: 'search_traffic', args: { query: 'marigold' } }] },
    );
    const scope = ['--scope', target.origin, '--exclude', `${target.origin}/private`];
    sidescope = await launch({ args: [...scope, '--open', `${target.origin}/first`, '--rate', '3'], env: model.env });
  });
  afterAll(() => Promise.all([sidescope?.stop(), model.close()]));

  test('prints one line of JSON', () => {
    const { serverUrl, token, command } = sidescope;
    expect(command.output.stdout).toBe(`{"mcpUrl":"${serverUrl}/mcp","token":"${token}"}\n`);
  });

  test('opens only the given tab, and records it from its first request', async () => {
    await expect.poll(() => sidescope.context.pages().map((page) => page.url())).toEqual([`${target.origin}/first`]);
    await expect.poll(() => search(sidescope, 'res.body:marigold')).toContain('/first');
  });

  test('sets the scope and the rate', async () => {
    const verdict = async (path) => (await sidescope.call('check_scope', { url: target.origin + path })).text;
    expect(await verdict('/public')).toMatch(/^in/);
    expect(await verdict('/private/a')).toMatch(/^out/);
    expect((await sidescope.call('get_scope')).text).toContain('3 requests a second');
  });

  test('answers call, and refuses at once what would need an approval', async () => {
    expect(await run('call', 'get_scope')).toMatchObject({ status: 0, stdout: expect.stringContaining('In scope') });
    const request = JSON.stringify({ method: 'GET', url: `${target.origin}/unapproved` });
    expect(await run('call', 'send_request', request)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/approv/i),
    });
    expect(target.requests.map(({ url }) => url)).not.toContain('/unapproved');
  });

  test('answers ask from the recorded traffic', async () => {
    expect(await run('ask', 'Which page mentions marigold?')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^The search said: .*\/first/s),
      stderr: expect.stringContaining('search_traffic: done'),
    });
  });
});

test('SIGTERM ends the server and the browser', async () => {
  const sidescope = await stopAfterTest(launchUnattached());
  expect((await sidescope.command.kill('SIGTERM')).status).toBe(0);
  await expectEverythingEnded(sidescope);
});

test('closing the browser ends the server', async () => {
  const sidescope = await stopAfterTest(launch());
  await (await sidescope.context.browser().newBrowserCDPSession()).send('Browser.close');
  expect((await sidescope.command.ended).status).toBe(0);
  await expectEverythingEnded(sidescope);
});

test.each(['--port', '--debug-port'])('a busy %s is named, and no browser starts', async (option) => {
  const dataDir = scratch();
  const args = ['--headless', '--data-dir', dataDir, '--port', '0', option, String(target.port)];
  const { status, stderr } = await runCommand(args).ended;
  expect(stderr).toMatch(new RegExp(`^Port ${target.port} .* ${option}\\.\n$`));
  expect({ status, profile: existsSync(join(dataDir, 'browser')) }).toEqual({ status: 1, profile: false });
});

test('a bad scope rule ends the launch with one plain line', async () => {
  const args = ['--headless', '--json', '--data-dir', scratch(), '--port', '0', '--scope', '*.com'];
  expect(await runCommand(args).ended).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^.*\*\.com.*\n$/),
  });
});

test('a moved and rebuilt extension runs its new code on the same scope, traffic and shop', async () => {
  const [dataDir, install] = [scratch(), scratch()];
  const [before, after] = [join(install, 'before'), join(install, 'after')];
  cpSync((await findExtension()).folder, before, { recursive: true });
  const args = ['--demo', '--scope', target.origin, '--open', `${target.origin}/kept`];
  const first = await stopAfterTest(launchUnattached({ dataDir, args, env: { SIDESCOPE_EXTENSION_DIR: before } }));
  await expect.poll(() => search(first, 'res.body:marigold')).toContain('/kept');
  const scope = (await first.call('get_scope')).text;
  await first.stop();

  renameSync(before, after);
  appendFileSync(join(after, 'background.js'), '\n;globalThis.rebuilt = true;');
  const second = await stopAfterTest(launch({ dataDir, args: ['--demo'], env: { SIDESCOPE_EXTENSION_DIR: after } }));
  expect(await (await second.worker()).evaluate('globalThis.rebuilt')).toBe(true);
  expect((await second.call('get_scope')).text).toBe(scope);
  expect(await search(second, 'res.body:marigold')).toContain('/kept');
});

test('a browser finds its way back to a server that was killed and restarted', async () => {
  const sidescope = await stopAfterTest(launchApart({ options: { include: [target.origin] } }));
  await sidescope.killServer();
  await sidescope.restartServer();
  await expect.poll(async () => (await sidescope.call('get_scope')).text).toContain(`:${target.port}`);
});
