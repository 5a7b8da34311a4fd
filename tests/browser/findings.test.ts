import { afterAll, beforeAll, expect, test } from 'vitest';
import { CUSTOM_CHECK_EXAMPLE } from '../../lib/core/checks/custom.ts';
import { runCommand } from '../support/command.ts';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

const SESSION = 'Rk8Vn3Qx6Tz1Lb4Wm9Pc';

let target, app, view, page, order;

const browse = (path) => page.evaluate(async (url) => (await fetch(url)).text(), path);
const listed = async () => (await app.call('list_findings')).text;
const cookieFindings = async () => (await view.ask('listFindings')).filter(({ cwe }) => cwe === 1004);
const idOf = ({ text }) => Number(/^F(\d+)/.exec(text)[1]);

beforeAll(async () => {
  target = await startTarget(({ url }, response) => {
    if (url.startsWith('/session/')) response.setHeader('set-cookie', `sessionid=${SESSION}; Path=/; SameSite=Lax`);
    response
      .setHeader('content-type', 'application/json')
      .end(JSON.stringify({ url, owner: 'Bob <b>Okafor</b>', debug: 'zulu-mode' }));
  });
  app = await launch({ args: ['--scope', target.origin, '--open', target.origin] });
  view = await connectView(app.context);
  page = app.context.pages().find((tab) => tab.url().startsWith(target.origin));
  for (const path of ['/session/a', '/session/b', '/session/b?again', '/orders/2']) await browse(path);
  order = (await view.exchange('path:/orders/2')).id;
});

afterAll(() => Promise.all([app?.stop(), target.close()]));

test('a check raises one finding for a cause as traffic arrives, and a false positive stays dismissed', async () => {
  await expect.poll(cookieFindings).toMatchObject([{ status: 'draft', author: 'passive check', instances: 2 }]);
  const [{ id }] = await cookieFindings();
  expect(await listed()).toMatch(new RegExp(`F${id} \\w+ CWE-1004 .*/session/a \\(and 1 more\\)`));
  expect((await app.call('get_finding', { id: `F${id}` })).text).not.toContain(SESSION);

  await view.ask('updateFinding', id, { status: 'false positive' });
  await browse('/session/c');
  await view.exchange('path:/session/c');
  await app.killWorker();
  expect((await app.call('scan_passive')).text).not.toContain('CWE-1004');
  expect(await cookieFindings()).toMatchObject([{ id, status: 'false positive' }]);
  expect(await listed()).not.toContain('CWE-1004');
});

test("the agent's finding needs real evidence, and is a draft that only the tester can settle", async () => {
  const draft = {
    title: "Another customer's order",
    severity: 'high',
    cwe: 639,
    evidence: [order],
    highlights: ['Bob <b>Okafor'],
  };
  const refusal = async (changes) => (await app.call('create_finding', { ...draft, ...changes })).text;
  expect(await refusal({ evidence: [9999] })).toContain('no exchange #9999');
  expect(await refusal({ evidence: [], highlights: [] })).toContain('at least one exchange');
  expect(await refusal({ highlights: ['Carol'] })).toContain('none of the cited');
  expect(await refusal({ cvss: 'CVSS:3.1/AV:X' })).toMatch(/CVSS|AV/);
  expect(await refusal({ status: 'confirmed' })).toContain('Bad arguments');

  const id = idOf(await app.call('create_finding', draft));
  expect(await refusal({})).toContain(`F${id} already`);
  await app.call('update_finding', { id: `F${id}`, remedy: 'Check the owner.' });
  expect((await app.call('get_finding', { id })).text).toMatch(
    /\[draft\][^]*Check the owner[^]*proof #\d+ "Bob <b>Okafor"/,
  );

  await view.ask('updateFinding', id, { status: 'confirmed' });
  expect((await app.call('update_finding', { id, severity: 'info' })).outcome).toBe('denied');
  expect((await app.call('delete_finding', { id })).outcome).toBe('denied');

  const byHand = idOf(await view.ask('runTool', 'create_finding', { ...draft, title: 'Typed as a command', cwe: 200 }));
  expect(await view.ask('getFinding', byHand)).toMatchObject({ author: 'tester', status: 'draft' });
  await view.ask('runTool', 'delete_finding', { id: byHand });
});

test('a custom check is data that runs on stored traffic', async () => {
  const example = JSON.parse(CUSTOM_CHECK_EXAMPLE);
  expect((await app.call('save_check', { check: CUSTOM_CHECK_EXAMPLE })).outcome).toBe('denied');
  expect((await view.ask('runTool', 'save_check', { check: '{"id": 1}' })).outcome).toBe('failed');
  const check = JSON.stringify({
    ...example,
    title: 'Debug mode',
    conditions: [{ part: 'response.body', matches: 'zulu-mode' }],
  });
  expect(await view.ask('runTool', 'save_check', { check })).toMatchObject({ outcome: 'done' });
  expect((await app.call('list_checks')).text).toContain(`${example.id} (custom)`);
  expect((await app.call('scan_passive', { query: 'path:/orders' })).text).toMatch(/^Checked 1 exchange[^]*Debug mode/);
  expect(await view.ask('runTool', 'delete_check', { id: example.id })).toMatchObject({ outcome: 'done' });
});

test("notes last across sessions, masked, and the agent cannot rewrite the tester's", async () => {
  await view.ask('runTool', 'save_note', { text: 'The admin password: Tr0ub4dor-and-3' });
  await app.call('save_note', { text: 'Orders have plain ids.' });
  expect((await app.call('list_notes')).text).toMatch(
    /^Note 2, by the agent: Orders have plain ids.\nNote 1, by the tester: .*\{\{secret:\d+\}\}$/,
  );
  expect((await app.call('save_note', { id: 1, text: 'Gone' })).outcome).toBe('denied');
});

test.each(['html', 'markdown', 'csv', 'json', 'sarif'])(
  'the command line writes a masked report as %s',
  async (format) => {
    const command = runCommand(['report', '--format', format, '--data-dir', app.dataDir]);
    await command.ended;
    expect(command.output.stdout).toContain('Check the owner');
    expect(command.output.stdout).not.toContain(SESSION);
  },
);

test('evidence survives pruning, and a saved engagement', async () => {
  await browse('/disposable');
  await view.exchange('path:/disposable');
  expect(await view.ask('prune', 'path:/disposable OR path:/orders')).toBe(1);
  expect((await view.exchange('path:/orders')).id).toBe(order);

  const before = [await view.ask('listFindings'), await view.ask('listNotes')];
  await view.page.evaluate(async () =>
    globalThis.view.ask('importFile', [new File([await globalThis.view.ask('saveEngagement', [])], 'saved.sidescope')]),
  );
  expect((await view.state()).engagements).toHaveLength(2);
  expect([await view.ask('listFindings'), await view.ask('listNotes')]).toEqual(before);
});

test('the agent sees no finding that is out of scope now', async () => {
  await view.ask('addRules', [{ effect: 'exclude', text: `${target.origin}/orders` }]);
  expect(await listed()).not.toContain('/orders');
});
