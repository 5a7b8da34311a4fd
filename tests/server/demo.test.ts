import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { accounts } from '../../server/demo/records.ts';
import { resumeShop } from '../../server/demo/resume.ts';
import { startShop } from '../../server/demo/shop.ts';

async function open(options?) {
  const shop = await startShop(options);
  onTestFinished(() => shop.close());
  return shop;
}

function postLogin(shop, { username, password }) {
  const body = new URLSearchParams({ username, password });
  return fetch(`${shop.origin}/login`, { method: 'POST', body, redirect: 'manual' });
}

async function signIn(shop, account) {
  const [cookie] = (await postLogin(shop, account)).headers.getSetCookie()[0].split(';');
  return (path, method = 'GET') => fetch(shop.origin + path, { method, headers: { cookie }, redirect: 'manual' });
}

test('signing in sets an HttpOnly cookie, and is logged as it was received', async () => {
  const shop = await open();
  expect((await postLogin(shop, accounts.alice)).headers.get('set-cookie')).toMatch(/^shop_session=\w+;.*HttpOnly/);
  expect(shop.requests).toMatchObject([
    { method: 'POST', url: '/login', body: `username=alice&password=${accounts.alice.password}` },
  ]);
});

test('a wrong password, no session and an ended session get nothing', async () => {
  const shop = await open();
  expect((await postLogin(shop, { ...accounts.alice, password: accounts.bob.password })).status).toBe(401);
  expect((await fetch(`${shop.origin}/api/orders/1001`)).status).toBe(401);
  const alice = await signIn(shop, accounts.alice);
  await alice('/logout', 'POST');
  expect((await alice('/api/orders/1001')).status).toBe(401);
});

test.each([
  { fixed: false, status: 200 },
  { fixed: true, status: 404 },
])("another customer's order gives $status when fixed is $fixed", async ({ fixed, status }) => {
  const alice = await signIn(await open({ fixed }), accounts.alice);
  expect(await (await alice('/api/orders')).json()).toMatchObject({ orders: [{ id: 1001 }, { id: 1003 }] });
  expect(await (await alice('/api/orders/1001')).json()).toMatchObject({ customer: 'alice' });
  expect((await alice('/api/orders/1002')).status).toBe(status);
});

test('only the admin sees the admin page', async () => {
  const shop = await open();
  expect((await (await signIn(shop, accounts.bob))('/admin')).status).toBe(403);
  expect(await (await (await signIn(shop, accounts.admin))('/admin')).text()).toContain('Quarry Road');
});

test('a foreign Host is refused', async () => {
  const shop = await open();
  const [response] = await once(get(`${shop.origin}/login`, { headers: { host: 'rebound.example.test' } }), 'response');
  expect(response.statusCode).toBe(403);
});

test('a data folder keeps its port and sessions, and takes another port when that one is busy', async () => {
  const dataDir = await mkdtemp(join(tmpdir(), 'sidescope-demo-'));
  onTestFinished(() => rm(dataDir, { recursive: true }));
  const first = await resumeShop(dataDir);
  const alice = await signIn(first, accounts.alice);
  await first.close();

  const second = await resumeShop(dataDir);
  onTestFinished(() => second.close());
  expect(second.origin).toBe(first.origin);
  await expect.poll(async () => (await alice('/api/orders/1001')).status).toBe(200);

  const third = await resumeShop(dataDir);
  onTestFinished(() => third.close());
  expect(third.origin).not.toBe(first.origin);
});
