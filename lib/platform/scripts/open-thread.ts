import type { FromSandbox, ToSandbox } from '../../core/scripts/messages.ts';
import { openChannel, openHiddenPage } from '../hidden-page.ts';

export const THREAD_ORDERS = 'script-threads';

/** Disposing of it ends the thread, whatever that is doing. */
export interface Thread extends Disposable {
  post(message: ToSandbox): void;
}

/** A service worker can have no threads, so the hidden page starts one. A busy script then holds nothing up. */
export async function openThread(onMessage: (message: FromSandbox) => void): Promise<Thread> {
  await openHiddenPage();
  const name = `script-${crypto.randomUUID()}`;
  const [held, over] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  navigator.locks
    .request(name, () => {
      held.resolve();
      return over.promise;
    })
    .catch(held.reject);
  await held.promise;

  const channel = openChannel(name);
  channel.addEventListener('message', ({ data }) => onMessage(data));
  using orders = openChannel(THREAD_ORDERS);
  orders.postMessage(name);
  return {
    post: (message) => channel.postMessage(message),
    [Symbol.dispose]: () => {
      channel.close();
      over.resolve();
    },
  };
}
