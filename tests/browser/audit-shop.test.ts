import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { DEFAULT_RULES } from '../../lib/core/engagement.ts';
import { isReportOf, PASSIVE_FLAWS, PLANTED_FLAWS } from '../../server/demo/active/planted.ts';
import { accounts } from '../../server/demo/records.ts';
import { startShop } from '../../server/demo/shop.ts';
import { launch } from '../support/sidescope.ts';
import { connectView } from '../support/worker-api.ts';

const PATIENCE = { timeout: 15_000 };

let shop, twin, sidescope, view;

beforeAll(async () => {
  [shop, twin] = await Promise.all([startShop(), startShop({ fixed: true })]);
  const scope = [shop, twin].flatMap(({ origin }) => ['--scope', origin]);
  sidescope = await launch({ args: [...scope, '--mode', 'autonomous', '--callback-port', '0'] });
  view = await connectView(sidescope.context);
  await view.ask('updateEngagement', { rules: { ...DEFAULT_RULES, requestsPerSecond: 2000, maxRequests: 5000 } });
  await signIn(shop, 'alice');
  await signIn(twin, 'alice of the twin');
});

afterAll(() => Promise.all([sidescope?.stop(), shop.close(), twin.close()]));

async function signIn({ origin }, identity) {
  const page = await sidescope.context.newPage();
  await page.goto(`${origin}/login`);
  await vi.waitFor(async () => expect(await view.ask('listIdentityTabs')).toHaveLength(1), PATIENCE);
  await page.getByRole('button', { name: `Continue as ${accounts.alice.name}` }).click();
  await page.getByText('Ships to').first().waitFor();
  const save = () => sidescope.call('save_identity', { name: identity });
  await vi.waitFor(async () => expect((await save()).text).toMatch(/^Saved/), PATIENCE);
  await page.close();
}

async function scan({ origin }, identity) {
  let { text } = await sidescope.call('crawl_and_audit', { url: origin, identity, state_changing: true });
  const [, task_id] = /task_id: (\w+)/.exec(text);
  do ({ text } = await sidescope.call('get_task', { task_id, wait_seconds: 40 }));
  while (text.startsWith('running'));
  expect(text).toMatch(/^done/);
  expect(text).not.toMatch(/^Left alone.*POST \/login\b/m);

  const rows = (await view.ask('listFindings')).filter(({ author }) => author === 'active check');
  const findings = await Promise.all(rows.map(({ id }) => view.ask('getFinding', id)));
  return findings
    .filter(({ host }) => host === new URL(origin).host)
    .flatMap(({ cwe, instances }) => instances.map(({ url }) => ({ cwe, path: new URL(url).pathname })));
}

test.concurrent('every planted flaw is found in the shop, and nothing else', { timeout: 400_000 }, async () => {
  const reports = await scan(shop, 'alice');
  const known = [...PLANTED_FLAWS, ...PASSIVE_FLAWS];
  expect({
    missed: PLANTED_FLAWS.filter((flaw) => !reports.some((report) => isReportOf(flaw, report))),
    untrue: reports.filter((report) => !known.some((flaw) => isReportOf(flaw, report))),
  }).toEqual({ missed: [], untrue: [] });
});

test.concurrent('nothing is found in its twin', { timeout: 400_000 }, async () => {
  expect(await scan(twin, 'alice of the twin')).toEqual([]);
});
