import { afterAll, beforeAll, expect, test } from 'vitest';
import { startShop } from '../../server/demo/shop.ts';
import { startModel } from '../support/model.ts';
import { launch } from '../support/sidescope.ts';
import { downloadedBy, expectAccessible, showView } from './views-support.ts';

const TITLE = 'Orders of other customers <img src=x>';
let shop, model, app, page, session, id;

beforeAll(async () => {
  shop = await startShop();
  model = await startModel(() => ({ text: `See ${id}, and not F987 or %${id}.` }));
  app = await launch({ args: ['--scope', shop.origin, '--open', shop.origin], env: model.env });
  const tab = app.context.pages().find((open) => open.url().startsWith(shop.origin));
  await tab.getByRole('button', { name: 'Continue as Alice' }).click();
  await tab.waitForURL('**/orders');
  await tab.goto(`${shop.origin}/api/orders/1002`);
  [{ value: session }] = await app.context.cookies(shop.origin);
  page = await app.openView('workbench');
  await page.setViewportSize({ width: 1360, height: 760 });
});

afterAll(() => Promise.all([app?.stop(), shop.close(), model.close()]));

const button = (name) => page.getByRole('button', { name, exact: true });
const show = (name) => showView(page, name);
const list = () => page.getByRole('listbox', { name: 'Findings' });
const detail = () => page.getByRole('region', { name: /^Finding F/ });
const alert = (text) => page.getByRole('alert').getByText(text);

test('a finding is written from a row, outlives a reload and a refusal, and marks its telling bytes', async () => {
  await page.getByRole('row').filter({ hasText: '/api/orders/1002' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'New finding' }).click();
  await page.getByLabel('Title').fill(TITLE);
  await page.getByLabel('CWE').fill('CWE-639');
  await page.getByLabel('CVSS vector').fill('CVSS:3.1/AV:N');
  const highlight = page.getByLabel('Select text above');
  await highlight.fill('Not in there');
  await highlight.press('Enter');
  await alert('That text is not in').waitFor();
  await highlight.fill('Bob Okafor');
  await highlight.press('Enter');
  await button('Save finding').click();
  await alert('The CVSS vector lacks').waitFor();
  await expectAccessible(page);

  await page.reload();
  await show('Findings');
  await button('Continue').click();
  expect(await page.getByLabel('Title').inputValue()).toBe(TITLE);
  await page.getByLabel('CVSS vector').fill('CVSS:3.1/AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N');
  await page.keyboard.press('Enter');
  await detail().getByText('6.5 (medium)').waitFor();
  await expect.poll(() => detail().locator('mark').allTextContents()).toEqual(['Bob Okafor']);
  expect(await detail().locator('img').count()).toBe(0);
  id = (await detail().getAttribute('aria-label')).replace('Finding ', '');
  await expectAccessible(page);
  await detail().getByRole('region', { name: 'Evidence' }).getByRole('button', { name: '/api/orders/1002' }).click();
  await page.getByRole('region', { name: 'Response', exact: true }).getByText('Quarry Road').waitFor();
  await button('Back').click();
});

test('an edit changes only what was touched, and can clear a field', async () => {
  await button('Back to draft').click();
  await button('Edit').click();
  await page.getByLabel('CWE').fill('');
  await app.call('update_finding', { id, remedy: 'Written meanwhile.' });
  await button('Save finding').click();
  await detail().getByText('Written meanwhile.').waitFor();
  await detail().getByText('CWE-639').waitFor({ state: 'detached' });
  await button('Confirm').dblclick();
  await expect.poll(async () => (await app.call('get_finding', { id })).text).toContain('[confirmed');
});

test('a draft is opened from the keyboard, dismissed for good, and deleted after asking', async () => {
  await page.getByLabel('Search findings').fill('samesite');
  await expect.poll(() => list().getByRole('option').count()).toBe(1);
  await list().press('j');
  await list().press('Enter');
  await detail().getByText('Passive check').waitFor();
  await button('False positive').press('Enter');
  await button('Scan stored traffic').click();
  await page.getByText(/^Checked \d+ exchanges/).waitFor();
  await page.getByText('Nothing matches').waitFor();
  await page.getByRole('combobox', { name: 'Status' }).selectOption('False positives');
  await list().getByText('SameSite').waitFor();
  await button('Delete').click();
  await button('Delete finding').click();
  await page.getByText('Nothing matches').waitFor();
});

test('a report is masked unless the tester says otherwise, and one built by a tool is offered', async () => {
  await button('Report…').click();
  const masked = await downloadedBy(button('Download'));
  expect([masked.includes('Orders of other customers'), masked.includes(session)]).toEqual([true, false]);
  await button('Report…').click();
  await page.getByRole('combobox', { name: 'Format' }).selectOption('Markdown');
  await page.getByRole('switch', { name: 'Mask secrets' }).click();
  await page.getByText('will hold real cookies').waitFor();
  await expectAccessible(page);
  expect(await downloadedBy(button('Download'))).toContain(session);

  await app.call('generate_report', { format: 'sarif' });
  await page.getByText('A masked SARIF report is ready').waitFor();
  expect(JSON.parse(await downloadedBy(button('Download'))).version).toBe('2.1.0');
  await page.getByText('report is ready').waitFor({ state: 'detached' });
});

test('an answer cites a finding by its real title, and an unknown id stays text', async () => {
  await show('Chat');
  await page.getByRole('textbox', { name: 'Message' }).fill('What did we find?');
  await page.keyboard.press('Enter');
  const answer = page.getByRole('article', { name: 'Agent' });
  await expect.poll(() => answer.textContent()).toBe(`See ${id} ${TITLE}, and not F987 or %${id}.`);
  await answer.getByRole('button').click();
  await detail().getByRole('heading', { name: TITLE }).waitFor();
});

test('a note is added, edited and deleted', async () => {
  await show('Notes');
  await page.getByLabel('New note').fill('Bob owns 1002.');
  await button('Add note').click();
  await button('Edit note 1').click();
  await page.getByLabel('Text of the note').fill('Bob owns 1004.');
  await expectAccessible(page);
  await button('Save').click();
  await expect.poll(async () => (await app.call('list_notes')).text).toContain('Bob owns 1004.');
  await button('Delete note 1').click();
  await button('Delete note').click();
  await page.getByText('No notes yet').waitFor();
});

test('erasing says that evidence is kept, and how much was', async () => {
  await show('Files');
  await page.getByLabel('Exchanges to export or erase').fill('path:/api/orders/1002 ');
  await page.getByText('Matches 1 exchange').waitFor();
  await button('Erase…').click();
  await page.getByRole('dialog').getByText('evidence of a finding are kept').waitFor();
  await button('Erase 1 exchange').click();
  await page.getByText('Erased 0 exchanges. Kept 1 exchange as evidence.').waitFor();
});

test('a custom check shows its errors in place, and cannot overwrite another unnoticed', async () => {
  page = await app.openView('options');
  await page.getByRole('link', { name: 'Checks' }).click();
  await button('New check').click();
  const editor = page.getByLabel('The check, as JSON');
  await editor.pressSequentially('x');
  await alert('not valid JSON').waitFor();
  await expectAccessible(page);
  await editor.press('Backspace');
  await button('Save check').click();
  await button('Edit debug-header').waitFor();
  await button('New check').click();
  await alert('Another check is called debug-header').waitFor();
  await button('Delete debug-header').click();
  await button('Delete check').click();
  await page.getByText('This check is valid').waitFor();
});
