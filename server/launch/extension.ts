import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { EXTENSION_ORIGIN } from '../../lib/protocol/extension.ts';
import { LAUNCH_FUNCTION, launchReport, type LaunchOptions } from '../../lib/protocol/launch.ts';
import type { DevToolsPipe } from './devtools-pipe.ts';
import { offerFiles } from './files.ts';
import { requireVersion } from './find-browser.ts';

const START_TIMEOUT_MS = 30_000;
const POLL_MS = 25;

const manifest = z.object({ minimum_chrome_version: z.coerce.number() });

interface Extension {
  folder: string;
  minimumChrome: number;
}

export async function findExtension(): Promise<Extension> {
  const folder = resolve(process.env.SIDESCOPE_EXTENSION_DIR || join(import.meta.dirname, '../../.output/chrome-mv3'));
  const text = await readFile(join(folder, 'manifest.json'), 'utf8').catch(() => {
    throw new Error(`There is no built extension in ${folder}. Run "npm run build", or set SIDESCOPE_EXTENSION_DIR.`);
  });
  return { folder, minimumChrome: manifest.parse(JSON.parse(text)).minimum_chrome_version };
}

/** Loads the extension into a browser that has just opened, and reports on its imports once it is paired and recording. */
export async function launchExtension(
  pipe: DevToolsPipe,
  extension: Extension,
  options: LaunchOptions,
): Promise<string[]> {
  requireVersion((await pipe.send('Browser.getVersion')).product, extension.minimumChrome);
  const firstTab = await waitFor("The browser's first tab", () => findTarget(pipe, 'page', ''));
  await forgetCachedWorker(pipe, firstTab);
  await pipe.send('Extensions.loadUnpacked', { path: extension.folder }).catch((error: Error) => {
    throw new Error(`The browser would not load the extension in ${extension.folder}: ${error.message}`);
  });

  const worker = await waitFor("The extension's worker", () => findTarget(pipe, 'service_worker', EXTENSION_ORIGIN));
  const report = await whileAttached(pipe, worker, async (sessionId) => {
    const launch = `globalThis[${JSON.stringify(LAUNCH_FUNCTION)}]`;
    // The target appears before its script has run.
    await waitFor("The extension's worker", () => evaluate(pipe, sessionId, `typeof ${launch} === 'function'`));
    await using _offer = options.imports?.length ? await offerFiles(pipe, options.imports) : undefined;
    return await evaluate(pipe, sessionId, `${launch}(${JSON.stringify(options)})`);
  });
  if (options.open.length > 0) await closeIfBlank(pipe, firstTab);
  return launchReport.default([]).parse(report);
}

/** The browser would go on running the script that it cached, whatever has been built since. Stored data is untouched. */
async function forgetCachedWorker(pipe: DevToolsPipe, tab: string): Promise<void> {
  await whileAttached(pipe, tab, async (sessionId) => {
    await pipe.send('ServiceWorker.enable', undefined, sessionId);
    await pipe.send('ServiceWorker.unregister', { scopeURL: `${EXTENSION_ORIGIN}/` }, sessionId);
  });
}

async function closeIfBlank(pipe: DevToolsPipe, tab: string): Promise<void> {
  const { targetInfos } = await pipe.send('Target.getTargets');
  if (targetInfos.some(({ targetId, url }) => targetId === tab && url === 'about:blank')) {
    await pipe.send('Target.closeTarget', { targetId: tab });
  }
}

async function findTarget(pipe: DevToolsPipe, type: string, urlPrefix: string): Promise<string | undefined> {
  const { targetInfos } = await pipe.send('Target.getTargets');
  return targetInfos.find((target) => target.type === type && target.url.startsWith(urlPrefix))?.targetId;
}

/** Staying attached would keep a worker alive, and so give it another lifetime than in the tester's own browser. */
async function whileAttached<Result>(
  pipe: DevToolsPipe,
  targetId: string,
  work: (sessionId: string) => Promise<Result>,
): Promise<Result> {
  const { sessionId } = await pipe.send('Target.attachToTarget', { targetId, flatten: true });
  const result = await work(sessionId);
  await pipe.send('Target.detachFromTarget', { sessionId });
  return result;
}

/** Rejects with the bare message of whatever the expression throws, since that is written for the tester. */
async function evaluate(pipe: DevToolsPipe, sessionId: string, source: string): Promise<unknown> {
  const expression = `(async () => ${source})().catch((error) => Promise.reject(String(error?.message ?? error)))`;
  const { result, exceptionDetails } = await pipe.send(
    'Runtime.evaluate',
    { expression, awaitPromise: true, returnByValue: true },
    sessionId,
  );
  if (exceptionDetails) throw new Error(String(exceptionDetails.exception?.value ?? exceptionDetails.text));
  return result.value;
}

async function waitFor<Found>(what: string, look: () => Promise<Found | undefined>): Promise<Found> {
  for (let waited = 0; waited < START_TIMEOUT_MS; waited += POLL_MS) {
    const found = await look();
    if (found) return found;
    await sleep(POLL_MS);
  }
  throw new Error(`${what} did not start. Try again, or give another browser with --browser.`);
}
