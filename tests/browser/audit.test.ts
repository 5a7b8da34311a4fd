import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { DEFAULT_RULES } from '../../lib/core/engagement.ts';
import { launch } from '../support/sidescope.ts';
import { connectView } from '../support/worker-api.ts';
import { CLOSED, OPEN, startAuditTarget } from './audit-target.ts';

let target, sidescope, view, page;

async function call(tool, input = {}) {
  const { text, isError } = await sidescope.call(tool, input);
  expect(isError, text).toBeFalsy();
  expect(text).not.toContain(target.state.session);
  return text;
}

async function stopped(started) {
  const [, task_id] = /task_id: (\w+)/.exec(started);
  let text = started;
  do text = await call('get_task', { task_id, wait_seconds: 40 });
  while (text.startsWith('running'));
  return text;
}

const audit = async (input) => stopped(await call('audit_requests', input));
const resume = async (text) => stopped(await call('resume_task', { task_id: /task_id: (\w+)/.exec(text)[1] }));
const retest = (id) =>
  call('retest_finding', { id }).then((text) => (text.startsWith('task_id') ? stopped(text) : text));
const idOf = async (query) => (await view.exchange(`source:browser ${query}`)).id;
const findingsIn = (text) => text.match(/(?<=^F\d+ ).*/gm)?.toSorted() ?? [];
const findingId = (text, title) => new RegExp(`^(F\\d+) .*${title}$`, 'm').exec(text)[1];

async function signIn() {
  await page.evaluate(() => fetch('/login', { method: 'POST', body: new URLSearchParams({ user: 'ann' }) }));
  await page.goto(`${target.origin}/account?tab=${target.requests.length}`);
  await call('save_identity', { name: 'ann', exchange_id: await idOf(`header:${target.state.session} path:/account`) });
}

beforeAll(async () => {
  target = await startAuditTarget();
  const { origin } = target;
  sidescope = await launch({ args: ['--scope', origin, '--open', `${origin}/escaped`, '--mode', 'autonomous'] });
  view = await connectView(sidescope.context);
  await view.ask('updateEngagement', { rules: { ...DEFAULT_RULES, requestsPerSecond: 2000 } });
  page = sidescope.context.pages().find((tab) => tab.url().startsWith(origin));
  for (const path of Object.keys({ ...OPEN, ...CLOSED })) await page.goto(`${origin}${path}?v=one`);
  await signIn();
  for (const path of ['/card', '/notes']) await page.goto(origin + path);
  await page.evaluate(async () => {
    const headers = { 'content-type': 'application/json' };
    await fetch('/notes', { method: 'POST', headers, body: '{"text":"Milk"}' });
    await fetch('/notes/remove', { method: 'POST', headers, body: '{"text":"Milk"}' });
  });
  await page.goto(`${origin}/profile`);
  await page.getByRole('button').click();
  await idOf('method:POST path:/profile');
});

afterAll(() => Promise.all([sidescope?.stop(), target.close()]));

beforeEach(() => {
  Object.assign(target.state, { fixed: false, saved: [], onRequest: () => {} });
  target.requests.length = 0;
});

test('script is reported where a marker runs, and no write is sent unasked', async () => {
  const reflected = (path) => `high, certain, CWE-79: Reflected cross-site scripting in parameter v of GET ${path}`;
  const inPage = (place) => `high, certain, CWE-79: DOM-based cross-site scripting in ${place}`;
  const text = await audit({});
  expect(findingsIn(text)).toEqual(
    [
      ...['/title', '/attribute', '/link', '/capitals', '/handler', '/string', '/filtered'].map(reflected),
      reflected('/object').replace('high', 'medium'),
      reflected('/policy').replace('high, certain', 'medium, tentative'),
      inPage('parameter v of GET /write'),
      inPage('the fragment of GET /evaluate'),
      inPage('a posted message of GET /message'),
      inPage('a posted message of GET /order'),
      'medium, certain, CWE-601: Open redirect in parameter to of GET /leave',
    ].toSorted(),
  );
  expect(text).toMatch(/may change state, and state_changing is off: .*POST \/profile/);
  expect(text).toMatch(/^Not audited: .*state_changing: true/m);
  expect(target.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  expect(await call('get_site_map', { show: 'all' })).not.toMatch(/zq[a-z]{7}/);
});

test('a second audit joins the same finding, which replaces the passive hint and can be retested', async () => {
  const before = await view.ask('listFindings');
  const id = findingId(await audit({ ids: [await idOf('path:/title')] }), 'GET /title');
  expect(await view.ask('listFindings')).toHaveLength(before.length);
  const hints = before.filter(({ title }) => title.startsWith('Input is reflected'));
  const hinted = await Promise.all(hints.map((hint) => view.ask('getFinding', hint.id)));
  expect(hinted.flatMap(({ instances }) => instances).filter(({ url }) => url.includes('/title'))).toEqual([]);
  expect(await call('get_finding', { id })).toMatch(/proof #\d+[^]*console\.count[^]*control #\d+/i);

  expect(await retest(id)).toMatch(/^still present/m);
  target.state.fixed = true;
  expect(await retest(id)).toMatch(/^fixed/m);
});

test('writes get fresh tokens, are sent once across pauses, and are put back', async () => {
  const query = 'path:/profile OR path:/card OR path:/notes';
  let text = await audit({ query, state_changing: true, max_requests: 25 });
  expect(text).toMatch(/^paused[^]*all the requests that were approved/);
  expect(target.requests).toHaveLength(25);
  while (text.startsWith('paused')) text = await resume(text);

  expect(findingsIn(text)).toEqual([
    'high, certain, CWE-79: Stored cross-site scripting in JSON field text of POST /notes',
    'high, certain, CWE-79: Stored cross-site scripting in field motto of POST /profile',
  ]);
  const probes = target.state.saved.filter((motto) => motto.includes('zq'));
  expect(probes).toEqual([...new Set(probes)]);
  expect(target.state.motto).toBe('Onward');
  expect(text).toMatch(/sign out, delete.*POST \/notes\/remove/);
  expect(target.requests.filter(({ url }) => url.includes('remove'))).toEqual([]);

  const id = findingId(text, 'POST /profile');
  expect(await retest(id)).toMatch(/^still present/m);
});

test('a write that a killed worker cut off is not sent again', async () => {
  const [reached, killed] = [Promise.withResolvers(), Promise.withResolvers()];
  const isProbe = ({ body }) => body.includes('zq');
  target.state.onRequest = (request) => {
    if (!isProbe(request)) return undefined;
    reached.resolve();
    return killed.promise;
  };
  const started = await call('audit_requests', {
    ids: [await idOf('method:POST path:/profile')],
    state_changing: true,
  });
  await reached.promise;
  await sidescope.killWorker();
  killed.resolve();
  await expect.poll(async () => (await sidescope.call('list_tasks')).text).toMatch(/^paused/);
  expect(await resume(started)).toMatch(/^done[^]*a restart cut them off/);
  expect(target.requests.filter(isProbe)).toHaveLength(1);
});

test('a lost session pauses the audit, which goes on once the user is back', async () => {
  target.state.onRequest = ({ url }) => {
    if (url.includes('zq')) Object.assign(target.state, { session: 'ended', onRequest: () => {} });
  };
  const paused = await audit({ ids: [await idOf('path:/account url:tab')], identity: 'ann' });
  expect(paused).toMatch(/^paused[^]*ann is no longer signed in/);
  const ofOpenPage = await audit({ ids: [await idOf('path:/escaped')], identity: 'ann' });
  expect(ofOpenPage).toMatch(/^paused[^]*ann is no longer signed in/);
  await signIn();
  expect(await resume(paused)).toMatch(/^done[^]*Audited 1 point of 1 request: 0 findings\.$/);
});

test('the card gives the count, and its answer is bound to the configuration as it was', async () => {
  const panel = await connectView(sidescope.context, 'panel');
  await view.ask('updateEngagement', { mode: 'manual' });
  await call('save_scan_config', { name: 'Quick', checks: ['CORS-trust'], max_requests: 30 });
  const asked = call('audit_requests', { ids: [await idOf('path:/string')], config: 'quick' });
  const card = await panel.card();
  expect(card).toMatchObject({
    requestCount: 30,
    summary: expect.stringMatching(/reads only, with cors-trust: about \d+/),
  });
  await call('save_scan_config', { name: 'quick' });
  await panel.ask('answerApproval', card.id, { kind: 'once' });
  expect(await stopped(await asked)).toContain('0 findings');
  expect(target.requests).toHaveLength(1);

  expect(await call('list_scan_configs')).toBe('quick: all checks');
  const refusal = async (input) => (await sidescope.call('save_scan_config', { name: 'x', ...input })).text;
  expect(await refusal({ max_requests: 1001 })).toMatch(/rules of engagement allow a job 1000/);
  expect(await refusal({ checks: ['sqli'] })).toMatch(/no active check "sqli".*sql-injection/);
  expect(await refusal({ state_changing: true })).toMatch(/state_changing/);
});
