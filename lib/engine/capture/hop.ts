import type { Protocol } from 'devtools-protocol';
import { type Body, type Header, headerValue, type NewExchange } from '../../core/exchange.ts';

type Request = Pick<Protocol.Network.Request, 'method' | 'url' | 'headers' | 'hasPostData' | 'postDataEntries'>;
type Response = Protocol.Network.Response;

/** All that the Network domain has said of one request and its response. A redirect starts a new one. */
export interface Hop {
  sent: { request: Request; type?: Protocol.Network.ResourceType; timestamp: number; wallTime: number };
  response?: Pick<
    Response,
    'status' | 'statusText' | 'headers' | 'protocol' | 'fromDiskCache' | 'fromServiceWorker' | 'fromPrefetchCache'
  >;
  /** Whether it reached the network, and so gets `ExtraInfo` events. Unknown until it has a response. */
  wired?: boolean;
  fromMemoryCache?: boolean;
  redirected?: boolean;
  endedAt?: number;
  error?: string;
}

/** The headers as they were on the wire. Only these hold `Cookie` and `Set-Cookie`. */
export interface Extras {
  request?: { headers: Protocol.Network.Headers };
  response?: { headers: Protocol.Network.Headers; statusCode: number };
}

/** The protocol joins the values of a repeated header with line feeds. */
function headerList(headers: Protocol.Network.Headers): Header[] {
  return Object.entries(headers).flatMap(([name, values]) => values.split('\n').map((value): Header => [name, value]));
}

function responseHeaders(shown: Protocol.Network.Headers, extra: Extras['response']): Header[] {
  if (!extra) return headerList(shown);
  const wire = headerList(extra.headers);
  // A 304 rarely repeats the type, which is needed to read the cached body that is kept with it.
  const type = headerList(shown).filter(([name]) => name.toLowerCase() === 'content-type');
  return extra.statusCode === 304 && headerValue(wire, 'content-type') === undefined ? [...wire, ...type] : wire;
}

export function requestHeaders(hop: Hop, extras: Extras): Header[] {
  return headerList(extras.request?.headers ?? hop.sent.request.headers);
}

/** The browser reports a navigation that became a download as one that failed. */
export function isDownload({ sent, response, error }: Hop): boolean {
  const disposition = headerValue(headerList(response?.headers ?? {}), 'content-disposition') ?? '';
  return sent.type === 'Document' && error === 'net::ERR_ABORTED' && /^\s*attachment/i.test(disposition);
}

function remarksOn(hop: Hop, extras: Extras): string[] {
  const { response, fromMemoryCache } = hop;
  if (isDownload(hop)) return ['The browser took it as a download.'];
  if (response?.fromServiceWorker)
    return ["The page's service worker gave this response, so the headers are the page's own."];
  if (fromMemoryCache || response?.fromDiskCache || response?.fromPrefetchCache) {
    return ["It came from the browser's cache. Nothing was sent, so there are no cookies."];
  }
  if (extras.response?.statusCode === 304 && response?.status !== 304)
    return ["The body is the browser's cached copy."];
  return extras.request ? [] : ['The browser did not report the headers on the wire, so cookies may be missing.'];
}

export function toExchange(hop: Hop, extras: Extras, bodies: { request: Body; response: Body }): NewExchange {
  const { sent, response, endedAt = sent.timestamp } = hop;
  const error = isDownload(hop) ? undefined : hop.error;
  const status = extras.response?.statusCode ?? response?.status;
  const remarks = remarksOn(hop, extras);
  return {
    startedAt: Math.round(sent.wallTime * 1000),
    durationMs: endedAt > sent.timestamp ? Math.round((endedAt - sent.timestamp) * 1000) : 0,
    source: 'browser',
    resourceType: sent.type?.toLowerCase() ?? 'other',
    request: {
      method: sent.request.method,
      url: sent.request.url,
      headers: requestHeaders(hop, extras),
      body: bodies.request,
    },
    // A response that the page was not allowed to see, as after a CORS failure, is known only from the wire.
    response:
      status === undefined
        ? undefined
        : {
            status,
            statusText: status === response?.status ? response.statusText : '',
            protocol: response?.protocol ?? '',
            headers: responseHeaders(response?.headers ?? {}, extras.response),
            body: bodies.response,
          },
    error: error ?? (status === undefined ? 'No response had arrived when this was recorded.' : undefined),
    ...(remarks.length > 0 && { remarks }),
  };
}
