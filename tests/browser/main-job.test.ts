import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { accounts } from '../../server/demo/records.ts';
import { startShop } from '../../server/demo/shop.ts';
import { findExtension } from '../../server/launch/extension.ts';
import { lastUserText, resultsSoFar } from '../support/agent-script.ts';
import { scratchFolder } from '../support/command.ts';
import { startModel } from '../support/model.ts';
import { launch } from '../support/sidescope.ts';
import { citedId, connectView } from '../support/worker-api.ts';

const QUESTION = "Can other customers' orders be read?";

/** Plumbing, not intelligence: it takes every id from what it is given, so each link in the chain is checked. */
function script({ messages }) {
  const results = resultsSoFar(messages);
  if (results.length === 0) {
    const path = /\/api\/orders\/\d+/.exec(lastUserText(messages))[0];
    return {
      text: 'I will look at the traffic first.',
      toolCalls: [{ name: 'search_traffic', args: { query: `path:${path}` } }],
    };
  }
  if (results.length === 1)
    return { toolCalls: [{ name: 'replay_request', args: { id: citedId(results[0]), url: '/api/orders/1002' } }] };
  const owner = /Bob \w+/.exec(results[1])[0];
  return {
    text: `**Yes.** #${citedId(results[1])} holds the order of ${owner}, of Łódź 東京. That is all.`,
    chunkDelayMs: 100,
  };
}

/** The menu itself is drawn by the operating system, so the click is delivered as the browser would deliver it. */
async function rightClick(app, pointed) {
  await (
    await app.worker()
  ).evaluate((info) => chrome.contextMenus.onClicked.dispatch({ menuItemId: 'send-to-sidescope', ...info }), pointed);
}

test('browse, ask, approve a replay, and find it all again after a restart from a moved folder', async () => {
  const [shop, model, folder] = [await startShop(), await startModel(script), scratchFolder()];
  const dataDir = join(folder.path, 'data');
  let app = await launch({ args: ['--scope', shop.origin, '--open', shop.origin], env: model.env, dataDir });
  onTestFinished(async () => {
    await Promise.all([app.stop(), shop.close(), model.close()]);
    folder.remove();
  });

  const page = app.context.pages().find((tab) => tab.url().startsWith(shop.origin));
  await page.getByLabel('Username').fill('alice');
  await page.getByLabel('Password').fill(accounts.alice.password);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByText('Ships to').nth(1).waitFor();
  const [{ name, value: cookie }] = await app.context.cookies();

  let panel = await app.openSidePanel();
  await rightClick(app, {
    pageUrl: page.url(),
    linkUrl: await page.getByRole('link', { name: 'Order 1001' }).evaluate((a) => a.href),
  });
  await panel.getByRole('list', { name: 'Attachments' }).getByText('/api/orders/1001').waitFor();
  await panel
    .getByRole('textbox', { name: 'Message' })
    .fill(`${QUESTION} I signed in with ${accounts.alice.password}.`);
  await panel.getByRole('textbox', { name: 'Message' }).press('Enter');

  const card = panel.getByRole('alertdialog');
  await card.getByText('/api/orders/1002').first().waitFor();
  await panel.getByText('I will look at the traffic first.').waitFor();
  const replays = () => shop.requests.filter(({ url }) => url === '/api/orders/1002');
  expect(replays()).toEqual([]);

  await card.getByRole('button', { name: 'Approve once' }).click();
  const answer = panel.getByRole('article', { name: 'Agent' }).last();
  await answer.getByText('Yes.').waitFor();
  expect(await answer.textContent()).not.toContain('That is all.');
  await answer.getByText('Bob Okafor, of Łódź 東京. That is all.').waitFor();
  const original = shop.requests.find(({ url }) => url === '/api/orders/1001');
  expect(original.headers.cookie).toBe(`${name}=${cookie}`);
  expect(replays()).toEqual([
    {
      ...original,
      url: '/api/orders/1002',
      headers: { ...original.headers, connection: 'close', pragma: 'no-cache', 'cache-control': 'no-cache' },
    },
  ]);
  await answer.getByRole('button', { name: /^#\d+ GET \/api\/orders\/1002$/ }).click();
  await panel.getByText('7 Quarry Road').first().waitFor();

  expect(model.requests.join()).toContain('{{secret:');
  for (const secret of [cookie, accounts.alice.password]) expect(model.requests.join()).not.toContain(secret);

  const traffic = (await app.call('search_traffic', { query: '' })).text;
  await app.stop();
  const moved = join(folder.path, 'moved');
  cpSync((await findExtension()).folder, moved, { recursive: true });
  app = await launch({ env: { ...model.env, SIDESCOPE_EXTENSION_DIR: moved }, dataDir });
  expect((await app.call('search_traffic', { query: '' })).text).toBe(traffic);
  expect((await app.call('check_scope', { url: shop.origin })).text).toMatch(/^in/);
  panel = await app.openSidePanel();
  await panel.getByRole('article', { name: 'Agent' }).getByText('Bob Okafor').waitFor();
  const { sessions } = await (await connectView(app.context)).state();
  expect(sessions.map(({ title }) => title)).toEqual([expect.stringContaining("other customers' orders")]);
});

test('a right-click or the shortcut attaches what it points at', async () => {
  const shop = await startShop();
  const app = await launch({ args: ['--scope', shop.origin, '--open', `${shop.origin}/login`] });
  onTestFinished(() => Promise.all([app.stop(), shop.close()]));
  const view = await connectView(app.context);
  const pageUrl = `${shop.origin}/login`;
  const exchange = async (query) => ({ kind: 'exchange', id: (await view.exchange(query)).id });
  const [login, styles] = [await exchange('path:/login'), await exchange('path:shop.css')];

  const attaches = async (gesture, expected) => {
    await gesture;
    await expect.poll(async () => (await view.state()).attachments).toEqual(expected);
    for (const _ of expected) await view.ask('detach', 0);
  };
  await attaches(rightClick(app, { pageUrl: `${pageUrl}#top` }), [login]);
  await attaches(rightClick(app, { pageUrl: 'https://elsewhere.example.test/', frameUrl: pageUrl }), [login]);
  await attaches(rightClick(app, { pageUrl, linkUrl: pageUrl, srcUrl: `${shop.origin}/assets/shop.css` }), [styles]);
  await attaches(rightClick(app, { pageUrl, selectionText: 'Pick one' }), [
    login,
    { kind: 'text', label: 'Selected text', text: 'Pick one' },
  ]);
  await attaches(rightClick(app, { pageUrl, linkUrl: `${shop.origin}/admin` }), [
    login,
    expect.objectContaining({ text: `${shop.origin}/admin` }),
  ]);
  await attaches(
    (await app.worker()).evaluate((url) => chrome.commands.onCommand.dispatch('send-page', { url }), pageUrl),
    [login],
  );

  await rightClick(app, { pageUrl: 'https://elsewhere.example.test/', selectionText: 'private' });
  await expect.poll(async () => (await view.state()).problems[0]?.text).toContain('not in scope');
  expect((await view.state()).attachments).toEqual([]);
});
