import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXTENSION_KEY, EXTENSION_ORIGIN } from '../../lib/protocol/extension.ts';
import { openBrowser } from '../../server/launch/browser.ts';
import type { DevToolsPipe } from '../../server/launch/devtools-pipe.ts';
import { findBrowser } from '../../server/launch/find-browser.ts';
import { scratch, until } from '../harness/local.ts';

interface BareBrowser extends AsyncDisposable {
  pipe: DevToolsPipe;
  folder: string;
}

interface Reference extends AsyncDisposable {
  /** Calls a function of `reference-extension/worker.js`. */
  run(name: 'record' | 'idle' | 'hearHeaders' | 'sendInBulk' | 'answerCalls', ...args: unknown[]): Promise<void>;
}

/** The same browser with the same flags as Sidescope's, and no extension. */
export function startBareBrowser(): BareBrowser {
  const folder = scratch();
  const browser = openBrowser({ executable: findBrowser(), dataDir: folder.path, headless: true });
  return {
    pipe: browser.pipe,
    folder: folder.path,
    [Symbol.asyncDispose]: () => browser.close().finally(folder[Symbol.dispose]),
  };
}

export async function startReference(permissions: readonly string[]): Promise<Reference> {
  const browser = startBareBrowser();
  const { pipe } = browser;
  const path = join(browser.folder, 'extension');
  mkdirSync(path);
  copyFileSync(join(import.meta.dirname, 'reference-extension/worker.js'), join(path, 'worker.js'));
  const manifest = { manifest_version: 3, name: 'Floor', version: '1', key: EXTENSION_KEY, permissions };
  const rest = { host_permissions: ['http://*/*'], background: { service_worker: 'worker.js' } };
  writeFileSync(join(path, 'manifest.json'), JSON.stringify({ ...manifest, ...rest }));
  await pipe.send('Extensions.loadUnpacked', { path });

  return {
    async run(name, ...args) {
      const { targetId } = await until('the reference worker', async () => {
        const { targetInfos } = await pipe.send('Target.getTargets');
        return targetInfos.find(({ url }) => url.startsWith(EXTENSION_ORIGIN));
      });
      const { sessionId } = await pipe.send('Target.attachToTarget', { targetId, flatten: true });
      const expression = `${name}(...${JSON.stringify(args)})`;
      await until(
        name,
        async () =>
          (await pipe.send('Runtime.evaluate', { expression: `!!globalThis.${name}` }, sessionId)).result.value ===
          true,
      );
      const { exceptionDetails } = await pipe.send('Runtime.evaluate', { expression, awaitPromise: true }, sessionId);
      if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
      await pipe.send('Target.detachFromTarget', { sessionId });
    },
    [Symbol.asyncDispose]: () => browser[Symbol.asyncDispose](),
  };
}
