import { afterAll, beforeAll, expect, test } from 'vitest';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { expectAccessible, showView } from './views-support.ts';

let target, app, page;

beforeAll(async () => {
  target = await startTarget((_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end('<a href="/find?q=tent">Find</a><a href="/logout">Bye</a>'),
  );
  app = await launch({ args: ['--scope', target.origin, '--rate', '200'] });
  page = await app.openView('workbench');
  await showView(page, 'Scan');
});

afterAll(() => Promise.all([app?.stop(), target.close()]));

const button = (name) => page.getByRole('button', { name, exact: true });
const preview = () => page.getByRole('form', { name: 'New scan' }).getByRole('status').textContent();

test('a crawl is counted beforehand, keeps to a configuration that is saved here, and shows its result', async () => {
  await page.getByLabel('Start at').fill('https://elsewhere.test/');
  await expect.poll(preview).toContain('Out of scope');
  await page.getByLabel('Start at').fill(target.origin);
  await expect.poll(preview).toContain('At most 1,000 requests');

  await button('New configuration').click();
  await page.getByLabel('Name', { exact: true }).fill('Quick');
  await page.getByRole('group', { name: 'Checks' }).getByRole('checkbox').first().uncheck();
  await page.getByLabel('Pause after requests').fill('200');
  await expectAccessible(page);
  await button('Save').click();
  await expect.poll(preview).toContain('At most 200 requests');
  expect(target.requests).toEqual([]);

  await button('Start').click();
  await page.getByRole('region', { name: 'Task T1' }).getByText('GET /logout').waitFor();
  expect(target.requests.map(({ url }) => url)).toContain('/find?q=tent');
  await expectAccessible(page);
});

test("an audit of a query's requests is counted beforehand, and starts", async () => {
  await button('Audit').click();
  await page.getByLabel('Requests', { exact: true }).fill('path:/find source:tester ');
  await expect.poll(preview).toMatch(/^Audit.*At most \d+ requests/);
  await button('Start').click();
  await page.getByRole('region', { name: 'Task T2' }).waitFor();
  await expect.poll(() => target.requests.filter(({ url }) => url.startsWith('/find')).length).toBeGreaterThan(1);
});

test('a configuration is deleted only after asking', async () => {
  await button('Delete configuration').click();
  await page.getByRole('dialog', { name: 'Delete Quick?' }).getByRole('button', { name: 'Delete' }).click();
  await expect.poll(() => page.getByLabel('Configuration', { exact: true }).textContent()).toBe('Default settings');
});

test("with no model, the chat leads to the views, and its form makes way for a command's result", async () => {
  await showView(page, 'Chat');
  await button('Review what the checks found').click();
  await page.getByLabel('Search findings').waitFor();
  await showView(page, 'Chat');
  await page.getByRole('textbox', { name: 'Message' }).fill('/get_scope');
  await page.keyboard.press('Enter');
  await page.getByText('Result, not sent to the model').waitFor();
  expect(await page.getByText('Choose a model').count()).toBe(0);
  await page.getByText('Set up the agent').click();
  await page.getByText('Choose a model').waitFor();
});
