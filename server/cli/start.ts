import type { Mode } from '../../lib/protocol/launch.ts';
import { resumeShop } from '../demo/resume.ts';
import { checkBrowserOptions, openBrowser } from '../launch/browser.ts';
import { findExtension, launchExtension } from '../launch/extension.ts';
import { findBrowser } from '../launch/find-browser.ts';
import type { CallbackOptions } from './callback-options.ts';
import { runServer } from './run-server.ts';
import { print, tell, watchForStop } from './terminal.ts';

interface StartOptions extends CallbackOptions {
  dataDir: string;
  port: number;
  browser?: string;
  headless?: boolean;
  debugPort?: number;
  demo?: boolean;
  scope?: string[];
  exclude?: string[];
  import?: string[];
  open?: string[];
  mode?: Mode;
  rate?: number;
  json?: boolean;
}

export async function start(options: StartOptions): Promise<void> {
  const { dataDir, debugPort, headless = false, scope = [], exclude = [], open = [], mode, rate } = options;
  const browserOptions = { executable: findBrowser(options.browser), dataDir, headless, debugPort };
  await checkBrowserOptions(browserOptions);
  const extension = await findExtension();

  const stop = watchForStop();
  await using running = new AsyncDisposableStack();
  // The shop is on this machine, so it can reach a listener on loopback.
  const callbackPort = options.callbackPort ?? (options.demo ? 0 : undefined);
  const { url, token, callbackUrl } = await runServer(running, { ...options, host: '127.0.0.1', callbackPort });
  const agentPort = Number(new URL(url).port);
  const shop = options.demo
    ? running.adopt(await resumeShop(dataDir, agentPort), (opened) => opened.close())
    : undefined;
  const demo = shop ? [shop.origin] : [];
  const browser = running.adopt(openBrowser(browserOptions), (opened) => opened.close());

  const launched = launchExtension(browser.pipe, extension, {
    serverUrl: url,
    token,
    include: [...scope, ...demo],
    exclude,
    open: [...open, ...demo],
    imports: options.import,
    mode,
    rate,
    headless,
  });
  const report = await Promise.race([launched, stop.requested]);
  if (!report) return;

  for (const line of report) tell(line);
  if (options.json) print(`${JSON.stringify({ mcpUrl: new URL('/mcp', url), token })}\n`);
  tell(`Sidescope is running at ${url}, with its data in ${dataDir}.`);
  if (callbackUrl !== undefined) tell(`The callback listener is at ${callbackUrl}.`);
  if (shop) tell(`The practice shop is at ${shop.origin}. Sign in there, then right-click an order.`);
  tell(headless ? 'Press Ctrl+C to stop.' : 'Close the browser or press Ctrl+C to stop.');

  const crash = await Promise.race([browser.exited, stop.requested]);
  if (crash) throw crash;
}
