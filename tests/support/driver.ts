import { chromium, type Page } from 'playwright-core';
import { vi } from 'vitest';
import { EXTENSION_ORIGIN } from '../../lib/protocol/extension.ts';

const POLL = { timeout: 15_000, interval: 50 };

/** Connects Playwright to a running browser. While it is connected, the worker never idles out. */
export async function attachDriver(debugPort: number) {
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${debugPort}`);
  const [context] = browser.contexts();
  context.setDefaultTimeout(POLL.timeout);

  /** Runs `work` in a tab of its own, and then gives the focus back to the tab that had it. */
  async function inSpareTab<Result>(work: (page: Page) => Promise<Result>) {
    const page = await context.newPage();
    try {
      return await work(page);
    } finally {
      await page.close();
    }
  }

  async function openView(name: string) {
    const page = await context.newPage();
    await page.goto(`${EXTENSION_ORIGIN}/${name}.html`);
    return page;
  }

  async function openSidePanel() {
    const earlier = context.pages();
    const isPanel = (page: Page) =>
      !earlier.includes(page) && page.url().startsWith(`${EXTENSION_ORIGIN}/sidepanel.html`);
    // Opening the panel needs a user gesture, which only an extension page can be given. This one runs no script.
    await inSpareTab(async (page) => {
      await page.goto(`${EXTENSION_ORIGIN}/manifest.json`);
      await page.evaluate(async () => chrome.sidePanel.open({ windowId: (await chrome.windows.getCurrent()).id }));
      await vi.waitUntil(() => context.pages().some(isPanel), POLL);
    });
    const panel = context.pages().find(isPanel);
    await panel.waitForLoadState();
    await vi.waitUntil(() => panel.evaluate(() => innerWidth > 0), POLL);
    return panel;
  }

  /** Sends one of the protocol's ServiceWorker commands, and waits until the extension's worker is in `status`. */
  function bringWorkerTo(status: 'running' | 'stopped') {
    return inSpareTab(async (page) => {
      const session = await context.newCDPSession(page);
      const seen: string[] = [];
      session.on('ServiceWorker.workerVersionUpdated', ({ versions }) => {
        for (const { scriptURL, runningStatus } of versions) {
          if (scriptURL.startsWith(EXTENSION_ORIGIN)) seen.push(runningStatus);
        }
      });
      await session.send('ServiceWorker.enable');
      if (status === 'stopped') await session.send('ServiceWorker.stopAllWorkers');
      else await session.send('ServiceWorker.startWorker', { scopeURL: `${EXTENSION_ORIGIN}/` });
      await vi.waitUntil(() => seen.includes(status), POLL);
    });
  }

  /** The worker, woken if need be, to `evaluate` in. Ask again after a `killWorker`. */
  async function worker() {
    await bringWorkerTo('running');
    const find = () => context.serviceWorkers().find((found) => found.url().startsWith(EXTENSION_ORIGIN));
    return vi.waitUntil(find, POLL);
  }

  return {
    context,
    openView,
    openSidePanel,
    worker,
    killWorker: () => bringWorkerTo('stopped'),
    /** Disconnects, and leaves the browser running. */
    detach: () => browser.close(),
  };
}
