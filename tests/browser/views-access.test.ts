import { afterAll, beforeAll, expect, test } from 'vitest';
import { startShop } from '../../server/demo/shop.ts';
import { launch } from '../support/sidescope.ts';
import { expectAccessible, showView } from './views-support.ts';

let shop, app, tab, page;

beforeAll(async () => {
  shop = await startShop();
  app = await launch({ args: ['--scope', shop.origin, '--open', shop.origin, '--rate', '50'] });
  tab = app.context.pages().find((open) => open.url().startsWith(shop.origin));
  page = await app.openView('workbench');
  await page.setViewportSize({ width: 360, height: 760 });
});

afterAll(() => Promise.all([app?.stop(), shop.close()]));

const button = (name) => page.getByRole('button', { name, exact: true });
const region = (name) => page.getByRole('region', { name, exact: true });
const show = (name) => showView(page, name);
const choose = (name) => page.getByRole('menuitem', { name }).click();
const matrixRows = () => page.getByRole('grid', { name: 'Endpoints by identities' }).getByRole('row');
const verdicts = (owner) =>
  matrixRows()
    .filter({ hasText: `seen as ${owner}` })
    .getByRole('button');

async function signIn(name, order) {
  await tab.bringToFront();
  await Promise.all([
    tab.waitForResponse(`**/api/orders/${order}`),
    tab.getByRole('button', { name: `Continue as ${name}` }).click(),
  ]);
  await page.bringToFront();
}

async function actOn(path, item) {
  await show('Traffic');
  await page.getByLabel('Search traffic').fill(`source:browser path:${path} `);
  await page.getByText(/^1 of \d+ exchanges/).waitFor();
  await page.getByRole('row').filter({ hasText: path }).click({ button: 'right' });
  await choose(item);
}

test('users are saved from a tab and from an exchange, and outlive a switch of user', async () => {
  await signIn('Alice', 1001);
  await show('Access');
  await button('Save from a tab…').click();
  await page.getByLabel('Name').fill('alice');
  await page.getByLabel('Role').fill('customer');
  await expectAccessible(page);
  await button('Save identity').click();
  await region('Identity alice').getByText('customer').waitFor();
  await button('switch user').click();
  await page.getByRole('option', { name: shop.origin }).waitFor({ state: 'attached' });
  await button('Clear and reload').click();

  await signIn('Bob', 1002);
  await actOn('/api/orders/1002', 'Save as an identity');
  await page.getByLabel('Name').fill('bob');
  await button('Save identity').click();
  await show('Access');
  await region('Identity bob').waitFor();
  await region('Identity alice').getByRole('button', { name: 'Check' }).click();
  await region('Identity alice').getByText('Signed in', { exact: true }).waitFor();
  await expectAccessible(page);
});

test('a row is replayed as nobody, and compared across users', async () => {
  await actOn('/api/orders/1001', 'Replay as');
  await page.getByRole('combobox', { name: 'Identity' }).selectOption('nobody');
  await button('Replay').click();
  await page.getByRole('group', { name: 'Overview' }).getByText('tester as nobody').waitFor();
  expect(shop.requests.at(-1).headers.cookie).toBeUndefined();

  await actOn('/api/orders/1001', 'Compare access');
  await button('Compare').click();
  await expect.poll(() => verdicts('alice').allTextContents()).toEqual(['Allowed', 'Flaw', 'Denied']);
  await button('Back to the identities').click();
});

test('a matrix fits the narrow panel, and its cells open from the keyboard onto the diff', async () => {
  await button('New matrix…').click();
  await page.getByRole('combobox', { name: 'Endpoints' }).fill('path:/api/orders/100 ');
  expect(await page.getByRole('switch', { name: 'Include requests that write' }).isChecked()).toBe(false);
  await expectAccessible(page);
  await button('Start').click();
  await page.getByText('2 endpoints, 2 with a flaw').waitFor();
  expect(await verdicts('bob').allTextContents()).toEqual(['Flaw', 'Allowed', 'Denied']);
  const { x, width } = await verdicts('bob').last().boundingBox();
  expect(x + width).toBeLessThanOrEqual(360);
  await expectAccessible(page);

  await verdicts('alice').first().press('ArrowRight');
  await page.keyboard.press('Enter');
  await page.getByText('Flaw for bob').waitFor();
  await region('Response').getByText('Heron Lane').nth(1).waitFor();
  await page.keyboard.press('Escape');
  await expect.poll(() => page.evaluate(() => document.activeElement.textContent)).toBe('Flaw');
});

test('a flaw leads to its finding, and a retest keeps both sets of evidence', async () => {
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: /^F\d+ / }).click();
  await button('Retest').click();
  await region('Retests').locator('summary').getByText('Still present').waitFor();
  for (const name of ['Evidence', 'Retests']) await region(name).locator('mark').first().waitFor();
  await expectAccessible(page);
});

test('a retest asks before it repeats a write', async () => {
  await show('Traffic');
  await page.getByLabel('Search traffic').fill('method:POST ');
  await page.getByRole('row').filter({ hasText: 'POST' }).first().click({ button: 'right' });
  await choose('New finding');
  await page.getByLabel('Title').fill('A write');
  await button('Save finding').click();
  const before = shop.requests.length;
  await button('Retest').click();
  await page.getByRole('dialog').getByText('may change data').waitFor();
  await button('Cancel').click();
  expect(shop.requests).toHaveLength(before);
});

test('an identity is deleted after asking', async () => {
  await show('Access');
  await button('Back to the identities').click();
  await button('More for bob').click();
  await choose('Delete');
  await button('Delete identity').click();
  await region('Identity bob').waitFor({ state: 'detached' });
  expect((await app.call('list_identities')).text).not.toContain('bob');
});
