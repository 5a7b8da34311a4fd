import { errorMessage } from '../../core/errors.ts';
import { type Body, EMPTY_BODY, type HttpRequest, type HttpResponse } from '../../core/exchange.ts';
import { readBounded } from '../../core/read-bounded.ts';

const RESPONSE_LIMIT_S = 120;
/** For a body of unknown length, which may be a stream that never ends. */
const OPEN_ENDED_LIMIT_S = 10;

/** The wait for the head, and then for the body. */
export const LONGEST_FETCH_MS = 2 * RESPONSE_LIMIT_S * 1000;

/** As much as `fetch` tells. Only an abort's reason is worth reading; any other is "Failed to fetch". */
export type Fetched = { response: HttpResponse } | { error: string; aborted: boolean };

function abortAfter(seconds: number, controller: AbortController, reason: string): Disposable {
  const timer = setTimeout(() => controller.abort(new Error(`${reason} ${seconds} s`)), seconds * 1000);
  return { [Symbol.dispose]: () => clearTimeout(timer) };
}

async function readBody(response: Response, deadline: AbortController): Promise<Body> {
  const seconds = response.headers.has('content-length') ? RESPONSE_LIMIT_S : OPEN_ENDED_LIMIT_S;
  using _ = abortAfter(seconds, deadline, 'the response was still streaming after');
  return response.body ? await readBounded(response.body) : EMPTY_BODY;
}

export async function fetchTarget(
  { url, method, headers: own, body }: HttpRequest,
  cancel: AbortSignal,
): Promise<Fetched> {
  const deadline = new AbortController();
  const signal = AbortSignal.any([cancel, deadline.signal]);
  let response: Response;
  try {
    using _ = abortAfter(RESPONSE_LIMIT_S, deadline, 'no response within');
    response = await fetch(url, {
      method,
      headers: Object.fromEntries(own),
      body: body.bytes.length > 0 ? body.bytes : undefined,
      // Each of these is a guard: no other user's cached answer, no use of the tester's cookie jar, and no hop
      // that egress has not checked. The header rule hides `Location`, so a redirect arrives as a plain response.
      cache: 'no-store',
      credentials: 'omit',
      redirect: 'error',
      signal,
    });
  } catch (error) {
    return { error: errorMessage(signal.aborted ? signal.reason : error), aborted: signal.aborted };
  }
  const { status, statusText, headers } = response;
  return {
    response: { status, statusText, protocol: '', headers: [...headers], body: await readBody(response, deadline) },
  };
}
