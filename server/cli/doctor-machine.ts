import { existsSync } from 'node:fs';
import { access, constants, mkdtemp, rm, stat, statfs } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { listen, stopListening } from '../http/listen.ts';
import { checkBrowserOptions, openBrowser } from '../launch/browser.ts';
import { findExtension } from '../launch/extension.ts';
import { findBrowser, requireVersion } from '../launch/find-browser.ts';

/** A note is about something optional or not yet started, which is no fault. */
export type Verdict = { ok: string } | { note: string };

const BROWSER_WAIT_MS = 60_000;
const LEAST_FREE_MB = 200;

export async function checkExtension(): Promise<Verdict> {
  return { ok: (await findExtension()).folder };
}

/** Starts it unseen on a throwaway profile. That proves more than `--version`, which on Windows opens a window. */
export async function checkBrowser(chosen: string | undefined): Promise<Verdict> {
  const executable = findBrowser(chosen);
  const extension = await findExtension().catch(() => undefined);

  await using trial = new AsyncDisposableStack();
  const dataDir = await mkdtemp(join(tmpdir(), 'sidescope-doctor-'));
  trial.defer(() => rm(dataDir, { recursive: true, force: true, maxRetries: 5 }));
  const browser = trial.adopt(openBrowser({ executable, dataDir, headless: true }), (opened) => opened.close());
  const giveUp = (): void => browser.pipe.fail(new Error(`${executable} did not answer as a browser does.`));
  trial.use(setTimeout(giveUp, BROWSER_WAIT_MS));
  const { product } = await browser.pipe.send('Browser.getVersion').catch((error: Error) => {
    throw new Error(`${error.message}\nReinstall it, or give another with --browser or SIDESCOPE_BROWSER.`);
  });
  requireVersion(product, extension?.minimumChrome ?? 0);

  const found = `${product}, at ${executable}`;
  return await checkBrowserOptions({ executable, dataDir, headless: false }).then(
    () => ({ ok: found }),
    (error: Error) => ({ note: `${found}\n${error.message}` }),
  );
}

export async function checkDataFolder(dataDir: string): Promise<Verdict> {
  let nearest = dataDir;
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  const mend = 'or give another --data-dir.';
  if (!(await stat(nearest)).isDirectory()) throw new Error(`${nearest} is not a folder. Move it, ${mend}`);
  await access(nearest, constants.R_OK | constants.W_OK | constants.X_OK).catch(() => {
    throw new Error(`You may not write in ${nearest}. Change its owner or permissions, ${mend}`);
  });

  const { bavail, bsize } = await statfs(nearest);
  const freeMb = Math.floor((bavail * bsize) / 1e6);
  if (freeMb < LEAST_FREE_MB) throw new Error(`Only ${freeMb} MB is free for ${dataDir}. Make room, ${mend}`);
  const made = nearest === dataDir ? '' : ' (made at the first start)';
  return { ok: `${dataDir}${made}, with ${(freeMb / 1000).toFixed(1)} GB free` };
}

export async function checkPort(port: number): Promise<Verdict> {
  const server = createServer();
  const { local } = await listen(server, '127.0.0.1', port);
  await stopListening(server);
  return { ok: `${local.port} is free` };
}
