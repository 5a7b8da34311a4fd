import type { LaunchOptions } from '../../lib/protocol/launch.ts';
import { callTool } from '../../server/cli/call-tool.ts';
import { openBrowser } from '../../server/launch/browser.ts';
import { findExtension, launchExtension } from '../../server/launch/extension.ts';
import { findBrowser } from '../../server/launch/find-browser.ts';
import { runCommand, runServe, scratchFolder, type Env } from './command.ts';
import { attachDriver } from './driver.ts';
import { startRelay } from './relay.ts';
import { freePort } from './target.ts';

interface Setup {
  env?: Env;
  /** Outlives `stop`, for a restart. Without it, a scratch folder is used and removed. */
  dataDir?: string;
}

/** Runs the real `sidescope start`, headless, with Playwright connected. `args` are added to its options. */
export async function launch(setup: Setup & { args?: string[] } = {}) {
  return withDriver(await launchUnattached(setup));
}

/** The same with no DevTools client, so that the worker lives and dies as it does for a user. */
export async function launchUnattached({ args = [], env, dataDir }: Setup & { args?: string[] } = {}) {
  await using failed = new AsyncDisposableStack();
  const folder = dataDir ?? failed.adopt(scratchFolder(), ({ remove }) => remove()).path;
  const debugPort = await freePort();
  const fixedArgs = ['--headless', '--json', '--port', '0', '--debug-port', String(debugPort), '--data-dir', folder];
  const command = runCommand(['start', ...fixedArgs, ...args], env);
  failed.defer(() => command.kill());
  const { mcpUrl, token } = JSON.parse((await command.printed(/^.*\n/))[0]);
  return { ...handle(failed.move(), folder, { url: new URL(mcpUrl).origin, token }, debugPort), command };
}

/**
 * Runs `sidescope serve` as a process of its own, which can be killed and restarted under the running browser.
 * The extension reaches it through `relay`.
 */
export async function launchApart({ options, env, dataDir }: Setup & { options?: Partial<LaunchOptions> } = {}) {
  await using failed = new AsyncDisposableStack();
  const folder = dataDir ?? failed.adopt(scratchFolder(), ({ remove }) => remove()).path;
  let server = await runServe({ dataDir: folder, env });
  failed.defer(() => server.kill());
  const debugPort = await freePort();
  const browser = openBrowser({ executable: findBrowser(), dataDir: folder, headless: true, debugPort });
  failed.defer(() => browser.close());
  const relay = failed.adopt(await startRelay(server.url), ({ close }) => close());
  const defaults = { serverUrl: relay.origin, token: server.token, include: [], exclude: [], open: [], headless: true };
  await launchExtension(browser.pipe, await findExtension(), { ...defaults, ...options });
  return {
    ...(await withDriver(handle(failed.move(), folder, server, debugPort))),
    relay,
    killServer: () => server.kill('SIGKILL'),
    restartServer: async () => {
      await server.kill();
      server = await runServe({ dataDir: folder, port: server.port, env });
    },
  };
}

function handle(
  running: AsyncDisposableStack,
  dataDir: string,
  server: { url: string; token: string },
  debugPort: number,
) {
  return {
    dataDir,
    serverUrl: server.url,
    token: server.token,
    call: (name: string, input = {}) => callTool(server, { name, arguments: input }),
    attach: () => attachDriver(debugPort),
    stop: () => running.disposeAsync(),
  };
}

async function withDriver<Running extends ReturnType<typeof handle>>(running: Running) {
  try {
    return { ...running, ...(await running.attach()) };
  } catch (error) {
    await running.stop();
    throw error;
  }
}
