import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { EXTENSION_ID } from '../../lib/protocol/extension.ts';
import { DevToolsPipe } from './devtools-pipe.ts';

const CLOSE_TIMEOUT_MS = 10_000;
const KEPT_LOG_CHARS = 1500;

/** The browser should talk to the target, and not about it to its maker. */
const QUIET_FLAGS = [
  '--disable-background-networking',
  '--disable-breakpad',
  '--disable-component-update',
  '--disable-default-apps',
  '--disable-domain-reliability',
  '--disable-sync',
  '--hide-crash-restore-bubble',
  '--no-default-browser-check',
  '--no-first-run',
];

const TALKATIVE_FEATURES =
  'AutofillServerCommunication,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,Translate';
/** The address bar's popups are pages, which take a second of processor time to load for each window. */
const UNSEEN_FEATURES = 'WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup';

/** With nobody at the screen, a keyring's prompt would hold up the start for ever. */
const HEADLESS_FLAGS = ['--headless', '--window-size=1280,900', '--password-store=basic', '--use-mock-keychain'];

export interface BrowserOptions {
  executable: string;
  dataDir: string;
  headless: boolean;
  debugPort?: number;
}

export interface Browser {
  pipe: DevToolsPipe;
  /** Resolves once the browser has gone: with the reason, unless it was closed in the ordinary way. */
  exited: Promise<Error | undefined>;
  close(): Promise<void>;
}

/** Refuses options under which the browser would fail obscurely, or start without what was asked for. */
export async function checkBrowserOptions({ headless, debugPort }: BrowserOptions): Promise<void> {
  if (!headless && process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error('There is no display to open the browser on. Run this on a desktop, or add --headless.');
  }
  if (!debugPort) return;
  const probe = createServer().listen(debugPort, '127.0.0.1');
  await once(probe, 'listening').catch(() => {
    throw new Error(`Port ${debugPort} is not free. Choose another with --debug-port.`);
  });
  await once(probe.close(), 'close');
}

/** Opens the browser on a blank tab. It quits when its pipe closes, so it cannot outlive this process. */
export function openBrowser(options: BrowserOptions): Browser {
  pinToToolbar(profileOf(options));
  // In a process group of its own, Ctrl+C reaches only us, and we can close it without losing its latest writes.
  const child = spawn(options.executable, browserArguments(options), {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
  });
  const [, , stderr, toBrowser, fromBrowser] = child.stdio;
  if (!(toBrowser instanceof Writable && fromBrowser instanceof Readable)) throw new Error('The browser has no pipe.');
  const pipe = new DevToolsPipe(toBrowser, fromBrowser);

  let log = '';
  stderr?.setEncoding('utf8').on('data', (chunk: string) => (log = (log + chunk).slice(-KEPT_LOG_CHARS)));
  const exited = new Promise<Error | undefined>((settle) => {
    child.on('error', (error) => settle(new Error(`Could not run ${options.executable}: ${error.message}`)));
    child.on('exit', (status, signal) => {
      const reason = `${options.executable} ended with ${signal ?? `status ${status}`}.\n${log}`;
      settle(status === 0 ? undefined : new Error(reason.trim()));
    });
  });
  const closedEarly = `The browser closed before it was ready. If a window is open on ${profileOf(options)}, close it and try again.`;
  void exited.then((reason) => pipe.fail(reason ?? new Error(closedEarly)));

  return {
    pipe,
    exited,
    async close() {
      const timer = setTimeout(() => child.kill('SIGKILL'), CLOSE_TIMEOUT_MS);
      await Promise.allSettled([pipe.send('Browser.close'), exited]);
      clearTimeout(timer);
      for (const stream of child.stdio) stream?.destroy();
    },
  };
}

/** In a new profile only. Otherwise the button, and the badge that calls the tester, would be hidden in a menu. */
function pinToToolbar(profile: string): void {
  if (mkdirSync(join(profile, 'Default'), { recursive: true, mode: 0o700 }) === undefined) return;
  writeFileSync(
    join(profile, 'Default/Preferences'),
    JSON.stringify({ extensions: { pinned_extensions: [EXTENSION_ID] } }),
  );
}

function profileOf({ dataDir }: BrowserOptions): string {
  return join(resolve(dataDir), 'browser');
}

function browserArguments(options: BrowserOptions): string[] {
  return [
    `--user-data-dir=${profileOf(options)}`,
    '--remote-debugging-pipe',
    // Some versions offer `Extensions.loadUnpacked` only with this flag.
    '--enable-unsafe-extension-debugging',
    ...QUIET_FLAGS,
    `--disable-features=${TALKATIVE_FEATURES}${options.headless ? `,${UNSEEN_FEATURES}` : ''}`,
    ...(options.headless ? HEADLESS_FLAGS : []),
    ...(options.debugPort ? [`--remote-debugging-port=${options.debugPort}`] : []),
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    'about:blank',
  ];
}
