import { afterAll, beforeAll, expect, test } from 'vitest';
import { runServe, scratchFolder } from '../support/command.ts';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { chooseFile, downloadedBy, expectAccessible } from './views-support.ts';

const COOKIE = 'Zk4pQ8vTn2Lx7RwB9sYd';
let target, cdn, app, settings;

beforeAll(async () => {
  cdn = await startTarget();
  target = await startTarget((_, response) => {
    response.writeHead(200, { 'Content-Type': 'text/html', 'Set-Cookie': `sid=${COOKIE}` });
    response.end(`<img src="${cdn.origin}/logo.png">`);
  });
  app = await launch();
  settings = await app.openView('options');
});

afterAll(() => Promise.all([app?.stop(), target.close(), cdn.close()]));

const toolText = async (name, input) => JSON.stringify(await app.call(name, input));
const button = (name, page = settings) => page.getByRole('button', { name, exact: true });

async function open(section) {
  await settings.bringToFront();
  await settings.getByRole('link', { name: section, exact: true }).click();
  await expectAccessible(settings);
}

const download = (name) => downloadedBy(button(name));

test('the popup adds a site, records it, lists other hosts and names the deciding rule', async () => {
  const popup = await app.openView('popup');
  const page = await app.context.newPage();
  await page.goto(target.origin);
  await page.bringToFront();
  await button('Add this site to the scope', popup).click();
  await popup.getByText('This tab is being recorded').waitFor();
  await popup.getByRole('button', { name: 'Reload' }).click();
  await button(`Add 127.0.0.1:${cdn.port}`, popup).click();
  await expect.poll(() => popup.getByRole('list', { name: 'Included' }).getByRole('listitem').count()).toBe(2);

  const rule = popup.getByLabel('Rule', { exact: true });
  await rule.fill('*');
  await rule.press('Enter');
  await popup.getByRole('alert').waitFor();
  expect(await rule.inputValue()).toBe('*');
  await rule.fill(`${target.origin}/admin`);
  await button('Exclude', popup).click();
  await popup.getByLabel('URL to test').fill(`${target.origin}/admin/users`);
  const verdict = popup.getByRole('region', { name: 'URL tester' }).getByRole('status');
  await expect.poll(() => verdict.textContent()).toMatch(/^Out of scope\..*\/admin/);

  await popup.getByRole('switch', { name: 'Recording' }).click();
  await popup.getByText('recording is off').waitFor();
  await popup.bringToFront();
  await expectAccessible(popup);

  await button('Open the panel', popup).click();
  await expect
    .poll(() => app.context.pages().map((open) => open.url()))
    .toContainEqual(expect.stringContaining('/sidepanel.html'));
});

test('an import cannot drop an exclusion unnoticed, and the scope exports', async () => {
  await open('Scope');
  await settings
    .getByLabel('Scope to import')
    .fill('In scope:\n*.example.test\nOut of scope:\npay.example.test\nthe billing hosts');
  await settings.getByRole('alert').getByText('1 exclusion could not be read').waitFor();
  await button('Add 2 rules').click();
  expect(await toolText('get_scope')).not.toContain('example.test');
  await settings.getByLabel('Import without the exclusion').check();
  await button('Add 2 rules').click();
  await expect.poll(() => toolText('get_scope')).toContain('pay.example.test');
  expect(await download('As a list')).toMatch(/\*\.example\.test[^]*Out of scope:[^]*pay\.example\.test/);

  const burp = await download('As Burp JSON');
  await button('Remove pay.example.test').click();
  await chooseFile(button('Choose a file'), 'burp.json', burp);
  await settings.getByRole('form', { name: 'Import preview' }).getByRole('button', { name: /^Add/ }).click();
  await expect.poll(() => toolText('check_scope', { url: 'https://pay.example.test/' })).toContain('"out');

  await settings.getByLabel('Rule', { exact: true }).fill('bücher.example');
  await button('Include').click();
  await settings.getByText('bücher.example (xn--bcher-kva.example)').waitFor();
});

test('rules of engagement and tool settings take effect, and are in the activity log', async () => {
  await open('Rules of engagement');
  await settings.getByLabel('Identifying header').fill('X-Pentest: casey');
  await button('Save').click();
  await settings.getByText('Saved.').waitFor();

  await open('Tools');
  await settings.getByText('Ask and Act apply in Manual mode only').waitFor();
  await settings.getByRole('group', { name: 'All of Requests' }).getByRole('button', { name: 'Act' }).click();
  await settings
    .getByRole('group', { name: 'Send request' })
    .getByRole('button', { name: 'Act', pressed: true })
    .waitFor();
  await app.call('send_request', { method: 'GET', url: `${target.origin}/unasked` });
  expect(target.requests.find(({ url }) => url === '/unasked').headers['x-pentest']).toBe('casey');
  await button('Reset to defaults').click();
  await settings
    .getByRole('group', { name: 'Send request' })
    .getByRole('button', { name: 'Ask', pressed: true })
    .waitFor();

  await open('Activity');
  await settings.getByText('Filters').click();
  await settings.getByLabel('Kind').selectOption('Requests sent');
  const rows = settings.getByRole('listbox').getByRole('option');
  await expect.poll(() => rows.allTextContents()).toEqual([expect.stringMatching(/\/unasked.*\d\d:\d\d:\d\d GMT/)]);
  expect(JSON.parse(await download('Export JSONL')).detail).toContain('/unasked');
  expect(await download('Export CSV')).toMatch(/^.*detail.*\r?\n.*\/unasked/i);
  await rows.click();
  await settings.getByRole('button', { name: 'Open exchange' }).click();
  await settings.getByRole('region', { name: 'Request' }).getByText('casey').waitFor();
});

test('a secret stays hidden until it is revealed, and one can be added and unmasked', async () => {
  await open('Secrets');
  const row = settings.getByRole('listitem').filter({ hasText: 'cookie sid' });
  await row.getByText(/^\{\{secret:\d+\}\}$/).waitFor();
  expect(await settings.content()).not.toContain(COOKIE);
  await button('Reveal the value', row).click();
  await row.getByText(COOKIE).waitFor();

  const seen = () => toolText('search_traffic', { query: 'path:/unasked' });
  expect(await seen()).toContain('/unasked');
  await settings.getByLabel('A value that Sidescope has not recognised').fill('unasked');
  await button('Mask this value').click();
  await expect.poll(seen).not.toContain('/unasked');
  await button('Unmask', settings.getByRole('listitem').filter({ hasText: 'Not seen in use' })).click();
  await button('Unmask it').click();
  await settings.getByText('Not masked').waitFor();
  expect(await seen()).toContain('/unasked');
});

test('a new engagement starts empty, and deleting it warns of the server’s copy', async () => {
  await open('Engagements');
  await button('New engagement').click();
  await settings.getByRole('dialog').getByLabel('Name').fill('Acme');
  await button('Create').click();
  await settings.getByRole('listitem').filter({ hasText: 'Acme' }).getByText('Active').waitFor();
  expect(await toolText('get_scope')).not.toContain('example.test');
  await button('Delete Acme').click();
  await settings.getByRole('dialog').getByText('wipes the agent server’s copy').waitFor();
  await button('Delete engagement').click();
  await expect.poll(() => toolText('get_scope')).toContain('example.test');
});

test('pairing keeps a wrong code for mending, and a right one leads to the model set-up', async ({
  onTestFinished,
}) => {
  const folder = scratchFolder();
  onTestFinished(() => folder.remove());
  const server = await runServe({ dataDir: folder.path });
  onTestFinished(() => server.kill());
  await open('Agent');
  await settings.getByText('Pair with another server').click();
  await settings.getByLabel('Server URL').fill(server.url);
  await settings.getByLabel('Pairing code').fill('WRONG');
  await button('Pair').click();
  await settings.getByRole('alert').getByText(/code/).waitFor();
  expect(await settings.getByLabel('Server URL').inputValue()).toBe(server.url);
  await settings.getByLabel('Pairing code').fill(server.pairingCode);
  await button('Pair').click();
  await settings.getByText(`Connected to the agent server at ${server.url}`).waitFor();
  await settings.getByText('Choose a model').waitFor();

  await settings.getByLabel('Model name').fill('small');
  await settings.getByLabel('API key').fill('never-used');
  const more = settings.getByText('Address and context size');
  await more.click();
  await settings.getByLabel('Context window').fill('8000');
  // What is folded away is saved too.
  await more.click();
  await button('Save model').click();
  await settings.getByText('The agent now uses small.').waitFor();
  await settings.reload();
  await expect.poll(() => settings.getByLabel('Context window').inputValue()).toBe('8000');
});
