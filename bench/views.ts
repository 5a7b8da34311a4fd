import type { Page } from 'playwright-core';
import { figure, line, median, timed, verdict } from './harness/report.ts';
import { askWorker, callTool, openView, type Sidescope } from './harness/sidescope.ts';

/** The browser's own long tasks, those over 50 ms, while the table is scrolled from end to end and filtered. */
async function longTasks(page: Page, query: string): Promise<number[]> {
  await page.getByRole('row').nth(5).waitFor();
  const seen = await page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    });
    return durations;
  });
  await page.getByRole('row').nth(5).hover();
  for (const distance of [400, 4000, 400_000]) {
    for (let turn = 0; turn < 20; turn++) await page.mouse.wheel(0, distance);
  }
  await page.getByRole('combobox', { name: 'Search traffic' }).pressSequentially(query, { delay: 60 });
  await page.waitForTimeout(1000);
  return seen.jsonValue();
}

/** While the scan runs, a view keeps asking the worker for a page of traffic. */
export async function measureChecks(sidescope: Sidescope, exchanges: number): Promise<void> {
  const browser = await sidescope.attach();
  const page = await openView(browser, 'manifest.json');
  const scan = { isDone: false };
  const scanning = timed(async () => {
    const taskId = /^task_id: (T\d+)/.exec(await callTool(sidescope.client, 'scan_passive'))?.[1];
    if (taskId) await callTool(sidescope.client, 'get_task', { task_id: taskId, wait_seconds: 600 });
  }).finally(() => (scan.isDone = true));
  const waits: number[] = [];
  do {
    waits.push((await timed(() => askWorker(page, 'listTraffic', { query: '' }, { offset: 0, limit: 50 }))).ms);
    await page.waitForTimeout(250);
  } while (!scan.isDone);
  const rate = `${figure((exchanges / (await scanning).ms) * 1000)} a second`;
  line('Passive checks', rate, `a view waits ${figure(median(waits))} ms`, `at worst ${figure(Math.max(...waits))} ms`);
  await page.close();
  await browser.close();
}

export async function measureViews(sidescope: Sidescope, query: string): Promise<void> {
  const browser = await sidescope.attach();
  const page = await openView(browser, 'manifest.json');
  const session = await page.context().newCDPSession(page);
  await session.send('ServiceWorker.enable');
  await session.send('ServiceWorker.stopAllWorkers');
  const { ms } = await timed(() => askWorker(page, 'runTool', 'search_traffic', { query }));
  line('Worker start and first body search', `${figure(ms)} ms`, '', '', verdict('under 1 s', ms < 1000));

  const tasks = await longTasks(await openView(browser, 'workbench.html'), query);
  line(
    'Long tasks while scrolling and filtering',
    tasks.length === 0 ? 'none' : `${tasks.map(figure).join(', ')} ms`,
    '',
    '',
    verdict('none', tasks.length === 0),
  );
  await browser.close();
}
