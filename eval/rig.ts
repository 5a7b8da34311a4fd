import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { freePort, scratch, until } from '../bench/harness/local.ts';
import type { TaskInfo } from '../lib/core/task.ts';
import { VIEW_PORT, type WorkerApi } from '../lib/core/worker-api.ts';
import { EXTENSION_ORIGIN } from '../lib/protocol/extension.ts';
import { LAUNCH_FUNCTION, type LaunchOptions } from '../lib/protocol/launch.ts';
import type { Instance } from '../server/cli/instance.ts';
import { openBrowser } from '../server/launch/browser.ts';
import { findExtension, launchExtension } from '../server/launch/extension.ts';
import { findBrowser } from '../server/launch/find-browser.ts';
import type { Environment } from '../server/models/settings.ts';
import { startServer } from '../server/server.ts';

type Reply<Method extends keyof WorkerApi> = Awaited<ReturnType<WorkerApi[Method]>>;

/** The real server and extension, on a data folder of their own. */
export interface Rig extends AsyncDisposable {
  server: Instance;
  /** Sets the engagement up as the options of `sidescope start` do, and gives a tab that is recording. */
  open(url: string, options: Partial<LaunchOptions>): Promise<Page>;
  /** Asks the worker as a view does. This view is no panel, so no approval can be given. */
  ask<Method extends keyof WorkerApi>(method: Method, ...args: Parameters<WorkerApi[Method]>): Promise<Reply<Method>>;
  tasks(): Promise<TaskInfo[]>;
}

/** `modelFrom` is a data folder whose saved model applies when `env` names none. */
export async function startRig(env: Environment, modelFrom: string): Promise<Rig> {
  await using parts = new AsyncDisposableStack();
  const dataDir = parts.use(scratch()).path;
  const savedModel = join(modelFrom, 'model.json');
  if (!env.SIDESCOPE_MODEL) {
    if (!existsSync(savedModel)) {
      throw new Error('No model is set. Set SIDESCOPE_MODEL, choose one in the side panel, or run with --reference.');
    }
    copyFileSync(savedModel, join(dataDir, 'model.json'));
  }
  const extension = await findExtension();
  const { url, token } = parts.adopt(await startServer({ dataDir, host: '127.0.0.1', port: 0, env }), (one) =>
    one.close(),
  );
  if (!token) throw new Error('The server has no token for its owner.');
  const server = { url, token };
  const debugPort = await freePort();
  const browser = openBrowser({ executable: findBrowser(), dataDir, headless: true, debugPort });
  parts.defer(() => browser.close());
  const defaults = { serverUrl: server.url, token: server.token, include: [], exclude: [], open: [], headless: true };
  await launchExtension(browser.pipe, extension, defaults);

  const [context] = (await chromium.connectOverCDP(`http://127.0.0.1:${debugPort}`)).contexts();
  if (!context) throw new Error('The browser has no profile.');
  const view = await context.newPage();
  await view.goto(`${EXTENSION_ORIGIN}/manifest.json`);
  const owned = parts.move();
  return {
    server,
    async open(url, options) {
      const worker = await until('the worker', async () =>
        context.serviceWorkers().find((found) => found.url().startsWith(EXTENSION_ORIGIN)),
      );
      await context.clearCookies();
      await worker.evaluate(`${LAUNCH_FUNCTION}(${JSON.stringify({ ...defaults, ...options, open: [url] })})`);
      const tab = await until('the tab', async () => context.pages().find((page) => page.url() === url));
      await tab.waitForLoadState();
      return tab;
    },
    ask: (method, ...args) => view.evaluate(askWorker<Reply<typeof method>>, { name: VIEW_PORT, method, args }),
    tasks: () => view.evaluate(readTasks, VIEW_PORT),
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}

/** Runs in the view. */
function askWorker<Value>({ name, ...request }: { name: string; method: string; args: unknown }): Promise<Value> {
  const port = chrome.runtime.connect({ name });
  return new Promise<Value>((resolve, reject) => {
    port.onMessage.addListener(({ type, value, message }) => {
      if (type === 'reply') resolve(value);
      if (type === 'error') reject(new Error(message));
    });
    port.onDisconnect.addListener(() => reject(new Error('The extension stopped.')));
    port.postMessage({ id: 1, ...request });
  }).finally(() => port.disconnect());
}

/** Runs in the view. The worker's first message holds its whole state. */
function readTasks(name: string): Promise<TaskInfo[]> {
  const port = chrome.runtime.connect({ name });
  return new Promise((resolve) => {
    port.onMessage.addListener(({ changes }) => {
      port.disconnect();
      resolve(changes.tasks);
    });
  });
}
