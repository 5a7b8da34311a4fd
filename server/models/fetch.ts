import { getGlobalDispatcher } from 'undici';

/** A model on a CPU can read a prompt for far longer than the five minutes that `fetch` would wait. */
export const SILENCE_MINUTES = 60;

const timeouts = { headersTimeout: SILENCE_MINUTES * 60_000, bodyTimeout: SILENCE_MINUTES * 60_000 };

export const fetchModel: typeof fetch = (input, init) => {
  // The global dispatcher is the one that knows of a proxy.
  const dispatcher = getGlobalDispatcher().compose(
    (dispatch) => (options, handler) => dispatch({ ...options, ...timeouts }, handler),
  );
  // Following a redirect would hand the key and the conversation to an address that the tester did not choose.
  return fetch(input, Object.assign({ ...init, redirect: 'manual' } as const, { dispatcher }));
};
