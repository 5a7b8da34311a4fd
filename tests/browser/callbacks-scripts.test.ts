import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchApart } from '../support/sidescope.ts';
import { freePort, startTarget } from '../support/target.ts';
import { citedId, connectView } from '../support/worker-api.ts';
import { expectAccessible, showView } from './views-support.ts';

const SESSION = 'q7Zk2mXw9pLr4TbV';
const SERVICE_KEY = 'Hn5cR8vYd3Ls6WjQ';
const PASSWORD = 'Fg4xN7uKe2Bz9MaT';

let target, outside, listener, app, view, page;

beforeAll(async () => {
  listener = `http://127.0.0.1:${await freePort()}`;
  outside = await startTarget();
  target = await startTarget(async ({ url }, response) => {
    const wanted = new URL(url, target.origin).searchParams.get('url');
    if (wanted?.startsWith(`${listener}/`)) {
      const headers = { Authorization: `Bearer ${SERVICE_KEY}`, 'X-For': SESSION };
      await fetch(wanted, { method: 'POST', headers, body: new URLSearchParams({ password: PASSWORD, note: 'hi' }) });
    }
    const type = url === '/' ? 'text/html' : 'text/plain';
    response.writeHead(200, { 'Content-Type': type, 'Set-Cookie': `sid=${SESSION}` }).end('Hello');
  });
  app = await launchApart({
    env: { SIDESCOPE_CALLBACK_PORT: new URL(listener).port },
    options: { include: [target.origin, listener], open: [target.origin], mode: 'autonomous', rate: 500 },
  });
  view = await connectView(app.context, 'panel');
  await view.exchange('type:html');
  page = await app.openView('workbench');
  await page.setViewportSize({ width: 1300, height: 760 });
});

afterAll(() => Promise.all([app?.stop(), target.close(), outside.close()]));

const button = (name) => page.getByRole('button', { name, exact: true });
const byHand = (tool, args) => view.ask('runTool', tool, args);
const get = (url) => app.call('send_request', { method: 'GET', url });
const makeTargetFetch = (url) => get(`${target.origin}/preview?url=${encodeURIComponent(url)}`);
const sentTo = (path) => target.requests.filter(({ url }) => url.startsWith(path));

async function answer(card, kind = 'once') {
  await view.ask('answerApproval', card.id, { kind, reason: '' });
  await expect.poll(async () => (await view.state()).approvals.map(({ id }) => id)).not.toContain(card.id);
}

describe('callbacks', () => {
  test('the agent sees what the target sent, masked and tied to its cause, and the tester sees it whole', async () => {
    const [url] = (await app.call('create_callback', { label: 'Link preview' })).text.split('\n');
    const id = new URL(url).pathname.slice(1);
    expect((await app.call('poll_callbacks', { id })).text).toContain('0 requests');
    const waiting = app.call('poll_callbacks', { id: url, wait_seconds: 14 });
    const cause = citedId((await makeTargetFetch(url)).text);
    expect((await waiting).text).toContain(`POST ${url}`);

    const { text } = await app.call('poll_callbacks', { id });
    expect(text).toContain(`Sent in #${cause}.`);
    expect(text).toMatch(/Bearer {{secret:\d+}}.*X-For: {{secret:\d+}}.*password={{secret:\d+}}&note=hi/s);
    expect((await app.call('poll_callbacks')).text).toBe(`${url} (Link preview): 1 request`);
    const toServer = app.relay.requests.map(({ body }) => body.toString()).join();
    for (const secret of [SESSION, SERVICE_KEY, PASSWORD, '"d":']) expect(toServer).not.toContain(secret);
    expect((await view.ask('getCallback', id)).interactions[0].headers).toContainEqual(['X-For', SESSION]);
  });

  test('the listener is out of scope even when a rule covers it', async () => {
    expect(await get(`${listener}/`)).toMatchObject({ outcome: 'denied', text: expect.stringContaining('never') });
  });

  test('the tester makes an address and watches its request arrive', async () => {
    await page.bringToFront();
    await showView(page, 'Callbacks');
    await page.getByLabel('Label').fill('Avatar import');
    await button('New address').click();
    await makeTargetFetch(await page.getByText(listener).textContent());
    await page.getByText(`Bearer ${SERVICE_KEY}`).waitFor();
    await page.getByRole('button', { name: /GET \/preview/ }).waitFor();
    await expectAccessible(page);
  });
});

describe('scripts', () => {
  test("the manual's examples work", async () => {
    const manual = readFileSync(new URL('../../docs/scripts.md', import.meta.url), 'utf8');
    const [lacking, batch] = Array.from(manual.matchAll(/```js\n(.*?)```/gs), ([, code]) => code);
    const { id } = await view.exchange('type:html');
    expect((await byHand('run_script', { code: lacking, args: '{"header": "x-frame-options"}' })).text).toBe(
      `Done after 2 tool calls.\nLog:\nRead 1 pages.\nReturned:\n#${id}`,
    );
    expect((await byHand('run_script', { code: batch })).text).toMatch(/Returned:\n.*done/);
  });

  test('each call of an approved script is scoped, masked, gated and audited by itself', async () => {
    const code = `
      const attempt = (call) => call.catch((error) => error.message);
      log([...await tools.send_request({ method: 'GET', url: '${target.origin}/inner' })].join('_'));
      log(await attempt(tools.send_request({ method: 'GET', url: '${outside.origin}' })));
      log(await attempt(tools.add_to_scope({ rule: '${outside.origin}' })));
      await tools.run_script({ code: 'return 1' });`;
    const running = app.call('run_script', { code });
    const card = await view.card();
    expect(card).toMatchObject({ tool: 'run_script', script: code, offersAlways: false, offersGrant: false });
    await answer(card);
    await answer(await view.card(), 'reject');
    const { outcome, text } = await running;
    expect([outcome, outside.requests]).toEqual(['failed', []]);
    expect(text).toMatch(/3 tool calls, of which 2 failed.\nLine 6: .* no tool named run_script.*rejected/s);
    expect(text.replaceAll('_', '')).toMatch(/sid={{secret:\d+}}/);
    const inner = (await view.audit()).filter(
      ({ kind, callId }) => kind === 'call' && callId?.startsWith(`${card.callId}/`),
    );
    expect(inner.map((entry) => `${entry.actor} ${entry.tool} ${entry.outcome}`).toReversed()).toEqual([
      'mcp send_request done',
      'mcp send_request denied',
      'mcp add_to_scope denied',
    ]);
  });

  test('an approval is bound to the text on its card', async () => {
    await app.call('save_script', { name: 'bound', code: 'return "shown";' });
    const running = app.call('run_script', { name: 'Bound' });
    const card = await view.card();
    await app.call('save_script', { name: 'bound', code: 'return "swapped";' });
    await page.getByRole('alertdialog').getByText('return "shown";').waitFor();
    await answer(card);
    expect((await running).text).toMatch(/shown$/);
  });

  test("the tester's script is safe from the agent, and so is a credential in it", async () => {
    const template = 'const header = (token) => `Authorization: Bearer ${token}`;';
    await byHand('save_script', { name: 'mine', code: `return '${SESSION}'.slice(0, 5);\n${template}` });
    expect(await app.call('save_script', { name: 'MINE', code: '' })).toMatchObject({ outcome: 'denied' });
    const lines = (await app.call('list_scripts', { name: 'mine' })).text.split('\n');
    expect(lines).toEqual([expect.stringMatching(/^return '{{secret:\d+}}'/), template]);
    const running = app.call('run_script', { name: 'mine' });
    await answer(await view.card());
    expect((await running).text).toMatch(/\n{{sec$/);
    expect((await byHand('run_script', { name: 'mine' })).text).toContain(SESSION.slice(0, 5));
  });

  test("the agent's script asks when the tester runs it, edited or not, until it is trusted", async () => {
    const code = `return tools.add_to_scope({ rule: 'more.test' });`;
    await app.call('save_script', { name: 'widen', code });
    await showView(page, 'Scripts');
    await page.getByRole('option', { name: 'widen' }).click();
    await page.getByLabel('Text of the script').press('End');
    await page.keyboard.insertText(' // Read.');
    await button('Save').waitFor();
    await button('Run').click();
    await page.getByText('Asked by a script that you ran').waitFor();
    await answer(await view.card(), 'reject');
    await page.getByText('Line 1: add_to_scope: The tester rejected').waitFor();
    await expectAccessible(page);
    await expect(view.ask('trustScript', 'widen', code)).rejects.toThrow('has changed');

    await button('Trust…').click();
    await button('Trust script').click();
    await button('Run').click();
    await page.getByText('Done after 1 tool call.').waitFor();
    expect((await view.state()).engagement.scope.at(-1).text).toBe('more.test');
  });

  test.each([
    ['const all = []; for (;;) all.push(new Uint8Array(1e7));', /128 MiB/],
    ['const f = () => f() + 1; f();', /stack/],
    ['await tools.get_scope(5);', /one object/],
  ])('%j fails with its cause', async (code, cause) => {
    expect(await byHand('run_script', { code })).toEqual({ outcome: 'failed', text: expect.stringMatching(cause) });
  });

  /** Each running script has a lock, for which the hidden page waits in order to end its thread. */
  const threads = () => view.page.evaluate(async () => (await navigator.locks.query()).pending.length);
  const spin = (path) => `await tools.send_request({ method: 'GET', url: '${target.origin}${path}' }); for (;;);`;

  test('a busy script holds nothing up, and Stop ends it', async () => {
    const running = byHand('run_script', { code: spin('/spin/stop') });
    await expect.poll(() => sentTo('/spin/stop').length).toBe(1);
    expect([(await get(`${target.origin}/meanwhile`)).outcome, await threads()]).toEqual(['done', 1]);
    await view.ask('stop');
    expect(await running).toMatchObject({ outcome: 'cancelled' });
    await expect.poll(threads).toBe(0);
  });

  test('a killed worker takes its scripts along, and the evidence stays', async () => {
    const running = byHand('run_script', { code: spin('/spin/kill') }).catch((error) => error.message);
    await expect.poll(() => sentTo('/spin/kill').length).toBe(1);
    await app.killServer();
    await app.killWorker();
    expect(await running).toContain('went away');
    await expect.poll(threads).toBe(0);
    await expect.poll(async () => (await byHand('poll_callbacks', {})).text).toMatch(/missing.*preview\): 1 request/s);
    expect(await byHand('send_request', { method: 'GET', url: listener })).toMatchObject({ outcome: 'denied' });
    expect((await byHand('run_script', { name: 'bound' })).text).toMatch(/swapped$/);
  });
});
