import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

const WAIT = { timeout: 15_000 };
let target, app, devtools, panel;

beforeAll(async () => {
  target = await startTarget(({ url }, response) =>
    response.setHeader('Content-Type', 'text/plain').end(`Text of ${url}`),
  );
  app = await launch();
  const page = await app.context.newPage();
  const { targetInfo } = await (await app.context.newCDPSession(page)).send('Target.getTargetInfo');
  const browser = await app.context.browser().newBrowserCDPSession();
  await browser.send('Target.openDevTools', { targetId: targetInfo.targetId, panelId: 'network' });
  devtools = await vi.waitUntil(() => app.context.pages().find((open) => open.url().startsWith('devtools:')), WAIT);
  await vi.waitUntil(() => devtools.frame({ url: /\/devtools\.html$/ }), WAIT);
  await devtools.getByText('Currently recording network activity').waitFor();

  // Out of scope as yet, so only DevTools records it.
  await page.goto(`${target.origin}/earlier`);
  await (await connectView(app.context)).ask('addRules', [{ effect: 'include', text: target.origin }]);
  await page.bringToFront();
  // From the first panel, "previous" goes round to the last.
  await devtools.getByRole('tab', { name: 'Elements' }).click();
  await devtools.keyboard.press('Control+[');
  panel = await vi.waitUntil(() => devtools.frame({ url: /\/devtools-panel\.html$/ }), WAIT);
});

afterAll(() => Promise.all([app?.stop(), target.close()]));

test('the panel takes in what DevTools had recorded, with its body, and can copy it', async () => {
  await panel.getByRole('row').filter({ hasText: '/earlier' }).click();
  await panel.getByRole('region', { name: 'Response' }).getByText('Text of /earlier').click();
  await devtools.keyboard.press('Control+f');
  await panel.locator('input:focus').waitFor();
  await devtools.keyboard.type('earlier');
  await panel.getByText('1 of 1').waitFor();
  await panel.getByRole('button', { name: 'More actions' }).click();
  await panel.getByRole('menuitem', { name: 'Copy as curl' }).click();
  await expect.poll(() => panel.locator('.toast').textContent()).toContain('Copied as curl');

  await panel.getByRole('button', { name: 'Menu' }).click();
  await panel.getByRole('menuitem', { name: 'Take in the Network log' }).click();
  await panel.getByText('DevTools holds nothing new').waitFor();
});

test('a card is answered there, and it counts as an open panel only while it is in front', async () => {
  const send = async (path) => (await app.call('send_request', { method: 'GET', url: target.origin + path })).text;
  const sent = send('/approved');
  await panel.getByRole('button', { name: 'Approve once' }).click();
  expect(await sent).toContain('Text of /approved');

  await devtools.getByRole('tab', { name: 'Elements' }).click();
  // A call that finds the panel still counted would wait for its card.
  await devtools.waitForTimeout(1000);
  expect(await send('/unseen')).toContain('no panel is open');
});
