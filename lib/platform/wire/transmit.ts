import { type Header, headerValue, type HttpRequest, type HttpResponse } from '../../core/exchange.ts';
import { within } from '../../core/waiting.ts';
import { fetchInPage } from './fetch-page.ts';
import { fetchTarget } from './fetch-target.ts';
import { leaseHeaderRule } from './header-rules.ts';
import { keepListening, observe } from './observer.ts';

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

/** Origins whose certificate the worker was refused. */
const untrusted = new Set<string>();
let count = 0;

const isUntrusted = ({ error }: Transmitted): boolean => error?.startsWith('net::ERR_CERT') ?? false;

/** A page's script sends `é` in a header as one byte, and so does `fetch`. A rule would send it as UTF-8. */
function isLatin1([name, value]: Header): boolean {
  if (!/[\u0080-\u00FF]/.test(value) || /[^ -\u00FF\t]/.test(value) || /^(?:accept|user-agent)/i.test(name))
    return false;
  return new Request('https://localhost/', { headers: { [name]: value } }).headers.has(name);
}

async function attempt(
  request: HttpRequest,
  marker: string,
  fetcher: typeof fetchTarget,
  signal: AbortSignal,
): Promise<Transmitted> {
  const fragment = `${marker}-${++count}`;
  using seen = observe(fragment);
  const fetched = await fetcher({ ...request, url: request.url + fragment }, signal);
  if ('response' in fetched) {
    const head = await within(REPORT_WAIT_MS, seen.head.promise);
    return { response: { ...fetched.response, ...head }, sentHeaders: seen.sentHeaders };
  }
  const cause = fetched.aborted ? undefined : await within(REPORT_WAIT_MS, seen.failure.promise);
  return { error: cause ?? fetched.error, sentHeaders: seen.sentHeaders };
}

async function transmit(request: HttpRequest, marker: string, signal: AbortSignal): Promise<Transmitted> {
  const { origin } = new URL(request.url);
  if (!untrusted.has(origin)) {
    const direct = await attempt(request, marker, fetchTarget, signal);
    // A refused certificate means that nothing was sent, so trying again repeats nothing.
    if (!isUntrusted(direct)) return direct;
    untrusted.add(origin);
  }
  const result = await attempt(request, marker, fetchInPage, signal);
  return isUntrusted(result)
    ? { error: `${result.error}. Open the site in a tab and accept its certificate first` }
    : result;
}

/**
 * The only way in which Sidescope contacts a target. Only egress may call it.
 *
 * When a server drops a connection that was used before, the browser sends the request again and tells nobody.
 * So a connection is closed after one request, unless that request `mayRepeat`.
 */
export function prepareTransmission(request: HttpRequest, mayRepeat: boolean): Transmission {
  const closes = !mayRepeat && headerValue(request.headers, 'connection') === undefined;
  const held = new DisposableStack();
  held.use(keepListening());
  const { latin1 = [], others = [] } = Object.groupBy(request.headers, (header) =>
    isLatin1(header) ? 'latin1' : 'others',
  );
  const rule = held.use(leaseHeaderRule(closes ? [...others, ['Connection', 'close']] : others));
  return {
    ready: rule.installed,
    send: (signal) => transmit({ ...request, headers: latin1 }, rule.marker, signal),
    [Symbol.dispose]: () => held.dispose(),
  };
}
