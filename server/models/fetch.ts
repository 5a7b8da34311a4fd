import { AsyncLocalStorage } from 'node:async_hooks';
import { getGlobalDispatcher, type Dispatcher } from 'undici';

/** A model on a CPU can read a prompt for far longer than the five minutes that `fetch` would wait. */
export const SILENCE_MINUTES = 60;

const timeouts = { headersTimeout: SILENCE_MINUTES * 60_000, bodyTimeout: SILENCE_MINUTES * 60_000 };

/** Gives what is to be read in place of a piece of a successful response's body. */
type Sieve = (piece: Buffer) => Buffer | undefined;

/** The sieve for the requests of the present reply. */
export const sieves = new AsyncLocalStorage<Sieve>();

export const fetchModel: typeof fetch = (input, init) => {
  const sieve = sieves.getStore();
  // The global dispatcher is the one that knows of a proxy.
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (options, handler) =>
      dispatch({ ...options, ...timeouts }, sieve ? sifting(handler, sieve) : handler),
  );
  const headers = new Headers(init?.headers);
  headers.set('Accept-Encoding', 'identity');
  // Following a redirect would hand the key and the conversation to an address that the tester did not choose.
  return fetch(input, Object.assign({ ...init, headers, redirect: 'manual' } as const, { dispatcher }));
};

/** It stands before the streams of `fetch`, so that what is sifted out does not pay for them. */
function sifting(handler: Dispatcher.DispatchHandler, sieve: Sieve): Dispatcher.DispatchHandler {
  let applies = false;
  return {
    onRequestStart: (...args) => handler.onRequestStart?.(...args),
    onResponseStart(controller, status, headers, message): void {
      applies = status === 200 && !headers['content-encoding'];
      handler.onResponseStart?.(controller, status, headers, message);
    },
    onResponseData(controller, piece): void {
      const kept = applies ? sieve(piece) : piece;
      if (kept) handler.onResponseData?.(controller, kept);
    },
    onResponseEnd: (...args) => handler.onResponseEnd?.(...args),
    onResponseError: (...args) => handler.onResponseError?.(...args),
  };
}
