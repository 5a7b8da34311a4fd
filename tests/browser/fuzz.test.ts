import { encode } from 'gpt-tokenizer';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { DEFAULT_RULES } from '../../lib/core/engagement.ts';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';
import { chooseFile, downloadedBy, expectAccessible } from './views-support.ts';

const SESSION = 'q7Zk3vTn9XbW2mRc8LpD4hYs';

let target, app, panel, id;

beforeAll(async () => {
  target = await startTarget(({ url }, response) => {
    const q = new URL(url, target.origin).searchParams.get('q');
    response.writeHead(q === '13' ? 500 : 200, { 'content-type': 'application/json', 'set-cookie': `sid=${SESSION}` });
    response.end(JSON.stringify({ q, at: Date.now(), owner: q === '27' ? 'carol' : undefined }));
  });
  const scope = ['--scope', target.origin, '--exclude', `${target.origin}/admin`];
  app = await launch({ args: [...scope, '--open', target.origin, '--mode', 'autonomous'] });
  panel = await connectView(app.context, 'panel');
  const tab = app.context.pages().find((open) => open.url().startsWith(target.origin));
  await tab.evaluate(async () => (await fetch('/find?q=1')).text());
  ({ id } = await panel.exchange('path:/find'));
});

afterAll(() => Promise.all([app?.stop(), target.close()]));

const setRules = (rules) => panel.ask('updateEngagement', { rules: { ...DEFAULT_RULES, ...rules } });

beforeEach(async () => {
  await setRules({ requestsPerSecond: 5000 });
  target.requests.length = 0;
});

const taskOf = ({ text }) => ({ task_id: /^task_id: (T\d+)/.exec(text)?.[1] ?? expect.fail(text) });
const fuzz = (args) => app.call('fuzz_request', { id, points: ['query:q'], ...args });
const settled = async (task) => (await app.call('get_task', { ...task, wait_seconds: 60 })).text;
const sent = () => target.requests.map(({ url }) => url.replace('/find?q=', ''));
const answer = (card, kind) => panel.ask('answerApproval', card.id, { kind, reason: '' });

test('the outliers come first, and the calls around them cost few tokens', async () => {
  const args = { id, points: ['query:q'], lists: ['1-50'], json_path: 'owner' };
  const started = await app.call('fuzz_request', args);
  const text = await settled(taskOf(started));
  expect(text).toMatch(/^done.*\n50 results.* 3 clusters.*\n1× 500 .*"13"\n1× 200 .*"27" → "carol"\n48× 200 /);
  const calls = JSON.stringify([{ fuzz_request: args }, { get_task: { ...taskOf(started), wait_seconds: 60 } }]);
  // The unit tests hold the digest of 1,000 results to the other 320 of 500.
  expect(encode(calls + started.text + text.split('\n', 1)[0]).length).toBeLessThan(180);
  expect(new Set(sent()).size).toBe(50);
  expect(target.requests.every(({ headers }) => headers.cookie === `sid=${SESSION}`)).toBe(true);
});

test('an approval is bound to the content of a list, and a later stretch is reviewed in its turn', async () => {
  const handle = /cookie:sid = "(.*)"/.exec((await app.call('list_insertion_points', { id })).text)[1];
  await app.call('save_payload_list', { name: 'Mine', values: [handle, 'b', 'c', `x${handle}`] });
  expect((await fuzz({ lists: ['mine'], encode: ['base64_encode'] })).text).toContain('cannot be encoded');

  const call = fuzz({ points: ['header:accept'], lists: ['mine'], max_requests: 2 });
  const card = await panel.card();
  expect(card).toMatchObject({ requestCount: 2, summary: expect.stringContaining('4 requests, pausing after each 2') });
  expect(card.concerns).toEqual([expect.stringContaining('header accept, where it has not been sent')]);
  await app.call('save_payload_list', { name: 'Mine', values: ['changed'] });
  await answer(card, 'once');
  const task = taskOf(await call);
  expect(await settled(task)).toMatch(/^paused.* 2 of 4/);
  expect(target.requests.map(({ headers }) => headers.accept).toSorted()).toEqual(['b', SESSION]);

  const resumed = app.call('resume_task', task);
  const next = await panel.card();
  expect(next.requests.map(({ changes }) => changes[0].after)).toEqual(['c', `x${handle}`]);
  await answer(next, 'reject');
  await resumed;
  await app.call('cancel_task', task);
  expect(target.requests).toHaveLength(2);
});

test("a secret in the tester's list is masked, and asks before it is sent", async () => {
  await panel.ask('runTool', 'save_payload_list', { name: 'keys', values: [SESSION] });
  expect((await app.call('list_payload_lists', { name: 'keys' })).text).toMatch(/^1 value\n"\{\{secret:\d+\}\}"$/);
  expect((await app.call('save_payload_list', { name: 'KEYS', range: '1-2' })).text).toContain('only they can');
  const call = fuzz({ lists: ['keys'] });
  const card = await panel.card();
  expect(card.concerns).toContain('The list “keys” holds 1 secret.');
  await answer(card, 'reject');
  expect((await call).outcome).toBe('denied');
});

test('resuming a job asks again while its list holds a secret', async () => {
  const args = { id, points: ['query:q'], values: ['a', SESSION], max_requests: 1 };
  const encoded = await panel.ask('runTool', 'fuzz_request', { ...args, encode: ['hex_encode'] });
  expect(encoded.text).toContain('cannot be encoded');
  const task = taskOf(await panel.ask('runTool', 'fuzz_request', args));
  expect(await settled(task)).toMatch(/^paused.* 1 of 2/);
  const resumed = app.call('resume_task', task);
  const card = await panel.card();
  expect(card.concerns).toContain('Its payloads hold 1 secret.');
  await answer(card, 'reject');
  await resumed;
  await app.call('cancel_task', task);
  expect(sent()).toEqual(['a']);
});

test('a payload that leaves the scope is skipped, and a huge job is refused', async () => {
  const text = await settled(taskOf(await fuzz({ points: ['path:1'], values: ['admin', 'shop'] })));
  expect(text).toMatch(/1× Out of scope.*"admin"/);
  expect(sent()).toEqual(['/shop?q=1']);
  const huge = { points: ['path:1', 'q'], lists: ['1-100000'], mode: 'combinations' };
  expect((await fuzz(huge)).text).toContain('10,000,000,000 requests');
});

test('after the worker is killed it resumes, and sends nothing twice', async () => {
  await setRules({ requestsPerSecond: 10 });
  const task = taskOf(await fuzz({ lists: ['101-130'] }));
  await expect.poll(() => target.requests.length, { interval: 10 }).toBeGreaterThan(2);
  await app.killWorker();
  expect(await settled(task)).toMatch(/^paused/);
  await setRules({ requestsPerSecond: 5000 });
  await app.call('resume_task', task);
  const text = await settled(task);
  expect(text).toMatch(/^done.* 30 of 30/);
  expect(new Set(sent()).size).toBe(sent().length);
  expect(sent().length + Number(/(\d+)× Outcome unknown/.exec(text)?.[1] ?? 0)).toBeGreaterThanOrEqual(30);
});

test('by hand: load a list from Notepad, fuzz with it, then sort, open and export the results', async () => {
  const page = await app.openView('workbench');
  await page.setViewportSize({ width: 360, height: 760 });
  const button = (name) => page.getByRole('button', { name, exact: true });
  const results = page.getByRole('listbox', { name: 'Results' }).getByRole('option');
  await page.getByRole('tab', { name: 'Traffic' }).click();
  await page.getByLabel('Search traffic').fill('source:browser path:/find ');
  await page.getByText(/^1 of [\d,]+ exchanges/).waitFor();
  await page.getByRole('row').filter({ hasText: '/find' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Fuzz' }).click();

  await button('New list…').click();
  const notepad = Buffer.from('\uFEFFé\r\n=1+1\r\n\r\n13\r\nb\r\n', 'utf16le');
  await chooseFile(button('Load a text or CSV file…'), 'words.txt', notepad);
  await expect.poll(() => page.getByLabel('Name').inputValue()).toBe('words');
  await button('Save').click();
  await page.getByRole('checkbox', { name: 'query:q' }).check();
  await page.getByLabel('Kind').selectOption('Saved list');
  await page.getByLabel('List', { exact: true }).selectOption('words (4)');
  await page.getByText(/^4 requests, at least/).waitFor();
  await expectAccessible(page);
  await button('Start').click();

  await expect.poll(() => results.count()).toBe(4);
  expect(sent().toSorted()).toEqual(['%3D1%2B1', '%C3%A9', '13', 'b']);
  expect(await results.first().innerText()).toMatch(/13\s+500/);
  await expectAccessible(page);
  await button('Status').click();
  await expect.poll(() => results.last().innerText()).toContain('500');
  expect(await downloadedBy(button('Export as CSV'))).toContain(`"'=1+1",200`);
  await results.last().click();
  await page.getByText('/find?q=13').first().waitFor();
});
