import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startModel } from '../support/model.ts';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { expectAccessible, transfer } from './views-support.ts';

let target, outside, model, app, panel, composer;

beforeAll(async () => {
  target = await startTarget((_, response) => response.setHeader('Content-Type', 'application/json').end('{"id":1}'));
  outside = await startTarget();
  model = await startModel(() => ({ text: 'Noted.' }));
  app = await launch({ args: ['--scope', target.origin, '--open', `${target.origin}/api/orders/1`], env: model.env });
});

afterAll(() => Promise.all([app?.stop(), target.close(), outside.close(), model.close()]));

beforeEach(async () => {
  panel ??= await app.openSidePanel();
  composer = panel.getByRole('textbox', { name: 'Message' });
  await panel.getByRole('tab', { name: 'Chat' }).click();
  await panel.getByRole('button', { name: 'Start a session' }).click();
});

async function submit(text) {
  await composer.fill(text);
  await composer.press('Enter');
}

const received = (path) => target.requests.filter(({ url }) => url === path);

test('slash commands complete, run without the model, and keep a bad command', async () => {
  const asked = model.requests.length;
  await composer.press('/');
  await panel.getByRole('listbox', { name: 'Tools' }).waitFor();
  await expectAccessible(panel);
  await composer.pressSequentially('search_t');
  await composer.press('Tab');
  await panel.getByRole('note', { name: 'Arguments of /search_traffic' }).waitFor();
  await composer.pressSequentially('path:/api/orders/1 status:2xx');
  await composer.press('Enter');
  await panel.getByRole('button', { name: '#1 GET /api/orders/1' }).waitFor();

  await submit('/replay_request 1 ulr=/typo');
  await panel.getByRole('alert').getByText('There is no argument "ulr"').waitFor();
  expect(await composer.inputValue()).toBe('/replay_request 1 ulr=/typo');

  await submit('/replay_request 1 url=/by-hand');
  await expect.poll(() => received('/by-hand')).toHaveLength(1);

  await submit(`/send_request GET ${outside.origin}/`);
  await panel.getByText('Denied', { exact: true }).waitFor();
  await expect.poll(() => composer.inputValue()).toBe(`/send_request GET ${outside.origin}/`);
  expect([outside.requests.length, model.requests.length]).toEqual([0, asked]);
});

test('hostile Markdown stays text, loads nothing and links nowhere', async () => {
  const url = `${outside.origin}/leak`;
  const hostile = [
    `![pixel](${url}.png) [click](${url}) <${url}> ${url} [ref][1] [run](javascript:alert(1))`,
    `<img src="${url}" onerror="alert(1)"> <a href="${url}">a</a>`,
    `<iframe src="${url}"></iframe><style>@import "${url}";</style>`,
    `[1]: ${url}`,
    'See **#1** and #987654. The end.',
  ];
  model.setScript(({ messages }) => ({
    text: messages.at(-1).content.includes('deep') ? '>'.repeat(20_000) : hostile.join('\n\n'),
  }));
  await submit('Show me');
  const answer = panel.getByRole('article', { name: 'Agent' });
  await answer.getByText('The end.').waitFor();
  await answer.getByRole('button', { name: '#1 GET /api/orders/1' }).waitFor();
  expect(await answer.locator('a, img, iframe, style, script, [href], [src]').count()).toBe(0);
  expect(await answer.getByRole('button').count()).toBe(1);
  expect(await answer.textContent()).toContain(`click (${url})`);
  expect(await answer.textContent()).toContain(hostile[2]);

  await submit('Now nest it deep');
  await expect.poll(() => answer.last().textContent()).toBe('>'.repeat(20_000));
  expect(outside.requests).toEqual([]);
});

test('a card names hidden characters, and a double click answers only one card', async () => {
  await panel.getByRole('tab', { name: 'Traffic' }).click();
  const body = `safe\u202e${'\n'.repeat(500)}delete=all`;
  const send = (path) => app.call('send_request', { method: 'POST', url: `${target.origin}${path}`, body });
  const card = panel.getByRole('alertdialog');
  const first = send('/first');
  await card.getByText('Asked by an outside MCP client').waitFor();
  const second = send('/second');
  await card.getByText('1 more waiting').waitFor();
  expect(await panel.evaluate(() => document.activeElement.textContent)).toBe('Reject');
  await card.getByText('and body').click();
  await card.getByText('U+202E').waitFor();
  await expectAccessible(panel);
  await card.getByText('and body').click();

  const approve = card.getByRole('button', { name: 'Approve once' });
  await approve.click();
  await card.getByText('/second').first().waitFor();
  // The second click lands in the same breath as the card: `force` skips the wait for it to be enabled.
  await approve.click({ force: true });
  await card.getByLabel('Reason for rejecting').fill('Not that one');
  await card.getByRole('button', { name: 'Reject' }).click();
  await first;
  expect(JSON.stringify(await second)).toContain('Not that one');
  expect([received('/first').length, received('/second').length]).toEqual([1, 0]);
});

test('traffic opens from the keyboard, and a right-click attaches a row', async () => {
  await panel.getByRole('tab', { name: 'Traffic' }).click();
  const search = panel.getByLabel('Search traffic');
  await search.fill('(path:/api');
  await panel.getByRole('alert').waitFor();
  await search.fill('path:/api/orders/1');
  const list = panel.getByRole('grid', { name: 'Exchanges' });
  await expect.poll(() => list.getByRole('row').count()).toBe(1);
  await expectAccessible(panel);
  await list.press('j');
  await list.press('Enter');
  await panel.getByRole('region', { name: 'Response' }).getByText('"id": 1').waitFor();
  await panel.keyboard.press('Escape');

  await list.getByRole('row').click({ button: 'right' });
  await panel.getByRole('menuitem', { name: 'Send to Sidescope' }).click();
  await panel.getByRole('list', { name: 'Attachments' }).getByText('#1 GET /api/orders/1').click();
  expect(await panel.getByRole('dialog').locator('pre').textContent()).toContain('{"id":1}');
  await panel.keyboard.press('Escape');
  await panel.getByRole('button', { name: 'Remove attachment' }).click();
});

test('a draft and its session outlive the worker and the panel', async () => {
  model.setScript(() => ({ text: 'Noted.' }));
  await submit('First thought');
  await panel.getByText('Noted.').waitFor();
  await composer.fill('Second thought');
  await panel.reload();
  await panel.getByText('Noted.').waitFor();
  await app.killWorker();
  await app.worker();
  expect(await composer.inputValue()).toBe('Second thought');
  await composer.press('Enter');
  await expect
    .poll(() => panel.getByRole('article').allTextContents())
    .toEqual(['First thought', 'Noted.', 'Second thought', 'Noted.']);
});

test('files are attached by paste and by drop', async () => {
  await transfer(composer, 'paste', 'pasted words', 'pasted.txt');
  await transfer(composer, 'drop', 'dropped words', 'dropped.txt');
  await panel.getByRole('list', { name: 'Attachments' }).getByText('dropped.txt').waitFor();
  await submit('Read these');
  await expect.poll(() => model.requests.at(-1)).toMatch(/pasted words.*dropped words/);
});

test('a session from another browser is claimed', async () => {
  const ask = (method, path, body) =>
    fetch(`${app.serverUrl}/api/v1/sessions${path}`, {
      method,
      headers: { Authorization: `Bearer ${app.token}`, 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
    });
  const { id } = await (await ask('POST', '', {})).json();
  await ask('PATCH', `/${id}`, { title: 'From the laptop' });
  await panel.getByRole('button', { name: 'Sessions:' }).click();
  await panel.getByText('From other browsers').click();
  await panel.getByRole('button', { name: 'Claim' }).click();
  await panel.getByRole('button', { name: 'Sessions: From the laptop' }).waitFor();
  await submit('Carry on');
  await panel.getByText('Noted.').waitFor();
  expect(await (await ask('GET', `/${id}`)).text()).toContain('Carry on');
});

test('a grant can be revoked, Always allow sets Act, and Stop ends a waiting card', async () => {
  const send = (path) => app.call('send_request', { method: 'GET', url: `${target.origin}${path}` });
  const card = panel.getByRole('alertdialog');
  async function approve(path, name) {
    const sent = send(path);
    await card.getByText('Approve more than once').click();
    await card.getByRole('button', { name }).click();
    await sent;
  }
  await approve('/granted', 'Allow for session');
  await send('/granted');
  const settings = await app.openView('options');
  await settings.getByRole('link', { name: 'Tools' }).click();
  await settings.getByRole('button', { name: 'Revoke' }).click();
  await settings.getByText('Session grants').waitFor({ state: 'detached' });

  await approve('/always', 'Always allow');
  await send('/always');
  await settings
    .getByRole('group', { name: 'Send request' })
    .getByRole('button', { name: 'Act', pressed: true })
    .waitFor();
  await settings.close();

  const stopped = app.call('replay_request', { id: 1, url: '/stopped' });
  await card.waitFor();
  await panel.getByRole('button', { name: 'Stop' }).click();
  await card.waitFor({ state: 'detached' });
  expect(JSON.stringify(await stopped)).toMatch(/stop/i);
  expect(['/granted', '/always', '/stopped'].map((path) => received(path).length)).toEqual([2, 2, 0]);
});

test('the views that do not fit, and the full tab, are in menus', async () => {
  await app.call('draft_request', { method: 'GET', url: target.origin });
  await panel.getByRole('button', { name: 'More views (1)' }).click();
  await panel.getByRole('menuitem', { name: 'Tasks' }).click();
  await expectAccessible(panel);
  await panel.getByRole('tab', { name: 'Tasks' }).press('ArrowRight');
  await panel.getByRole('listbox', { name: 'Entries' }).waitFor();
  await expectAccessible(panel);
  await panel.getByRole('button', { name: 'Menu' }).click();
  await panel.getByRole('menuitem', { name: 'Open in a full tab' }).click();
  await expect
    .poll(() => app.context.pages().map((page) => page.url()))
    .toContainEqual(expect.stringContaining('/workbench.html'));
});
