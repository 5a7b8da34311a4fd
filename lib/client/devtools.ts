import { devtoolsRecords } from '../platform/devtools.ts';
import { formatCount } from './format.ts';
import { announce } from './toast.ts';
import { state, worker } from './worker.ts';

/** With one more entry of any likely size, a batch stays under the browser's limit on a message. */
const BATCH_CHARS = 4_000_000;

/** Hands the worker what DevTools has recorded, and counts what was new. Bodies out of scope are never read. */
export async function takeDevtoolsHistory(): Promise<number> {
  let taken = 0;
  let batch: unknown[] = [];
  let batchChars = 0;
  for (const { url, read } of await devtoolsRecords()) {
    if (!(await worker.checkUrl(url)).inScope) continue;
    const { entry, size } = await read();
    batch.push(entry);
    batchChars += size;
    if (batchChars < BATCH_CHARS) continue;
    taken += await worker.takeDevtoolsEntries(batch);
    [batch, batchChars] = [[], 0];
  }
  if (batch.length > 0) taken += await worker.takeDevtoolsEntries(batch);
  if (taken > 0) announce(`Took in ${formatCount(taken, 'exchange')} that DevTools had recorded.`);
  return taken;
}

/** For a site that came into scope after the panel opened. */
export async function takeDevtoolsHistoryAgain(): Promise<void> {
  if (!state.engagement.recording) throw new Error('Recording is off. Turn it on, then try again.');
  if ((await takeDevtoolsHistory()) === 0) announce('DevTools holds nothing new that is in scope.');
}
