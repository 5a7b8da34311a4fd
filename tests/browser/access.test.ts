import { afterAll, beforeAll, expect, test } from 'vitest';
import { accounts } from '../../server/demo/records.ts';
import { startShop } from '../../server/demo/shop.ts';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { citedId, connectView } from '../support/worker-api.ts';

const sessionKey = 'the twin accepts the same sessions';
const PLANTED = [
  'CWE-306 GET /receipts/{id}',
  'CWE-639 GET /api/orders/{id}',
  'CWE-639 GET /invoices/{id}',
  'CWE-639 POST /delivery/{id}',
  'CWE-862 GET /admin/customers',
];

let shop, api, sidescope, view, page, jar, written;
const sessions = [];

async function call(tool, input = {}) {
  const { text, isError } = await sidescope.call(tool, input);
  expect(isError, text).toBeFalsy();
  for (const value of sessions) expect(text).not.toContain(value);
  return text;
}

const taskOf = (text) => /task_id: (\w+)/.exec(text)[1];
const finish = (task_id) => call('get_task', { task_id, wait_seconds: 40 });
const runMatrix = async (input) => finish(taskOf(await call('run_access_matrix', input)));
const idOf = async (query) => (await view.exchange(`source:browser ${query}`)).id;
const cookies = () => sidescope.context.cookies(shop.origin);
const verdicts = (text) => Object.fromEntries(Array.from(text.matchAll(/^(\w+): (\w+) - /gm), (line) => line.slice(1)));
const latestMatrix = async () => view.ask('getMatrix', (await view.ask('listMatrices'))[0].id);

async function accessFindings() {
  return (await view.ask('listFindings')).filter(({ author }) => author === 'access check');
}

async function signIn({ name }) {
  await page.goto(`${shop.origin}/login`);
  await page.getByRole('button', { name: `Continue as ${name}` }).click();
  await page.waitForURL(/orders|admin/);
  sessions.push((await cookies()).find((cookie) => cookie.name === 'shop_session').value);
}

async function browseAsCustomer(account, order) {
  await signIn(account);
  await page.getByText('Ships to').nth(1).waitFor();
  await page.getByRole('link', { name: 'Your account' }).click();
  await page.waitForURL('**/account');
  const links = await page.locator('main a').evaluateAll((anchors) => anchors.map(({ href }) => href));
  for (const link of links.filter((href) => !/\d{4}$/.test(href) || href.endsWith(order))) await page.goto(link);
  await page.getByLabel('Note for the courier').fill('Ring twice');
  await page.getByRole('button', { name: 'Save note' }).click();
  await idOf(`method:POST path:/delivery/${order}`);
}

async function switchUser() {
  const [tab] = await view.ask('listIdentityTabs');
  await Promise.all([page.waitForEvent('load'), view.ask('switchUser', tab.id)]);
  expect(await cookies()).toEqual([]);
}

/** A single-page app's API, with bearer tokens that end at the next sign-in. */
const tokens = new Map();
let isApiFixed = false;
function serveApi({ url, headers, body }, response) {
  const json = (value, status = 200) =>
    response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(value));
  if (url === '/') return response.setHeader('Content-Type', 'text/html').end('<title>Pets</title>');
  if (url === '/auth') {
    const token = crypto.randomUUID();
    sessions.push(token);
    tokens.set(JSON.parse(body).username, token);
    return json({ token });
  }
  const user = tokens.keys().find((name) => headers.authorization === `Bearer ${tokens.get(name)}`);
  if (!user) return json({ message: 'Who are you?' }, 401);
  if (!isApiFixed) response.setHeader('Set-Cookie', 'pet_session=Zk3vQ9xT7bLw2RmP8sYd4HnC; Path=/other');
  else response.setHeader('Set-Cookie', 'pet_session=Zk3vQ9xT7bLw2RmP8sYd4HnC; Path=/other; HttpOnly; SameSite=Lax');
  const [id, owner] = user === 'omar' || url.endsWith('/7') ? [7, 'omar'] : [8, 'ines'];
  if (url === '/pets') return json([{ id }]);
  return isApiFixed && owner !== user ? json({ message: 'No' }, 403) : json({ id, owner, chip: `98100${id}` });
}

beforeAll(async () => {
  shop = await startShop({ sessionKey });
  const args = ['--scope', shop.origin, '--open', `${shop.origin}/login`, '--mode', 'autonomous', '--rate', '200'];
  api = await startTarget(serveApi);
  sidescope = await launch({ args: [...args, '--scope', api.origin] });
  page = sidescope.context.pages().find((open) => open.url().startsWith(shop.origin));
  view = await connectView(sidescope.context);
  await page.bringToFront();
});

afterAll(async () => {
  await sidescope?.stop();
  await Promise.all([shop?.close(), api?.close()]);
});

test('identities are saved from a tab and from a sign-in, and outlive a switch of user', async () => {
  await browseAsCustomer(accounts.alice, '1001');
  expect(await call('save_identity', { name: 'Alice' })).toMatch(/^Saved Alice: .*cookie shop_session.*CSRF token/);
  await page.goto(`${shop.origin}/account`);
  await switchUser();

  await browseAsCustomer(accounts.bob, '1002');
  await call('save_identity', { name: 'bob', exchange_id: await idOf('method:POST path:/login') });
  await page.goto(`${shop.origin}/account`);
  await switchUser();

  await signIn(accounts.bob);
  await call('save_identity', { name: 'expired' });
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.waitForURL('**/login');

  await signIn(accounts.admin);
  await page.getByRole('link', { name: 'Customers' }).click();
  await idOf('path:/admin/customers');
  await call('save_identity', { name: 'dana', role: 'admin' });
  jar = await cookies();

  expect(await call('list_identities')).toMatch(
    /^Alice: .*expires.*\nbob: .*\ndana \(admin\): .*\nexpired: .*\nnobody/,
  );
  expect(await call('check_identity', { name: 'ALICE' })).toMatch(/^signed in/);
  expect(await call('check_identity', { name: 'expired' })).toMatch(/^signed out/);
});

test("a replay carries the identity's credentials and none of its maker's", async () => {
  const id = await idOf('method:POST path:/delivery/1001');
  expect(await call('replay_request', { id, identity: 'bob' })).toContain('Note saved');
  expect(shop.requests.at(-1).headers.cookie).toContain(sessions[1]);
  expect(JSON.stringify(shop.requests.at(-1))).not.toContain(sessions[0]);
  await call('replay_request', { id, identity: 'anonymous' });
  expect(shop.requests.at(-1)).toMatchObject({ body: 'note=Ring+twice' });
  expect(shop.requests.at(-1).headers.cookie).toBeUndefined();
  expect((await sidescope.call('replay_request', { id, identity: 'carol' })).text).toMatch(/no identity named "carol"/);
});

test.each([
  ['/returns/1001', 'denied', 'denied'],
  ['/api/tracking/1001', 'denied', 'denied'],
  ['/api/me res.body:alice', 'denied', 'denied'],
  ['/invoices/1001', 'allowed', 'denied'],
])('compare_access on %s: bob is %s, and nobody is %s', async (path, bob, nobody) => {
  const text = await call('compare_access', { id: await idOf(`path:${path}`) });
  expect(verdicts(text), text).toMatchObject({ Alice: 'allowed', bob, expired: 'inconclusive', nobody });
});

test('a matrix sends no write unless asked, and carries on after a pause', async () => {
  shop.requests.length = 0;
  const task_id = taskOf(await call('run_access_matrix', { query: 'path:/delivery', max_requests: 20 }));
  expect(await finish(task_id)).toMatch(/^paused/);
  expect(shop.requests).toHaveLength(20);
  await call('resume_task', { task_id });
  const text = await finish(task_id);
  expect(text).toMatch(/^done.*2 writes left out\n2 endpoints: 0 flaws/);
  expect(shop.requests).toHaveLength(Number(/of (\d+)/.exec(text)[1]));
  expect(shop.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  expect((await latestMatrix()).rows.flatMap(({ cells }) => cells).every((cell) => cell.exchangeId)).toBe(true);
});

test('the matrix finds every planted flaw and no decoy', async () => {
  const text = await runMatrix({ include_writes: true });
  const findings = await accessFindings();
  expect(findings.map(({ cwe, title }) => `CWE-${cwe} ${title.split(': ')[1]}`).toSorted(), text).toEqual(PLANTED);

  const { status, evidence } = await view.ask('getFinding', findings.find(({ title }) => /invoices/.test(title)).id);
  expect(status).toBe('draft');
  expect(evidence.slice(0, 2).map(({ role }) => role)).toEqual(['proof', 'control']);
  expect(evidence[0].highlights[0].text).toContain('Heron Lane');

  const { identities, rows } = await latestMatrix();
  expect(identities).toEqual(['Alice', 'bob', 'dana', 'expired', 'nobody']);
  const paths = rows.map(({ url }) => new URL(url).pathname);
  expect(paths).toEqual(expect.arrayContaining(['/products/1', '/offers/1', '/api/loyalty', '/api/wish-list']));
  expect(paths.filter((path) => /log(?:in|out)|assets/.test(path))).toEqual([]);
  expect(rows.filter(({ cells }) => cells[2].flaw || cells[3].verdict !== 'inconclusive')).toEqual([]);
});

test('shared content is a flaw only where it was expected to be denied', async () => {
  const ids = [await idOf('path:/offers/1')];
  expect(await runMatrix({ ids, identities: ['alice'] })).toContain('0 flaws');
  const text = await runMatrix({ ids, identities: ['alice'], expect: ['customer denied /offers'] });
  expect(text).toContain('1 flaw');
  await view.ask('deleteFinding', Number(/Findings: F(\d+)/.exec(text)[1]));
});

test('a retest says still present, for a written finding too', async () => {
  const proof = citedId(await call('replay_request', { id: await idOf('path:/api/orders/1001'), identity: 'bob' }));
  const text = { title: 'IDOR', severity: 'high', confidence: 'firm', description: '', steps: [], remedy: '' };
  written = await view.ask('createFinding', text, [{ exchangeId: proof, role: 'proof', highlights: [] }]);
  for (const id of [written, ...(await accessFindings()).map((finding) => finding.id)])
    expect(await call('retest_finding', { id: `F${id}` })).toMatch(/^still present/);
});

test('against the twin, every retest says fixed and the matrix finds nothing', async () => {
  await shop.close();
  expect(await call('retest_finding', { id: `F${written}` })).toMatch(/^inconclusive/);
  shop = await startShop({ fixed: true, sessionKey, port: Number(new URL(shop.origin).port) });
  for (const id of [written, ...(await accessFindings()).map((finding) => finding.id)])
    expect(await call('retest_finding', { id: `F${id}` })).toMatch(/^fixed/);
  const { retests } = await view.ask('getFinding', written);
  expect(retests.map(({ verdict, evidence }) => `${verdict} ${evidence.length}`)).toEqual([
    'still present 2',
    'inconclusive 2',
    'fixed 2',
  ]);
  expect(await runMatrix({ include_writes: true, identities: ['alice', 'bob'] })).toMatch(/: 0 flaws.*Findings: none/);
});

test('with every session dead, nothing is called fixed or a flaw', async () => {
  await shop.close();
  shop = await startShop({ port: Number(new URL(shop.origin).port) });
  const { id } = (await accessFindings()).find(({ title }) => /invoices/.test(title));
  for (const each of [id, written]) expect(await call('retest_finding', { id: `F${each}` })).toMatch(/^inconclusive/);
  const text = await call('compare_access', { id: await idOf('path:/invoices/1001') });
  expect(new Set(Object.values(verdicts(text)))).toEqual(new Set(['inconclusive']));
});

test("the tester's own jar is untouched", async () => {
  expect(await cookies()).toEqual(jar);
});

test('users whose traffic a tool sent are judged like those who browsed', async () => {
  const users = { Qm7xT2vLp9Rk4ZsW8nYc: 'mara', Hd3fJ6bNw1Ue5GaK0tXo: 'theo', Vy8cB4zMq2Li7PeS5rDj: 'gone' };
  const [mara, theo, gone] = Object.keys(users);
  const papers = await startTarget(({ url, headers }, response) => {
    const user = users[headers.authorization?.slice(7)];
    const json = (value) => response.setHeader('Content-Type', 'application/json').end(JSON.stringify(value));
    if (!user || (headers['x-csrf-token'] ?? '') !== (url === '/v1/rename/17' ? 'c9Wd2LqT7xBv5NhR' : ''))
      return json({ error: user ? 'token' : 'who' });
    if (url === '/v1/me') return json({ name: user });
    return json(
      url.endsWith('/docs') ? [{ id: user === 'mara' ? 17 : 18 }] : { id: 17, owner: 'mara', title: 'Merger' },
    );
  });
  const own = await launch({ args: ['--scope', papers.origin, '--mode', 'autonomous', '--rate', '200'] });
  try {
    const ask = async (tool, input) => (await own.call(tool, input)).text;
    const send = async (token, path, method = 'GET', more = []) =>
      citedId(
        await ask('send_request', {
          method,
          url: papers.origin + path,
          headers: [`Authorization: Bearer ${token}`, ...more],
        }),
      );
    for (const [token, name] of Object.entries(users))
      await ask('save_identity', { name, exchange_id: await send(token, '/v1/me') });
    delete users[gone];
    await send(mara, '/v1/docs');
    await send(theo, '/v1/docs/17');
    const id = await send(mara, '/v1/docs/17');
    const text = await ask('compare_access', { id });
    expect(verdicts(text), text).toEqual({ mara: 'allowed', theo: 'allowed', gone: 'inconclusive', nobody: 'denied' });
    expect(text).toMatch(/^theo: allowed - FLAW.*Finding F1/m);
    expect(await ask('check_identity', { name: 'theo' })).toMatch(/^signed in/);

    // Only theo asks for it. That it is mara's shows in her list.
    await send(mara, '/v2/docs');
    await send(theo, '/v2/docs/17');
    const [, task_id] = /task_id: (\w+)/.exec(await ask('run_access_matrix', { query: 'path:/v2/' }));
    expect(await ask('get_task', { task_id, wait_seconds: 20 })).toMatch(/v2\/docs\/17.*theo.*FLAW/);

    const write = await send(mara, '/v1/rename/17', 'POST', ['X-CSRF-Token: c9Wd2LqT7xBv5NhR']);
    expect(await ask('compare_access', { id: write })).toMatch(/^theo: inconclusive.*no CSRF token/m);

    const create = (title) => ask('create_finding', { title, severity: 'low', evidence: [id] });
    await ask('list_findings', {});
    const first = Number(/^F(\d+)/.exec(await create('One'))[1]);
    expect(await create('One')).toContain('already');
    expect(await create('Two')).toMatch(new RegExp(`^F${first + 1} `));
  } finally {
    await own.stop();
    await papers.close();
  }
});

test('with bearer tokens and an owner who is not saved, a retest uses their newest session', async () => {
  await page.goto(api.origin);
  const useApp = (username) =>
    page.evaluate(async (name) => {
      const signedIn = await fetch('/auth', {
        method: 'POST',
        body: JSON.stringify({ username: name, password: 'x' }),
      });
      localStorage.token = (await signedIn.json()).token;
      const get = async (path) =>
        (await fetch(path, { headers: { Authorization: `Bearer ${localStorage.token}` } })).json();
      const [{ id }] = await get('/pets');
      await get(`/pets/${id}`);
    }, username);
  await useApp('omar');
  await useApp('ines');
  await idOf('path:/pets/8');
  expect(await call('save_identity', { name: 'second' })).toContain('header authorization');

  const first = await idOf('path:/pets/7');
  const text = await call('compare_access', { id: first, identities: ['second'] });
  expect(text).toMatch(/^second: allowed - FLAW \(horizontal\).*\nnobody: denied/);
  await call('scan_passive', { query: 'path:/pets' });
  const cookie = (await view.ask('listFindings')).find(
    ({ title }) => /HttpOnly/.test(title) && /pet_session/.test(title),
  );
  const retests = async () => {
    const ids = [/Finding (F\d+)/.exec(text)[1], `F${cookie.id}`];
    return (await Promise.all(ids.map((id) => call('retest_finding', { id })))).map((answer) => answer.split(':')[0]);
  };
  await useApp('omar');
  await expect.poll(() => idOf('path:/pets/7')).toBeGreaterThan(first);
  expect(await retests()).toEqual(['still present', 'still present']);
  isApiFixed = true;
  expect(await retests()).toEqual(['fixed', 'fixed']);
});
