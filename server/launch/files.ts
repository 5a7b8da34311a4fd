import { EXTENSION_ORIGIN } from '../../lib/protocol/extension.ts';
import { LAUNCH_FILES_CHANNEL } from '../../lib/protocol/launch.ts';
import type { DevToolsPipe } from './devtools-pipe.ts';

const OFFER_FILES = `(() => {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  const channel = new BroadcastChannel(${JSON.stringify(LAUNCH_FILES_CHANNEL)});
  channel.onmessage = () => channel.postMessage([...input.files]);
  return input;
})()`;

/**
 * Only a page can be given a file from disk. This opens an unseen one that runs no script of its own, and that hands
 * the files to the worker when it asks. Their bytes never cross the pipe.
 */
export async function offerFiles(pipe: DevToolsPipe, files: string[]): Promise<AsyncDisposable> {
  const { targetId } = await pipe.send('Target.createTarget', { url: 'about:blank', hidden: true, background: true });
  const { sessionId } = await pipe.send('Target.attachToTarget', { targetId, flatten: true });
  await pipe.send('Page.navigate', { url: `${EXTENSION_ORIGIN}/manifest.json` }, sessionId);
  const { result } = await pipe.send('Runtime.evaluate', { expression: OFFER_FILES }, sessionId);
  await pipe.send('DOM.setFileInputFiles', { objectId: result.objectId, files }, sessionId);
  return {
    // If this fails, the browser has gone, and that is reported by whoever waits for it.
    [Symbol.asyncDispose]: async () => {
      await pipe.send('Target.closeTarget', { targetId }).catch(() => {});
    },
  };
}
