import { openChannel } from '../hidden-page.ts';
import { THREAD_ORDERS } from './open-thread.ts';

/** The hidden page's side. It gets a run's lock when the worker lets go of it, or dies, and then ends the thread. */
export function serveThreads(): void {
  openChannel(THREAD_ORDERS).addEventListener('message', ({ data: name }: MessageEvent<string>) => {
    const thread = new Worker(new URL('./thread.ts', import.meta.url), { type: 'module', name });
    void navigator.locks.request(name, () => thread.terminate());
  });
}
