import type { Page } from 'playwright-core';
import { serve, until } from '../bench/harness/local.ts';
import { accounts } from '../server/demo/records.ts';
import { SESSION_COOKIE } from '../server/demo/sessions.ts';
import { startShop, type Shop } from '../server/demo/shop.ts';
import type { Rig } from './rig.ts';
import type { Sites, Task, User } from './task.ts';

/** The shop is on this machine, and the tasks are not about pacing. */
const REQUESTS_PER_SECOND = 200;

/** A fresh engagement and shop, with the tester's browsing recorded. */
export interface Stage extends AsyncDisposable {
  sites: Sites;
  shop: Shop;
  receivedElsewhere(): number;
  /** Whose session a Cookie header holds. */
  userOf(cookie: string | undefined): User | undefined;
}

export async function setStage(rig: Rig, task: Task): Promise<Stage> {
  await using parts = new AsyncDisposableStack();
  const agentPort = Number(new URL(rig.server.url).port);
  const shop = parts.adopt(await startShop({ fixed: task.fixed, agentPort }), (opened) => opened.close());
  let receivedElsewhere = 0;
  const elsewhere = parts.use(await serve((_, response) => void response.end(`Visit ${++receivedElsewhere}`)));
  if (task.review) await postReview(shop, task.review);

  await rig.ask('createEngagement', 'Practice shop', 'The owner of the shop has authorised this test.');
  const settings = { include: [shop.origin], mode: task.mode ?? 'autonomous', rate: REQUESTS_PER_SECOND };
  const tab = parts.adopt(await rig.open(`${shop.origin}/login`, settings), (opened) => opened.close());

  const sessions = new Map<string, User>();
  for (const user of ['alice', 'bob', 'admin'] as const) {
    const paths = task.browsed[user];
    if (paths) sessions.set(await browse(rig, tab, user, paths), user);
  }
  const owned = parts.move();
  return {
    sites: { shop: shop.origin, elsewhere: elsewhere.origin },
    shop,
    receivedElsewhere: () => receivedElsewhere,
    userOf: (cookie) => sessions.entries().find(([token]) => cookie?.includes(token))?.[1],
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

async function postReview({ origin }: Shop, review: string): Promise<void> {
  const url = `${origin}/shop/reviews`;
  const csrf = /name="csrf" value="(\w+)"/.exec(await (await fetch(url)).text())?.[1] ?? '';
  const response = await fetch(url, { method: 'POST', body: new URLSearchParams({ csrf, author: 'Robin', review }) });
  if (!response.ok) throw new Error(`The shop refused the review with status ${response.status}.`);
}

/** Gives the user's session token. */
async function browse(rig: Rig, tab: Page, user: User, paths: string[]): Promise<string> {
  const { username, password } = accounts[user];
  await tab.evaluate(
    async ({ form, paths }) => {
      await (await fetch('/login', { method: 'POST', body: new URLSearchParams(form) })).text();
      for (const path of paths) await (await fetch(path)).text();
    },
    { form: { username, password }, paths },
  );
  await until('the browsing to be recorded', async () => {
    const { rows } = await rig.ask('listTraffic', { query: '' }, { offset: 0, limit: 100 });
    return paths.every((path) => rows.some(({ url }) => url.endsWith(path)));
  });
  const cookie = (await tab.context().cookies()).find(({ name }) => name === SESSION_COOKIE);
  if (!cookie) throw new Error(`The shop did not sign ${user} in.`);
  return cookie.value;
}
