import type { Page } from 'playwright-core';
import { z } from 'zod';
import { DEFAULT_RULES } from '../lib/core/engagement.ts';
import { finding } from '../lib/core/findings/finding.ts';
import { isReportOf, PASSIVE_FLAWS, PLANTED_FLAWS, type PlantedFlaw } from '../server/demo/active/planted.ts';
import { accounts } from '../server/demo/records.ts';
import { startShop } from '../server/demo/shop.ts';
import { serve, until } from './harness/local.ts';
import { figure, heading, line, timed, verdict } from './harness/report.ts';
import { askWorker, callTool, openView, startSidescope } from './harness/sidescope.ts';
import { startDokuWiki } from './peers/dokuwiki.ts';
import { relay } from './peers/relay.ts';
import { runWapiti } from './peers/wapiti.ts';

interface Report {
  cwe: number;
  path: string;
}

interface Target {
  name: string;
  /** Starts a fresh instance, and gives its port. */
  start(running: AsyncDisposableStack): Promise<number>;
  /** Where both tools begin. It is a page, because Wapiti follows no redirect that lacks a content type. */
  entry: string;
  /** How many links from there they may go. Without it, each keeps its own default. */
  depth?: number;
  signsIn: boolean;
  planted: readonly PlantedFlaw[];
  /** True, but not counted as found. */
  others: readonly PlantedFlaw[];
}

/** Gets a tool ready, which is neither timed nor counted, and gives the scan itself. */
type Scanner = (origin: string, target: Target, running: AsyncDisposableStack) => Promise<() => Promise<Report[]>>;

const shop =
  (fixed: boolean): Target['start'] =>
  async (running) =>
    Number(new URL(running.adopt(await startShop({ fixed }), (started) => started.close()).origin).port);

const TARGETS: readonly Target[] = [
  {
    name: 'the practice shop',
    start: shop(false),
    entry: '/shop',
    signsIn: true,
    planted: PLANTED_FLAWS,
    others: PASSIVE_FLAWS,
  },
  { name: 'its fixed twin', start: shop(true), entry: '/shop', signsIn: true, planted: [], others: [] },
  {
    name: 'DokuWiki, signed out and one link deep',
    start: startDokuWiki,
    entry: '/doku.php',
    depth: 1,
    signsIn: false,
    planted: [],
    others: [],
  },
];

const wapiti: Scanner = async (origin, { entry, depth, signsIn }) => {
  if (!signsIn) return () => runWapiti(origin + entry, { depth });
  const body = new URLSearchParams({ username: accounts.alice.username, password: accounts.alice.password });
  const { headers } = await fetch(`${origin}/login`, { method: 'POST', body, redirect: 'manual' });
  return () => runWapiti(origin + entry, { depth, cookie: headers.get('set-cookie')?.split(';')[0] });
};

const sidescope: Scanner = async (origin, { entry, depth, signsIn }, running) => {
  const args = ['--scope', origin, '--mode', 'autonomous', '--callback-port', '0'];
  const app = running.use(await startSidescope(signsIn ? [...args, '--open', `${origin}/login`] : args));
  const browser = await app.attach();
  if (signsIn) {
    const tab = await until('the shop', async () =>
      browser
        .contexts()[0]
        ?.pages()
        .find((open) => open.url().startsWith(origin)),
    );
    await tab.getByRole('button', { name: `Continue as ${accounts.alice.name}` }).click();
    await tab.getByText('Ships to').first().waitFor();
    await until('the identity', async () =>
      (await callTool(app.client, 'save_identity', { name: 'alice' })).startsWith('Saved'),
    );
  }
  if (depth) await callTool(app.client, 'save_scan_config', { name: 'shallow', max_depth: depth });
  const view = await openView(browser, 'manifest.json');
  // Wapiti has no limit on its rate or its requests either.
  await askWorker(view, 'updateEngagement', {
    rules: { ...DEFAULT_RULES, requestsPerSecond: 1000, maxRequests: 20_000 },
  });
  await browser.close();

  return async () => {
    const wish = {
      url: origin + entry,
      state_changing: true,
      identity: signsIn ? 'alice' : undefined,
      config: depth ? 'shallow' : undefined,
    };
    let state = await callTool(app.client, 'crawl_and_audit', wish);
    const [, task_id] = /task_id: (\w+)/.exec(state) ?? [];
    if (!task_id) throw new Error(`The scan did not start: ${state}`);
    do state = await callTool(app.client, 'get_task', { task_id, wait_seconds: 300 });
    while (state.startsWith('running'));
    if (!state.startsWith('done')) throw new Error(`The scan did not finish: ${state}`);
    return activeReports(await openView(await app.attach(), 'manifest.json'));
  };
};

/** `list_findings` names only a finding's first place, so they are read as the Findings view reads them. */
async function activeReports(view: Page): Promise<Report[]> {
  const rows = z.array(z.object({ id: z.int(), author: z.string() })).parse(await askWorker(view, 'listFindings'));
  const active = rows.filter(({ author }) => author === 'active check');
  const findings = await Promise.all(
    active.map(async ({ id }) => finding.parse(await askWorker(view, 'getFinding', id))),
  );
  return findings.flatMap(({ cwe = 0, instances }) =>
    instances.map(({ url }) => ({ cwe, path: new URL(url).pathname })),
  );
}

async function measure(
  tool: string,
  scanner: Scanner,
  target: Target,
): Promise<{ found: PlantedFlaw[]; requests: number }> {
  await using running = new AsyncDisposableStack();
  const port = await target.start(running);
  let requests = 0;
  const counter = await serve((request, response) => {
    requests++;
    relay(port, request.url ?? '/', request, response);
  });
  const scan = await scanner(running.use(counter).origin, target, running);
  requests = 0;
  const { ms, value: reports } = await timed(scan);

  const found = target.planted.filter((flaw) => reports.some((report) => isReportOf(flaw, report)));
  const isKnown = (report: Report): boolean =>
    [...target.planted, ...target.others].some((flaw) => isReportOf(flaw, report));
  const wrong = new Set(reports.filter((report) => !isKnown(report)).map(({ cwe, path }) => `CWE-${cwe} ${path}`));
  line(
    tool,
    `${found.length} of ${target.planted.length} found, ${wrong.size} false`,
    `${requests} requests`,
    `${figure(ms / 1000)} s`,
  );
  for (const flaw of target.planted) if (!found.includes(flaw)) line(`  missed: ${flaw.class}`, flaw.path);
  for (const report of wrong) line('  false:', report);
  return { found, requests };
}

/** Neither the twin nor DokuWiki has a known flaw of these classes, so a report there is listed as false, to be read. */
export async function benchScanning(): Promise<void> {
  for (const target of TARGETS) {
    heading(`A crawl and an audit of ${target.name}`);
    const peer = await measure('Wapiti', wapiti, target);
    const ours = await measure('Sidescope', sidescope, target);
    const ratio = ours.requests / peer.requests;
    const findsAsMuch = peer.found.every((flaw) => ours.found.includes(flaw));
    line(
      'Requests, against Wapiti',
      `${figure(ratio)}×`,
      verdict('0.5×', ratio <= 0.5),
      verdict('all that it finds', findsAsMuch),
    );
  }
}
