import { expect, onTestFinished, test } from 'vitest';
import { PLANTED_CHECKS } from '../../../server/demo/passive/index.ts';
import { accounts } from '../../../server/demo/records.ts';
import { startShop } from '../../../server/demo/shop.ts';
import { exchange, expectHighlightsStand, scannerOf } from './builders.ts';

const { username, password } = accounts.alice;

async function signIn(fixed) {
  const shop = await startShop({ fixed, sessionKey: 'both twins' });
  onTestFinished(() => shop.close());
  let sent = {};
  async function visit(address, form = '') {
    const { pathname, search } = new URL(address, shop.origin);
    const url = shop.origin + pathname + search;
    const post = form && { method: 'POST', body: new URLSearchParams(form) };
    const answer = await fetch(url, { headers: sent, redirect: 'manual', ...post });
    const { 'content-type': type = '', ...headers } = Object.fromEntries(answer.headers);
    return exchange({
      url,
      sent,
      form,
      type,
      headers,
      status: answer.status,
      body: await answer.text(),
      resourceType: 'other',
    });
  }
  const form = `username=${username}&password=${password}`;
  const history = [await visit('/login'), await visit('/login', form)];
  sent = { Cookie: new Map(history[1].response.headers).get('set-cookie').split(';')[0] };
  return { history, visit, origin: shop.origin };
}

async function browse(fixed) {
  const { history, visit, origin } = await signIn(fixed);
  const queue = new Set([`${origin}/orders`]);
  for (const url of queue) {
    const visited = await visit(url);
    history.push(visited);
    for (const [, link] of new TextDecoder().decode(visited.response.body.bytes).matchAll(/(?:href|src)="([^":]+)"/g)) {
      queue.add(new URL(link, url).href);
    }
  }
  const scanner = scannerOf();
  const seen = history.flatMap((original) =>
    scanner.inspect(original).map((observation) => ({ original, observation })),
  );
  expect(scanner.failures.size).toBe(0);
  return { seen, scanner };
}

test('browsing the shop yields every planted flaw and no other', async () => {
  const { seen } = await browse(false);
  expect([...new Set(seen.map(({ observation }) => observation.cause.check))].toSorted()).toEqual(PLANTED_CHECKS);
  for (const { original, observation } of seen) expectHighlightsStand(original, [observation]);
});

test('browsing the fixed twin yields nothing', async () => {
  expect((await browse(true)).seen.map(({ observation }) => observation.title)).toEqual([]);
});

test.each([
  { fixed: false, verdict: 'still present' },
  { fixed: true, verdict: 'fixed' },
])('a retest says "$verdict" of every flaw when fixed is $fixed', async ({ fixed, verdict }) => {
  const { seen, scanner } = await browse(false);
  const { visit } = await signIn(fixed);
  const firsts = [...Map.groupBy(seen, ({ observation }) => observation.title).values()].map(([first]) => first);
  for (const { original, observation } of firsts) {
    const fresh = await visit(original.request.url, new TextDecoder().decode(original.request.body.bytes));
    const result = scanner.recheck(observation.cause, original, { ...fresh, source: 'agent' });
    expect([observation.title, result]).toMatchObject([observation.title, { verdict }]);
  }
});
