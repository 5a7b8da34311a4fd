import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { VIEW_PORT } from '../lib/core/worker-api.ts';
import { freePort, runProgram, scratch, until } from './harness/local.ts';
import { heading, line } from './harness/report.ts';
import { callTool, openView, startSidescope } from './harness/sidescope.ts';
import { compareHistory, type Search } from './history.ts';
import { fromCondaForge } from './peers/install.ts';

const ISSUES = 60;
const PAGES = 400;
const USER = 'tester';

async function startGitea(folder: string, password: string, running: AsyncDisposableStack): Promise<string> {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const settings = {
    '': { RUN_USER: userInfo().username, I_AM_BEING_UNSAFE_RUNNING_AS_ROOT: true },
    server: { HTTP_ADDR: '127.0.0.1', HTTP_PORT: port, ROOT_URL: origin, OFFLINE_MODE: true, DISABLE_SSH: true },
    database: { DB_TYPE: 'sqlite3' },
    security: { INSTALL_LOCK: true },
    log: { MODE: 'file' },
    'cron.update_checker': { ENABLED: false },
  };
  const sections = Object.entries(settings).flatMap(([section, values]) => [
    section && `[${section}]`,
    ...Object.entries(values).map((pair) => pair.join(' = ')),
  ]);
  writeFileSync(join(folder, 'app.ini'), sections.join('\n'));
  const bin = fromCondaForge('gitea');
  const [gitea, where] = [join(bin, 'gitea'), ['--work-path', folder, '--config', join(folder, 'app.ini')]];
  execFileSync(gitea, [...where, 'migrate']);
  execFileSync(gitea, [
    ...where,
    'admin',
    'user',
    'create',
    '--admin',
    `--username=${USER}`,
    `--password=${password}`,
    '--email=tester@example.test',
  ]);
  running.use(runProgram(gitea, [...where, 'web'])).stdout?.resume();
  await until('Gitea', () => fetch(origin));

  const headers = { authorization: `Basic ${btoa(`${USER}:${password}`)}`, 'content-type': 'application/json' };
  const create = (path: string, body: object): Promise<Response> =>
    fetch(`${origin}/api/v1${path}`, { method: 'POST', headers, body: JSON.stringify(body) });
  await create('/user/repos', { name: 'ledger', auto_init: true });
  for (let issue = 1; issue <= ISSUES; issue++)
    await create(`/repos/${USER}/ledger/issues`, { title: `Case ${issue}`, body: `See ticket-${issue}-zulu.` });
  return origin;
}

/** Follows the app's own links, as a tester clicking through it would. */
async function wander(page: Page, origin: string): Promise<void> {
  const queue = new Set([
    `${origin}/`,
    ...Array.from({ length: ISSUES }, (_, issue) => `${origin}/${USER}/ledger/issues/${issue + 1}`),
  ]);
  for (const url of queue.values().take(PAGES)) {
    // A link to a download is no page.
    if (!(await page.goto(url).catch(() => undefined))) continue;
    const links = await page
      .locator('a[href]')
      .evaluateAll((anchors) => anchors.map((anchor) => (anchor instanceof HTMLAnchorElement ? anchor.href : '')));
    for (const link of links)
      if (link.startsWith(origin) && !/logout|lang=|#|archive|monitor|self_check/.test(link)) queue.add(link);
  }
}

async function exportHar(page: Page, path: string): Promise<void> {
  const download = page.waitForEvent('download', { timeout: 300_000 });
  await page.evaluate((name) => {
    const port = chrome.runtime.connect({ name });
    port.onMessage.addListener(({ type, value }) => {
      if (type === 'reply')
        Object.assign(document.createElement('a'), { href: URL.createObjectURL(value), download: 'gitea.har' }).click();
    });
    port.postMessage({ id: 1, method: 'exportHar', args: ['', false] });
  }, VIEW_PORT);
  await (await download).saveAs(path);
}

const SEARCHES: readonly Search[] = [
  {
    work: 'Filter by method and status',
    variants: [200, 303, 404].map((status) => [`method:GET status:${status}`, `~m GET & ~c ${status}`]),
  },
  {
    work: 'String in response bodies',
    target: 10,
    variants: [17, 33, 51].map((issue) => [`res.body:ticket-${issue}-zulu`, `~bs ticket-${issue}-zulu`]),
  },
  {
    work: 'Regular expression holding a literal',
    target: 10,
    variants: [2, 3, 4].map((tens) => [`res.body:~"ticket-${tens}[0-9]-zulu"`, `~bs "ticket-${tens}[0-9]-zulu"`]),
  },
  {
    work: 'String in request headers',
    variants: [17, 33, 51].map((issue) => [`req.header:issues/${issue}`, `~hq issues/${issue}`]),
  },
];

export async function benchRealApp(): Promise<void> {
  heading(`Traffic recorded from Gitea: a sign-in and ${PAGES} pages`);
  using folder = scratch();
  const har = join(folder.path, 'gitea.har');
  await using running = new AsyncDisposableStack();
  const password = randomUUID();
  const origin = await startGitea(folder.path, password, running);
  const sidescope = running.use(await startSidescope(['--scope', origin, '--open', `${origin}/user/login`]));
  const browser = await sidescope.attach();
  const page = browser
    .contexts()[0]
    ?.pages()
    .find((tab) => tab.url().startsWith(origin));
  if (!page) throw new Error('Gitea did not open.');
  await page.locator('#user_name').fill(USER);
  await page.locator('#password').fill(password);
  await Promise.all([page.waitForURL(`${origin}/`), page.locator('#password').press('Enter')]);
  await wander(page, origin);

  const credentials = [
    password,
    ...(await page.context().cookies()).filter(({ value }) => value.length > 12).map(({ value }) => value),
  ];
  const searches = credentials.map((value) =>
    callTool(sidescope.client, 'search_traffic', { query: JSON.stringify(value) }),
  );
  line(
    'Credentials that the agent can find',
    `${(await Promise.all(searches)).filter((text) => !text.startsWith('0 ')).length} of ${credentials.length}`,
  );
  await exportHar(await openView(browser, 'options.html'), har);
  await running.disposeAsync();
  await compareHistory(har, origin, SEARCHES);
}
