import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { DEFAULT_RULES } from '../../lib/core/engagement.ts';
import { lastUserText, obey } from '../support/agent-script.ts';
import { startModel } from '../support/model.ts';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

const ITEMS = 20;

let target, model, app, panel;
let inFlight = 0;
let mostInFlight = 0;

beforeAll(async () => {
  model = await startModel(obey);
  target = await startTarget(async ({ headers, url }, response) => {
    mostInFlight = Math.max(mostInFlight, ++inFlight);
    response.on('close', () => inFlight--);
    await sleep(Number(headers['x-delay'] ?? 0), undefined, { ref: false });
    if (headers['x-refuse'] === url) response.writeHead(429, { 'retry-after': '2' });
    response.end('ok');
  });
  app = await launch({
    args: ['--scope', target.origin, '--open', target.origin, '--mode', 'autonomous'],
    env: model.env,
  });
  panel = await connectView(app.context, 'panel');
  const page = app.context.pages().find((tab) => tab.url().startsWith(target.origin));
  for (let n = 0; n < ITEMS; n++) await page.evaluate(async (path) => (await fetch(path)).text(), `/item/${n}`);
});

afterAll(() => Promise.all([app?.stop(), target.close(), model.close()]));

const setRules = (rules) => panel.ask('updateEngagement', { rules: { ...DEFAULT_RULES, ...rules } });

beforeEach(async () => {
  await panel.exchange(`path:/item/${ITEMS - 1}`);
  await setRules({ requestsPerSecond: 1000 });
  target.requests.length = 0;
  mostInFlight = 0;
});

const BATCH = { query: 'path:/item/ source:browser' };
const startBatch = async (args = {}) => ({
  task_id: /^task_id: (T\d+)/.exec((await app.call('replay_batch', { ...BATCH, ...args })).text)[1],
});
const settled = async (task, args = {}) => (await app.call('get_task', { ...task, wait_seconds: 30, ...args })).text;
const sentOnceEach = () =>
  expect(target.requests.map(({ url }) => url).toSorted()).toEqual(
    Array.from({ length: ITEMS }, (_, n) => `/item/${n}`).toSorted(),
  );
const someSent = (count) => expect.poll(() => target.requests.length, { interval: 10 }).toBeGreaterThanOrEqual(count);

test('a batch is spaced at the default rate, beside other tools, and gives paged results', async () => {
  await setRules({});
  const task = await startBatch();
  expect((await app.call('get_task', task)).text).toMatch(/^running/);
  const text = await settled(task, { limit: 5 });
  expect(text).toMatch(/^done, task_id: T\d+, 20 of 20[^]*20 × 200[^]*\[15 more: offset=5\]$/);
  expect(await settled(task, { offset: 19 })).toMatch(/\n#\d+ GET \S+\/item\/19 200 2B, from #\d+$/);
  sentOnceEach();

  const { rows } = await panel.ask('listTraffic', { query: 'source:agent' }, { offset: 0, limit: ITEMS });
  const times = rows.map(({ startedAt }) => startedAt).toSorted((a, b) => a - b);
  expect(Math.min(...times.slice(1).map((time, index) => time - times[index]))).toBeGreaterThanOrEqual(95);
});

test('at most four requests are in flight to a host, across calls', async () => {
  const tasks = await Promise.all([1, 2].map(() => startBatch({ set_headers: ['X-Delay: 100'] })));
  for (const task of tasks) expect(await settled(task)).toMatch(/^done/);
  expect(mostInFlight).toBe(4);
});

test('it backs off for as long as a 429 asks', async () => {
  await setRules({ requestsPerSecond: 1000, inFlightPerHost: 1 });
  await settled(await startBatch({ set_headers: ['X-Refuse: /item/3'] }));
  const refused = target.requests.findIndex(({ url }) => url === '/item/3');
  expect(target.requests[refused + 1].at - target.requests[refused].at).toBeGreaterThan(1990);
});

test('the identifying header cannot be removed or changed', async () => {
  await setRules({ identifyingHeader: 'X-Pentest: acme-42' });
  await app.call('send_request', { method: 'GET', url: target.origin, headers: ['x-pentest: other'] });
  expect(target.requests[0].headers['x-pentest']).toBe('acme-42');
});

test('outside the time window nothing is sent, by hand either, and a job pauses', async () => {
  await setRules({ notAfter: Date.now() - 1000 });
  expect(await panel.ask('runTool', 'send_request', { method: 'GET', url: target.origin })).toMatchObject({
    outcome: 'denied',
    text: expect.stringContaining('testing ended'),
  });
  const task = await startBatch();
  expect(await settled(task)).toMatch(/^paused[^]*testing ended/);
  expect(target.requests).toEqual([]);
  await setRules({ requestsPerSecond: 1000 });
  await app.call('resume_task', task);
  expect(await settled(task)).toMatch(/^done/);
  sentOnceEach();
});

test('a job pauses at its limit, and going past it asks even in autonomous mode', async () => {
  await setRules({ requestsPerSecond: 1000, maxRequests: 12 });
  const task = await startBatch();
  expect(await settled(task)).toMatch(/^paused, task_id: T\d+, 12 of 20/);
  expect(target.requests).toHaveLength(12);
  const resumed = app.call('resume_task', task);
  const card = await panel.card();
  expect(card).toMatchObject({ requestCount: 8, concerns: [expect.stringContaining('20 requests in all')] });
  await panel.ask('answerApproval', card.id, { kind: 'once' });
  await resumed;
  expect(await settled(task)).toMatch(/^done/);
  sentOnceEach();
});

test('an approval covers the matches that the card counted, not those that come later', async () => {
  await panel.ask('updateEngagement', { mode: 'manual' });
  const started = startBatch({ query: 'path:/late' }).catch(() => 'nothing to replay');
  expect(await started).toBe('nothing to replay');
  const late = (n) => panel.ask('runTool', 'send_request', { method: 'GET', url: `${target.origin}/late/${n}` });
  await late(1);
  const batch = startBatch({ query: 'path:/late' });
  const card = await panel.card();
  await late(2);
  await panel.ask('answerApproval', card.id, { kind: 'once' });
  await settled(await batch);
  await panel.ask('updateEngagement', { mode: 'autonomous' });
  expect(target.requests.map(({ url }) => url)).toEqual(['/late/1', '/late/2', '/late/1']);
});

test('a job never runs past the requests that were reviewed, and resuming shows the next ones', async () => {
  const byHand = (method, path) =>
    panel.ask('runTool', 'send_request', { method, url: `${target.origin}/mixed/${path}` });
  for (const [method, path] of [
    ['GET', 'other'],
    ['GET', 'user/7'],
    ['DELETE', 'account/7'],
  ])
    await byHand(method, path);
  target.requests.length = 0;
  await panel.ask('updateEngagement', { mode: 'manual' });
  const approve = async (call) => {
    const card = await panel.card();
    await panel.ask('answerApproval', card.id, { kind: 'once' });
    return [card.requests.map(({ method }) => method), await call];
  };

  const [shown, task] = await approve(
    startBatch({ query: 'path:/mixed/', find: '/7', replace: '/8', max_requests: 2 }),
  );
  expect(await settled(task)).toMatch(/^paused/);
  expect([shown, target.requests.map(({ method }) => method)]).toEqual([['GET'], ['GET']]);
  expect((await approve(app.call('resume_task', task)))[0]).toEqual(['DELETE']);
  expect(await settled(task)).toMatch(/^done/);
  await panel.ask('updateEngagement', { mode: 'autonomous' });

  await panel.ask('addRules', [{ effect: 'exclude', text: `${target.origin}/mixed` }]);
  expect((await settled(task)).split('\n').slice(1).join()).not.toContain('/mixed/');
});

test('a job pauses when its tool is disabled or its session is deleted', async () => {
  await setRules({ requestsPerSecond: 10 });
  const task = await startBatch();
  await someSent(1);
  await panel.ask('updateEngagement', { tools: { replay_batch: { enabled: false } } });
  expect(await settled(task)).toMatch(/^paused[^]*disabled replay_batch/);
  await panel.ask('updateEngagement', { tools: {} });

  await panel.ask('sendMessage', 'doomed', JSON.stringify([['replay_batch', BATCH]]));
  await expect.poll(async () => (await panel.state()).tasks[0].sessionId).toBe('doomed');
  await panel.ask('deleteSession', 'doomed');
  await expect.poll(async () => (await panel.state()).tasks[0].state).toBe('paused');
});

test('pause holds, resume carries on, and cancel is final', async () => {
  await setRules({ requestsPerSecond: 20 });
  const task = await startBatch();
  await someSent(3);
  await app.call('pause_task', task);
  expect(await settled(task)).toMatch(/^paused/);
  const atPause = target.requests.length;
  await sleep(300);
  expect(target.requests).toHaveLength(atPause);
  await app.call('resume_task', task);
  await someSent(atPause + 2);
  await app.call('cancel_task', task);
  expect(await settled(task)).toMatch(/^cancelled/);
  expect((await app.call('resume_task', task)).text).toContain('Only a paused task');
  expect(new Set(target.requests.map(({ url }) => url)).size).toBe(target.requests.length);
});

test('Stop ends every kind of sending, and nothing goes out until the tester resumes', async () => {
  await setRules({ requestsPerSecond: 20, inFlightPerHost: 6 });
  const slow = ['send_request', { method: 'GET', url: `${target.origin}/slow`, headers: ['X-Delay: 20000'] }];
  const outside = app.call(...slow);
  await panel.ask('watchSession', 'stopped');
  await panel.ask('sendMessage', 'stopped', JSON.stringify([slow, slow]));
  await someSent(2);
  const task = await startBatch();
  await someSent(5);

  await panel.ask('stop');
  await expect.poll(() => inFlight).toBe(0);
  const atStop = target.requests.length;
  expect((await outside).outcome).toBe('cancelled');
  expect(await settled(task)).toMatch(/^paused[^]*Stop/);
  await expect.poll(async () => (await panel.chat()).at(-1)).toMatchObject({ text: 'Stopped.' });
  const next = app.call('resume_task', task);
  const card = await panel.card();
  expect([card.concerns.join(), target.requests.length]).toEqual([expect.stringContaining('pressed Stop'), atStop]);

  await panel.ask('answerApproval', card.id, { kind: 'once' });
  await next;
  expect(await settled(task)).toMatch(/^done/);
  target.requests.splice(0, Infinity, ...target.requests.filter(({ url }) => url !== '/slow'));
  sentOnceEach();
  expect((await panel.state()).problems).toEqual([]);
});

test('a slow call becomes a task after its window, and its agent is told of the end', async () => {
  await panel.ask('watchSession', 'slow');
  await panel.ask(
    'sendMessage',
    'slow',
    JSON.stringify([['send_request', { method: 'GET', url: `${target.origin}/slow`, headers: ['X-Delay: 16500'] }]]),
  );
  const result = async () => (await panel.chat()).find(({ kind }) => kind === 'tool')?.result;
  await expect.poll(result, { timeout: 30_000 }).toMatch(/^task_id: T\d+/);
  await expect
    .poll(() => lastUserText(JSON.parse(model.requests.at(-1)).messages))
    .toMatch(/done, task_id: T\d+[^]*\/slow 200/);
  expect(target.requests).toHaveLength(1);
});

test('after the worker is killed, a task is paused with its results, and sends nothing twice', async () => {
  await setRules({ requestsPerSecond: 10 });
  const task = await startBatch();
  await someSent(3);
  await app.killWorker();
  expect(await settled(task)).toMatch(/^paused[^]*restarted[^]*\/item\/0 200/);
  await setRules({ requestsPerSecond: 1000 });
  await app.call('resume_task', task);
  const text = await settled(task);
  expect(text).toMatch(/^done/);
  const urls = target.requests.map(({ url }) => url);
  expect(new Set(urls).size).toBe(urls.length);
  expect(urls.length + text.split('Outcome unknown').length - 1).toBeGreaterThanOrEqual(ITEMS);
});

test('the audit log has every call and request, with who asked and how it was allowed', async () => {
  const from = Date.now();
  await app.call('send_request', { method: 'GET', url: `${target.origin}/logged` });
  await panel.ask('runTool', 'send_request', { method: 'GET', url: 'https://elsewhere.example.test/' });
  expect((await panel.audit({ from })).toReversed()).toMatchObject([
    {
      kind: 'call',
      actor: 'mcp',
      tool: 'send_request',
      approval: 'autonomous mode',
      outcome: 'done',
      detail: expect.stringContaining('/logged'),
    },
    {
      kind: 'request',
      actor: 'mcp',
      detail: `GET ${target.origin}/logged`,
      result: '200',
      exchangeId: (await panel.exchange('path:/logged')).id,
    },
    { kind: 'call', actor: 'tester', outcome: 'denied' },
  ]);
});
