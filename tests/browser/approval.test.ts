import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { DEFAULT_RULES } from '../../lib/core/engagement.ts';
import { obey } from '../support/agent-script.ts';
import { startModel } from '../support/model.ts';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

const TOKEN = 'Zt8qL2vXc7RmK4wB9nYd';

let target, sibling, model, app, panel, ids;

beforeAll(async () => {
  [target, sibling, model] = await Promise.all([
    startTarget((_, response) => response.setHeader('set-cookie', `sid=${TOKEN}`).end('ok')),
    startTarget(),
    startModel(obey),
  ]);
  app = await launch({
    args: ['--scope', target.origin, '--scope', sibling.origin, '--open', target.origin],
    env: model.env,
  });
  panel = await connectView(app.context, 'panel');
  const page = app.context.pages().find((tab) => tab.url().startsWith(target.origin));
  await page.evaluate(() =>
    Promise.all(
      [fetch('/read'), fetch('/user/logOut'), fetch('/write', { method: 'POST' })].map(async (reply) =>
        (await reply).text(),
      ),
    ),
  );
});

afterAll(() => Promise.all([app?.stop(), target.close(), sibling.close(), model.close()]));

beforeEach(async () => {
  const id = async (path) => (await panel.exchange(`path:${path} source:browser`)).id;
  ids = { read: await id('/read'), signOut: await id('/logout'), write: await id('/write') };
  await panel.ask('updateEngagement', {
    mode: 'manual',
    tools: {},
    rules: { ...DEFAULT_RULES, requestsPerSecond: 500 },
  });
  for (const grant of (await panel.state()).grants) await panel.ask('revokeGrant', grant);
  target.requests.length = 0;
});

const get = (origin, more = {}) => ['send_request', { method: 'GET', url: `${origin}/new`, ...more }];

/** Makes the call, and gives its card if it gets one. The card is rejected. */
async function cardFor(tool, args) {
  let result;
  const call = app.call(tool, args).then((reply) => (result = reply));
  await expect.poll(async () => result ?? (await panel.state()).approvals[0]).toBeDefined();
  const [card] = (await panel.state()).approvals;
  if (card) await panel.ask('answerApproval', card.id, { kind: 'reject', reason: '' });
  await call;
  expect(result.outcome, result.text).toBe(card ? 'denied' : 'done');
  return card;
}

async function answered(answer, tool, args) {
  const call = app.call(tool, args);
  await panel.ask('answerApproval', (await panel.card()).id, answer);
  return call;
}

test('a card shows the parsed request and its difference, and a rejection carries its reason', async () => {
  const call = app.call('replay_request', { id: ids.read, url: '/other', set_headers: ['X-Role: admin'] });
  const card = await panel.card();
  expect(card).toMatchObject({
    actor: 'mcp',
    requestCount: 1,
    requests: [{ method: 'GET', url: `${target.origin}/other`, originalId: ids.read }],
  });
  expect(card.requests[0].changes).toEqual([
    { part: 'URL', before: `${target.origin}/read`, after: `${target.origin}/other` },
    { part: 'X-Role', after: 'admin' },
  ]);
  await panel.ask('answerApproval', card.id, { kind: 'reject', reason: 'Not on production' });
  expect(await call).toMatchObject({ outcome: 'denied', text: expect.stringContaining('Not on production') });
  expect(target.requests).toEqual([]);
  await expect(panel.ask('answerApproval', card.id, { kind: 'once' })).rejects.toThrow('no longer waiting');
});

test('approving once covers that call and no other', async () => {
  expect(await answered({ kind: 'once' }, ...get(target.origin))).toMatchObject({ outcome: 'done' });
  expect(await cardFor(...get(target.origin))).toBeDefined();
  expect(target.requests).toHaveLength(1);
});

test('a grant covers one tool on one host in one session, up to its count', async () => {
  await answered({ kind: 'grant', requests: 3 }, ...get(target.origin));
  expect(await cardFor(...get(sibling.origin))).toBeDefined();
  expect(await cardFor('replay_request', { id: ids.read })).toBeDefined();
  await panel.ask('sendMessage', 'another-session', JSON.stringify([get(target.origin)]));
  await panel.ask('answerApproval', (await panel.card()).id, { kind: 'reject', reason: '' });

  expect([await cardFor(...get(target.origin)), await cardFor(...get(target.origin))]).toEqual([undefined, undefined]);
  expect(await cardFor(...get(target.origin))).toBeDefined();
  expect(target.requests).toHaveLength(3);
});

test('"always" sets Act, and is refused for a locked tool', async () => {
  await answered({ kind: 'always' }, ...get(target.origin));
  expect((await panel.state()).engagement.tools).toEqual({ send_request: { approval: 'act' } });
  expect(await cardFor(...get(target.origin))).toBeUndefined();

  const call = app.call('add_to_scope', { rule: 'more.example.test' });
  const card = await panel.card();
  expect(card).toMatchObject({
    offersAlways: false,
    offersGrant: false,
    summary: 'Add the include rule more.example.test',
  });
  await expect(panel.ask('answerApproval', card.id, { kind: 'always' })).rejects.toThrow('only be approved once');
  await panel.ask('answerApproval', card.id, { kind: 'once' });
  await call;
  expect((await app.call('check_scope', { url: 'https://more.example.test/' })).text).toMatch(/^in/);
});

test.each(['manual', 'smart', 'autonomous'])(
  'in %s mode, a locked tool, a misplaced handle and a job past its limit ask',
  async (mode) => {
    const act = { approval: 'act' };
    await panel.ask('updateEngagement', {
      mode,
      rules: { ...DEFAULT_RULES, maxRequests: 2 },
      tools: { remove_from_scope: act, send_request: act, replay_request: act, replay_batch: act },
    });
    const handle = /\{\{secret:\d+\}\}/.exec((await app.call('get_exchange', { id: ids.read })).text)[0];
    expect(await cardFor('remove_from_scope', { rule: sibling.origin })).toBeDefined();
    for (const call of [
      get(target.origin, { headers: [`X-Note: ${handle}`] }),
      get(sibling.origin, { headers: [`Cookie: sid=${handle}`] }),
      ['replay_request', { id: ids.read, url: `${sibling.origin}/` }],
      ['replay_request', { id: ids.read, set_headers: ['Host: elsewhere.example.test'] }],
      ['replay_batch', { query: '', max_requests: 3 }],
    ]) {
      expect((await cardFor(...call))?.concerns, JSON.stringify(call)).toHaveLength(1);
    }
    expect([...target.requests, ...sibling.requests]).toEqual([]);
  },
);

test('a handle in its own place is filled in without asking', async () => {
  await panel.ask('updateEngagement', { mode: 'autonomous' });
  const handle = /\{\{secret:\d+\}\}/.exec((await app.call('get_exchange', { id: ids.read })).text)[0];
  expect(await cardFor(...get(target.origin, { headers: [`Cookie: sid=${handle}`] }))).toBeUndefined();
  expect(target.requests[0].headers.cookie).toBe(`sid=${TOKEN}`);
});

test('smart mode runs only the reads that the tester made', async () => {
  await panel.ask('updateEngagement', { mode: 'smart' });
  for (const args of [{ id: ids.read }, { id: ids.read, remove_headers: ['Cookie'] }])
    expect(await cardFor('replay_request', args)).toBeUndefined();
  for (const args of [
    { id: ids.signOut },
    { id: ids.write },
    { id: ids.read, url: '/other' },
    { id: ids.read, method: 'DELETE' },
    { id: ids.read, set_headers: ['X-HTTP-Method-Override: DELETE'] },
    { id: ids.read, follow_redirects: true },
    { id: (await panel.exchange('source:agent')).id },
  ]) {
    expect(await cardFor('replay_request', args), JSON.stringify(args)).toBeDefined();
  }
  expect(target.requests).toHaveLength(2);
});

test('a reading tool can be set to Ask', async () => {
  await panel.ask('updateEngagement', { tools: { get_scope: { approval: 'ask' } } });
  expect(await cardFor('get_scope', {})).toBeDefined();
});

test('what changes while a card waits still binds the call', async () => {
  for (const change of [
    () => panel.ask('updateEngagement', { tools: { send_request: { enabled: false } } }),
    () => panel.ask('addRules', [{ effect: 'exclude', text: `${target.origin}/late` }]),
  ]) {
    const call = app.call('send_request', { method: 'GET', url: `${target.origin}/late` });
    const card = await panel.card();
    await change();
    await panel.ask('answerApproval', card.id, { kind: 'once' });
    expect((await call).outcome).toBe('denied');
    await panel.ask('updateEngagement', { tools: {} });
  }
  expect(target.requests).toEqual([]);
});

test('an answer that comes after ten minutes runs nothing', async () => {
  const call = app.call(...get(target.origin));
  const card = await panel.card();
  const worker = await app.worker();
  // As after a laptop's sleep: the clock has moved on, and the timers have not.
  await worker.evaluate((time) => void ([globalThis.realNow, Date.now] = [Date.now, () => time]), card.expiresAt + 1);
  await panel.ask('answerApproval', card.id, { kind: 'once' });
  const { outcome } = await call;
  await worker.evaluate(() => void (Date.now = globalThis.realNow));
  expect([outcome, target.requests]).toEqual(['expired', []]);
});

test('with the panel closed, a badge and a notification call the tester; headless, the call is refused at once', async () => {
  const call = app.call(...get(target.origin));
  await panel.card();
  const view = await connectView(app.context);
  await panel.page.close();
  const signs = () =>
    view.page.evaluate(async () => [
      await chrome.action.getBadgeText({}),
      Object.keys(await chrome.notifications.getAll()).length,
    ]);
  await expect.poll(signs).toEqual(['1', 1]);
  expect(await app.call(...get(target.origin))).toMatchObject({
    outcome: 'denied',
    text: expect.stringContaining('no panel is open'),
  });

  await view.ask('answerApproval', (await view.card()).id, { kind: 'once' });
  expect((await call).outcome).toBe('done');
  await expect.poll(signs).toEqual(['', 0]);
  const [tabId] = (await view.state()).recordedTabs;
  await expect.poll(() => view.page.evaluate((id) => chrome.action.getBadgeText({ tabId: id }), tabId)).toBe('REC');
});
