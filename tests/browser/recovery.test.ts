import { expect, onTestFinished, test } from 'vitest';
import { obey } from '../support/agent-script.ts';
import { runServe, scratchFolder } from '../support/command.ts';
import { startModel } from '../support/model.ts';
import { launch, launchApart } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

async function setUp(options = {}) {
  const [target, model] = await Promise.all([startTarget(), startModel(obey)]);
  const app = await launchApart({
    env: model.env,
    options: { include: [target.origin], open: [target.origin], ...options },
  });
  onTestFinished(() => Promise.all([app.stop(), target.close(), model.close()]));
  const page = app.context.pages().find((tab) => tab.url().startsWith(target.origin));
  const load = (path) => page.evaluate(async (url) => (await fetch(url)).text(), path);
  return { target, model, app, page, load, panel: await connectView(app.context, 'panel') };
}

const problems = async (view) => (await view.state()).problems.map(({ text }) => text).join();
const texts = async (view) => (await view.chat()).map(({ text, status }) => text ?? status);

test('a message written while the server is down is kept across a worker restart, and delivered once', async () => {
  const { app, panel } = await setUp();
  await app.killServer();
  await expect
    .poll(async () => (await panel.state()).link)
    .toMatchObject({ status: 'offline', reason: expect.stringContaining('sidescope serve') });
  await panel.ask('watchSession', 'kept');
  await panel.ask('sendMessage', 'kept', 'Are you there?');
  await app.killWorker();
  await expect.poll(panel.chat).toMatchObject([{ text: 'Are you there?', delivered: false }]);
  await app.restartServer();
  await expect.poll(panel.chat).toMatchObject([{ text: 'Are you there?', delivered: true }, { text: 'Done.' }]);
});

test('a card outlives a server restart, and comes back after a worker restart', async () => {
  const { app, panel, target } = await setUp();
  await panel.ask('watchSession', 'waiting');
  await panel.ask(
    'sendMessage',
    'waiting',
    JSON.stringify([['send_request', { method: 'POST', url: `${target.origin}/once` }]]),
  );
  const first = await panel.card();
  await app.killServer().then(app.restartServer);
  await app.call('get_scope');
  expect((await panel.state()).approvals).toEqual([first]);

  await app.killWorker();
  await expect
    .poll(async () => (await panel.state()).approvals.map(({ id, callId }) => [id === first.id, callId]))
    .toEqual([[false, first.callId]]);
  await panel.ask('answerApproval', (await panel.card()).id, { kind: 'once' });
  await expect.poll(async () => (await texts(panel)).slice(1)).toEqual(['done', 'Done.']);
  expect(target.requests.filter(({ url }) => url === '/once')).toHaveLength(1);
});

test('a card is withdrawn when its run was stopped while the stream was cut', async () => {
  const { app, panel, target } = await setUp();
  await panel.ask('sendMessage', 'gone', JSON.stringify([['send_request', { method: 'POST', url: target.origin }]]));
  await panel.card();
  app.relay.silence();
  await fetch(`${app.serverUrl}/api/v1/sessions/gone/stop`, {
    method: 'POST',
    headers: { authorization: `Bearer ${app.token}` },
  });
  app.relay.cut('/api/v1/mcp');
  await expect.poll(async () => (await panel.state()).approvals).toEqual([]);
});

test('streams that fall silent, as after sleep, are noticed and opened again', async () => {
  const { app, panel } = await setUp();
  await panel.ask('watchSession', 'asleep');
  app.relay.silence();
  await panel.ask('sendMessage', 'asleep', 'Hello');
  await expect.poll(() => texts(panel), { timeout: 40_000 }).toEqual(['Hello', 'Done.']);
});

test('dismissing the debugging bar turns recording off, says so, and offers it again', async () => {
  const { app, panel, load } = await setUp();
  const [tabId] = (await panel.state()).recordedTabs;
  // The bar is browser chrome, which a headless browser does not draw. This is what its Cancel button does.
  await (
    await app.worker()
  ).evaluate(async (id) => {
    await chrome.debugger.detach({ tabId: id });
    chrome.debugger.onDetach.dispatch({ tabId: id }, 'canceled_by_user');
  }, tabId);
  await expect
    .poll(panel.state)
    .toMatchObject({ engagement: { recording: false }, recordedTabs: [], problems: [{ mend: 'Record again' }] });
  await panel.ask('mendProblem', (await panel.state()).problems[0].id);
  await expect.poll(panel.state).toMatchObject({ recordedTabs: [tabId], problems: [] });
  await load('/again');
  await panel.exchange('path:/again');
});

test('when storage is full, nothing is sent unlogged, and traffic is held until there is room', async () => {
  const { app, panel, load, target } = await setUp({ mode: 'autonomous' });
  // The browser gives an extension with unlimitedStorage no quota to lower, so its writes are failed as a full disk would.
  const worker = await app.worker();
  await worker.evaluate(() => {
    const transaction = Reflect.get(IDBDatabase.prototype, 'transaction');
    globalThis.makeRoom = () => void (IDBDatabase.prototype.transaction = transaction);
    IDBDatabase.prototype.transaction = function (stores, mode, options) {
      if (mode === 'readwrite') throw new DOMException('The disk is full.', 'QuotaExceededError');
      return transaction.call(this, stores, mode, options);
    };
  });
  await load('/while-full');
  await expect.poll(() => problems(panel)).toContain('Storage is full');
  expect(await app.call('send_request', { method: 'GET', url: `${target.origin}/unlogged` })).toMatchObject({
    outcome: 'denied',
    text: expect.stringContaining('audit log cannot be written'),
  });

  await worker.evaluate(() => globalThis.makeRoom());
  await panel.exchange('path:/while-full');
  await expect.poll(() => problems(panel)).toBe('');
  expect(target.requests.map(({ url }) => url)).not.toContain('/unlogged');
});

test('a browser pairs by code, and another can claim its session', async () => {
  const [model, folder] = [await startModel(obey), scratchFolder()];
  const server = await runServe({ dataDir: folder.path, env: model.env });
  const [first, second] = [
    await launch({ args: ['--scope', 'first.example.test'] }),
    await launch({ args: ['--scope', 'second.example.test'] }),
  ];
  onTestFinished(async () => {
    await Promise.all([first.stop(), second.stop(), server.kill(), model.close()]);
    folder.remove();
  });
  const [one, two] = [await connectView(first.context), await connectView(second.context)];
  await expect(one.ask('pair', 'http://agent.example.test', 'code')).rejects.toThrow('Plain HTTP');
  await expect(one.ask('pair', server.url, 'WRONG-CODE')).rejects.toThrow(/code/);
  await one.ask('pair', server.url, server.pairingCode);
  await expect(two.ask('pair', server.url, server.pairingCode)).rejects.toThrow(/code/);
  const options = { serverUrl: server.url, token: server.token, include: [], exclude: [], open: [], headless: true };
  await (await second.worker()).evaluate((given) => globalThis.sidescopeLaunch(given), options);

  const lastScope = async (view) => {
    const before = (await view.chat()).length;
    await view.ask('sendMessage', 'shared', JSON.stringify([['get_scope', {}]]));
    await expect.poll(async () => (await view.chat()).at(before + 2)?.text).toBe('Done.');
    return (await view.chat()).at(-2).result;
  };
  await one.ask('watchSession', 'shared');
  expect(await lastScope(one)).toContain('first.example.test');
  expect(await two.ask('otherSessions')).toMatchObject([{ id: 'shared', elsewhere: true }]);
  await two.ask('claimSession', 'shared');
  await two.ask('watchSession', 'shared');
  await expect.poll(async () => (await two.chat()).length).toBe(3);
  await expect.poll(async () => (await one.state()).sessions).toMatchObject([{ id: 'shared', elsewhere: true }]);
  expect(await lastScope(two)).toContain('second.example.test');
});
