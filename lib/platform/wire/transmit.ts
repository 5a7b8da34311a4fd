import { errorMessage } from '../../core/errors.ts';
import { type Body, EMPTY_BODY, type Header, type HttpRequest, type HttpResponse } from '../../core/exchange.ts';
import { readBounded } from '../../core/read-bounded.ts';
import { within } from '../../core/waiting.ts';
import { leaseHeaderRule } from './header-rules.ts';
import { type Observation, observe } from './observer.ts';

const RESPONSE_LIMIT_S = 120;
/** For a body of unknown length, which may be a stream that never ends. */
const OPEN_ENDED_LIMIT_S = 10;
/** The browser's own report of a request can come after `fetch` has settled. */
const REPORT_WAIT_MS = 2000;

export const USER_AGENT = navigator.userAgent;

export interface Transmitted {
  /** Missing when the request failed before any header was written. */
  sentHeaders?: Header[];
  response?: HttpResponse;
  error?: string;
}

export interface Transmission extends Disposable {
  /** Once this resolves, `send` starts with no further waiting. */
  ready: Promise<void>;
  /** Never rejects. */
  send(signal: AbortSignal): Promise<Transmitted>;
}

let count = 0;

function abortAfter(seconds: number, controller: AbortController, reason: string): Disposable {
  const timer = setTimeout(() => controller.abort(new Error(`${reason} ${seconds} s`)), seconds * 1000);
  return { [Symbol.dispose]: () => clearTimeout(timer) };
}

async function readBody(response: Response, deadline: AbortController): Promise<Body> {
  const seconds = response.headers.has('content-length') ? RESPONSE_LIMIT_S : OPEN_ENDED_LIMIT_S;
  using _ = abortAfter(seconds, deadline, 'the response was still streaming after');
  return response.body ? await readBounded(response.body) : EMPTY_BODY;
}

async function explainFailure(error: unknown, seen: Observation, signal: AbortSignal): Promise<string> {
  if (signal.aborted) return errorMessage(signal.reason);
  const cause = (await within(REPORT_WAIT_MS, seen.failure.promise)) ?? errorMessage(error);
  return cause.includes('ERR_CERT') ? `${cause}. Open the site in a tab and accept its certificate first` : cause;
}

async function exchange(
  request: HttpRequest,
  fragment: string,
  seen: Observation,
  cancel: AbortSignal,
): Promise<Transmitted> {
  const deadline = new AbortController();
  const signal = AbortSignal.any([cancel, deadline.signal]);
  let response: Response;
  try {
    using _ = abortAfter(RESPONSE_LIMIT_S, deadline, 'no response within');
    response = await fetch(request.url + fragment, {
      method: request.method,
      body: request.body.bytes.length > 0 ? request.body.bytes : undefined,
      // Each of these is a guard: no other user's cached answer, no use of the tester's cookie jar, and no hop
      // that egress has not checked. The header rule hides `Location`, so a redirect arrives as a plain response.
      cache: 'no-store',
      credentials: 'omit',
      redirect: 'error',
      signal,
    });
  } catch (error) {
    return { error: await explainFailure(error, seen, signal), sentHeaders: seen.sentHeaders };
  }
  const body = await readBody(response, deadline);
  const { status, statusText, headers } = response;
  const head = (await within(REPORT_WAIT_MS, seen.head.promise)) ?? {
    status,
    statusText,
    protocol: '',
    headers: [...headers],
  };
  return { response: { ...head, body }, sentHeaders: seen.sentHeaders };
}

/** The only way in which Sidescope contacts a target. Only egress may call it. */
export function prepareTransmission(request: HttpRequest): Transmission {
  const rule = leaseHeaderRule(request.headers);
  const fragment = `${rule.marker}-${++count}`;
  const seen = observe(fragment);
  return {
    ready: rule.installed,
    send: (signal) => exchange(request, fragment, seen, signal),
    [Symbol.dispose]: () => {
      rule[Symbol.dispose]();
      seen[Symbol.dispose]();
    },
  };
}
