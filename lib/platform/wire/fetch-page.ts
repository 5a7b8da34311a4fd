import { errorMessage } from '../../core/errors.ts';
import type { HttpRequest } from '../../core/exchange.ts';
import { within } from '../../core/waiting.ts';
import { openChannel, openHiddenPage } from '../hidden-page.ts';
import { type Fetched, fetchTarget, LONGEST_FETCH_MS } from './fetch-target.ts';

/*
 * When the tester accepts a certificate warning, the browser extends that to pages but not to a service worker.
 * So requests to such a site are made by a hidden page, on the worker's behalf and under the same header rules.
 */

const REQUESTS = 'fetch';

/** The worker's side. Each answer comes back on a channel of its own. */
export async function fetchInPage(request: HttpRequest, signal: AbortSignal): Promise<Fetched> {
  try {
    await openHiddenPage();
    signal.throwIfAborted();
  } catch (error) {
    return { error: errorMessage(error), aborted: true };
  }
  using requests = openChannel(REQUESTS);
  using own = openChannel(crypto.randomUUID());
  const answer = new Promise<Fetched>((resolve) => own.addEventListener('message', ({ data }) => resolve(data)));
  const abort = (): void => requests.postMessage({ name: own.name, abort: errorMessage(signal.reason) });
  signal.addEventListener('abort', abort);
  requests.postMessage({ name: own.name, request });
  const fetched = await within(LONGEST_FETCH_MS + 1000, answer);
  signal.removeEventListener('abort', abort);
  return fetched ?? { error: 'The page that was sending it has closed.', aborted: true };
}

/** The page's side. */
export function serveFetches(): void {
  const running = new Map<string, AbortController>();
  const serve = async (name: string, request: HttpRequest): Promise<void> => {
    const controller = new AbortController();
    running.set(name, controller);
    using own = openChannel(name);
    own.postMessage(await fetchTarget(request, controller.signal));
    running.delete(name);
  };
  openChannel(REQUESTS).addEventListener(
    'message',
    ({ data }: MessageEvent<{ name: string } & ({ request: HttpRequest } | { abort: string })>) => {
      if ('abort' in data) running.get(data.name)?.abort(new Error(data.abort));
      else void serve(data.name, data.request);
    },
  );
}
