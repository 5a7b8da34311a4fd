import { afterAll, beforeAll, expect, test } from 'vitest';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { chooseFile, downloadedBy, expectAccessible, transfer, showView } from './views-support.ts';

const COOKIE = 'Zk4pQ8vTn2Lx7RwB9sYd';
const PAGE = `<link rel="icon" href="data:,"><script type="module">
  for (const path of ['/api/orders/1', '/api/orders/2', '/missing', '/bytes']) await (await fetch(path)).blob();
  const events = new EventSource('/events');
  events.addEventListener('bye', () => events.close());
</script>`;
let target, app, page;

function serve({ url, body }, response) {
  // Two responses that are compared would differ in it whenever a second began between them.
  response.sendDate = false;
  const answer = (type, content, status = 200) => response.writeHead(status, { 'Content-Type': type }).end(content);
  const [, order] = /^\/api\/orders\/(\d+)/.exec(url) ?? [];
  if (order) return answer('application/json', `{"id":${order},"owner":"user${order}","note":"<img src=/leak>"}`);
  if (url === '/bytes') return answer('application/octet-stream', Buffer.from([0, 0xff, 0x80, 0x0a]));
  if (url === '/events') return answer('text/event-stream', 'data: {"tick":1}\n\nevent: bye\ndata: done\n\n');
  if (url === '/echo') return answer('text/plain', `echo ${body}`);
  if (url !== '/') return answer('text/plain', 'no such page', 404);
  response.setHeader('Set-Cookie', `sid=${COOKIE}`);
  return answer('text/html', PAGE);
}

beforeAll(async () => {
  target = await startTarget(serve);
  app = await launch({ args: ['--scope', target.origin, '--open', target.origin] });
  await app.context.grantPermissions(['clipboard-read', 'clipboard-write']);
  page = await app.openView('workbench');
  await rows().nth(5).waitFor();
});

afterAll(() => Promise.all([app?.stop(), target.close()]));

const button = (name) => page.getByRole('button', { name, exact: true });
const region = (name) => page.getByRole('region', { name, exact: true });
const show = (name) => showView(page, name);
const choose = (name) => page.getByRole('menuitem', { name }).click();
const grid = () => page.getByRole('grid', { name: 'Exchanges' });
const rows = () => grid().getByRole('rowgroup').getByRole('row');
const row = (text) => rows().filter({ hasText: text });
const paths = () => rows().locator('[title^=http]').allTextContents();
const queryBar = () => page.getByRole('combobox', { name: 'Search traffic' });

test('the query bar completes fields and recorded values, and marks a fault without losing the rows', async () => {
  await queryBar().pressSequentially('pa');
  await page.getByRole('option', { name: 'path:' }).waitFor();
  await queryBar().press('Tab');
  await queryBar().pressSequentially('mis');
  await page.getByRole('option', { name: 'path:/missing' }).waitFor();
  await expectAccessible(page);
  await queryBar().press('Tab');
  expect(await queryBar().inputValue()).toBe('path:/missing ');
  await expect.poll(paths).toEqual(['/missing']);

  await queryBar().pressSequentially('status:teapot');
  await expect.poll(() => page.getByRole('alert').locator('mark').textContent()).toBe('teapot');
  expect(await paths()).toEqual(['/missing']);
  await queryBar().fill('');
  await button('Status').click();
  await button('Status').click();
  await expect.poll(async () => (await paths())[0]).toBe('/missing');
  await button('#').click();
});

test('rows are selected by keys and clicks, compared, annotated and sent to the agent', async () => {
  await row('/api/orders/2').click({ modifiers: ['Control'] });
  await grid().press('Shift+ArrowDown');
  await button('Compare').click();
  await expect.poll(() => region('Response').locator('ins').allTextContents()).toEqual(['2', 'user2']);
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  await row('/missing').click({ modifiers: ['Control'] });
  await button('Act on the selection').click();
  await choose('Annotate…');
  await page.getByLabel('Tags').fill('idor, later');
  await button('Save').click();
  await row('idor').nth(2).waitFor();
  await button('Send to Sidescope').click();
  await expect.poll(() => page.getByRole('list', { name: 'Attachments' }).getByRole('listitem').count()).toBe(3);
  await expectAccessible(page);
  await show('Traffic');
});

test('a body is shown pretty, raw and in hex, can be searched, and stays text', async () => {
  const response = region('Response');
  await row('/api/orders/1').click();
  await response.getByText('"owner": "user1",').waitFor();
  await response.getByRole('button', { name: 'Raw' }).click();
  await response.getByText('{"id":1,"owner":"user1","note":"<img src=/leak>"}').click();
  await page.keyboard.press('Control+f');
  await page.getByLabel('Find in Response').fill('OWNER');
  await response.getByText('1 of 1').waitFor();
  expect(await response.locator('.match').allTextContents()).toEqual(['owner']);
  await expectAccessible(page);

  await row('/bytes').click();
  await response.getByRole('button', { name: 'Hex' }).click();
  await response.getByText('00 ff 80 0a').waitFor();
  await response.getByRole('button', { name: 'Pretty' }).click();
  await row('/events').click();
  await page.getByRole('listbox', { name: 'Messages' }).getByText('{"tick":1}').click();
  await region('Message').getByText('"tick": 1').waitFor();
  await expectAccessible(page);
  await button('Back').click();
  expect(target.requests.map(({ url }) => url)).not.toContain('/leak');
});

test('the editor takes curl, keeps what is typed, sends it, and lists drafts without leaving its tab', async () => {
  await show('Editor');
  await button('New request').click();
  const [url, body] = ['URL', 'Body'].map((name) => page.getByRole('textbox', { name, exact: true }));
  await transfer(url, 'paste', `curl ${target.origin}/echo -H 'X-Probe: 1' --data-raw 'q=a'`);
  await body.getByText('q=a').click();
  await page.keyboard.type('é');
  await app.call('draft_request', { url: `${target.origin}/drafted`, note: 'Try this next' });
  await page.getByRole('button', { name: 'Drafted by the agent' }).waitFor();
  await page.reload();
  await show('Editor');
  await body.getByText('q=aé').waitFor();

  await url.press('Control+Enter');
  await region('Response').getByText('echo q=aé').waitFor();
  await region('As sent').getByText('Content-Length: 5').waitFor();
  await button('Send').click();
  await page.getByText('Send 2 of 2').waitFor();
  await expectAccessible(page);
  await button('Copy or rename').click();
  await choose('Copy as curl');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/^curl .*\/echo[^]*q=aé/);

  await url.fill(`${app.serverUrl}/healthz`);
  await button('Send').click();
  await page.getByRole('alert').getByText(/scope/).waitFor();
  await button('Close POST /healthz').click();
  await page.getByText('Try this next').waitFor();
  await button('Reopen').click();
  await body.getByText('q=aé').waitFor();
  expect(target.requests.filter((sent) => /echo|drafted/.test(sent.url))).toHaveLength(2);
});

test('the site map shows what is tested and what is unvisited, and opens onto exchanges', async () => {
  const definition = { openapi: '3.0.0', servers: [{ url: target.origin }], paths: { '/admin': { delete: {} } } };
  await show('Site map');
  await transfer(page.getByRole('tree'), 'drop', JSON.stringify(definition), 'api.json');
  await region('Import').getByText('api.json').waitFor();
  await show('Site map');
  const item = (name) => page.getByRole('treeitem', { name });
  await item(/DELETE.*admin.*unvisited/).waitFor();
  await item(/POST.*echo.*tested/).waitFor();
  await item(/^api/).click();
  await page.getByRole('tree').press('ArrowRight');
  await item(/\{id\}/).click();
  await expect.poll(paths).toEqual(['/api/orders/2', '/api/orders/1']);
  await expectAccessible(page);
});

test('the decoder shows each step, and the step that fails', async () => {
  await show('Decoder');
  await page.getByLabel('Text to decode').fill('aGk%2FPw%3D%3D');
  for (const step of ['Decode URL', 'Decode Base64', 'Decode hex']) await button(step).click();
  await region('Step 3').getByRole('alert').waitFor();
  expect(await page.locator('pre:visible').allTextContents()).toEqual(['aGk/Pw==', 'hi??']);
  await expectAccessible(page);
});

test('a query is exported masked, erased after asking, and imported again', async () => {
  await show('Files');
  await page.getByLabel('Exchanges to export or erase').fill('path:/api/orders ');
  await page.getByText('Matches 2 exchanges').waitFor();
  const har = await downloadedBy(button('Export as HAR'));
  expect([JSON.parse(har).log.entries.length, har.includes(COOKIE)]).toEqual([2, false]);
  await button('Erase…').click();
  await expectAccessible(page);
  await button('Erase 2 exchanges').click();
  await page.getByText('Matches 0 exchanges').waitFor();

  await chooseFile(button('Choose files'), 'notes.txt', 'not a recording');
  await region('Import').getByRole('alert').getByText('notes.txt').waitFor();
  await chooseFile(button('Choose files'), 'day.har', har.replaceAll(target.origin, 'https://shop.example.test'));
  await page.getByText('2 imported').waitFor();
  await button('Add shop.example.test').click();
  await button('Added shop.example.test').waitFor();
  await expectAccessible(page);
});

test('a saved engagement opens as one of its own', async () => {
  const [file] = await Promise.all([page.waitForEvent('download'), button('Save the engagement').click()]);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Open one').click()]);
  const chunks = await Array.fromAsync(await file.createReadStream());
  await chooser.setFiles({ name: 'saved.sidescope', mimeType: '', buffer: Buffer.concat(chunks) });
  await region('Import').getByRole('status').getByText('saved.sidescope').waitFor();
  await show('Traffic');
  await row('idor').first().waitFor();
});
