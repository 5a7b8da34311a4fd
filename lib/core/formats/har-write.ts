import { Cookie } from 'tough-cookie';
import { type Exchange, type Header, headerValue, headerValues, type StreamMessage } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { writeBody } from './har-content.ts';

interface Pair {
  name: string;
  value: string;
}

export interface HarSource {
  exchanges: AsyncIterable<Exchange>;
  /** An exchange's stream messages, a page at a time. */
  messagesOf(id: number): AsyncIterable<readonly StreamMessage[]>;
  /** Without one, the export holds the real values. */
  lens: Lens | undefined;
  version: string;
}

const VERSIONS = new Map([
  ['h2', 'HTTP/2.0'],
  ['h3', 'HTTP/3'],
]);
const NOT_IN_URI = /[^\w.~!$&'()*+,;=:@/?%-]+|%(?![\da-f]{2})/gi;
const MASKED = 'Secrets are masked: each is replaced by a handle such as {{secret:12}}.';

/** HAR wants an RFC 3986 URI, where browsers also send `|`, `[` and `{`. */
export function toUri(url: string): string {
  const [, origin = '', rest = '', fragment] = /^(\w+:\/\/\[[\da-f:.]+\])?([^#]*)(?:#(.*))?$/is.exec(url) ?? [];
  const escape = (text: string): string => text.toWellFormed().replace(NOT_IN_URI, (run) => encodeURIComponent(run));
  return origin + escape(rest) + (fragment === undefined ? '' : `#${escape(fragment)}`);
}

function pairs(list: Iterable<Header>): Pair[] {
  return Array.from(list, ([name, value]) => ({ name, value }));
}

function sentCookies(headers: readonly Header[]): Pair[] {
  return headerValues(headers, 'cookie')
    .flatMap((line) => line.split(';'))
    .flatMap((pair) => Cookie.parse(pair, { loose: true }) ?? [])
    .map(({ key, value }) => ({ name: key, value }));
}

function setCookies(headers: readonly Header[]): object[] {
  return headerValues(headers, 'set-cookie')
    .flatMap((line) => Cookie.parse(line, { loose: true }) ?? [])
    .map(({ key, value, path, domain, expires, httpOnly, secure }) => ({
      name: key,
      value,
      path: path ?? undefined,
      domain: domain ?? undefined,
      expires: expires instanceof Date ? expires : undefined,
      httpOnly,
      secure,
    }));
}

/** Cookies, the query list and `redirectURL` are derived from what is already masked, so they cannot differ from it. */
function toEntry(exchange: Exchange, lens: Lens | undefined): object {
  const { request, response, annotation, error, identity } = exchange;
  const text = (real: string): string => lens?.text(real) ?? real;
  const url = lens?.url(request.url) ?? request.url;
  const uri = toUri(url);
  const sent = lens?.headers(request.headers) ?? request.headers;
  const received = response ? (lens?.headers(response.headers) ?? response.headers) : [];
  const protocol = text(response?.protocol ?? '');
  const httpVersion = VERSIONS.get(protocol) ?? protocol.toUpperCase();
  const { size: sentSize, ...posted } = writeBody(request, lens);
  const content = response ? writeBody(response, lens) : { size: 0 };
  return {
    startedDateTime: new Date(exchange.startedAt).toISOString(),
    time: exchange.durationMs,
    request: {
      method: text(request.method),
      url: uri,
      _url: uri === url ? undefined : url,
      httpVersion,
      cookies: sentCookies(sent),
      headers: pairs(sent),
      queryString: pairs(new URLSearchParams(/^[^?#]*(\?[^#]*)/.exec(url)?.[1])),
      postData: sentSize === 0 ? undefined : { mimeType: headerValue(sent, 'content-type') ?? '', ...posted },
      headersSize: -1,
      bodySize: sentSize,
    },
    response: {
      status: response?.status ?? 0,
      statusText: text(response?.statusText ?? ''),
      httpVersion,
      cookies: setCookies(received),
      headers: pairs(received),
      content: { mimeType: headerValue(received, 'content-type') ?? '', ...content },
      redirectURL: headerValue(received, 'location') ?? '',
      headersSize: -1,
      bodySize: -1,
      _error: error && text(error),
    },
    cache: {},
    timings: { send: 0, wait: exchange.durationMs, receive: 0 },
    comment: annotation?.comment && text(annotation.comment),
    _tags: annotation?.tags?.map(text),
    _status: annotation?.status && text(annotation.status),
    _id: exchange.id,
    _source: exchange.source,
    _resourceType: exchange.resourceType,
    _identity: identity && text(identity),
    _remarks: exchange.remarks?.map(text),
  };
}

/** As Chrome writes them. */
function toStreamEntry({ at, direction, kind, body }: StreamMessage, isSocket: boolean, lens?: Lens): object {
  const { text = '', encoding, _incomplete } = writeBody({ headers: [], body }, lens);
  const time = at / 1000;
  if (!isSocket) return { time, eventName: lens?.text(kind) ?? kind, eventId: '', data: text, encoding, _incomplete };
  const isBinary = kind === 'binary' || encoding !== undefined;
  const data = isBinary && !encoding ? new TextEncoder().encode(text).toBase64() : text;
  return { type: direction === 'sent' ? 'send' : 'receive', time, opcode: isBinary ? 2 : 1, data, _incomplete };
}

export async function* writeHar(source: HarSource): AsyncGenerator<string> {
  const { lens, version } = source;
  const log = { version: '1.2', creator: { name: 'Sidescope', version }, comment: lens && MASKED };
  yield `{"log":${JSON.stringify(log).slice(0, -1)},"entries":[`;
  let separator = '\n';
  for await (const exchange of source.exchanges) {
    // The entry is left open, since a stream can have more messages than fit in memory.
    yield separator + JSON.stringify(toEntry(exchange, lens)).slice(0, -1);
    const isSocket = exchange.resourceType === 'websocket' || exchange.request.url.startsWith('ws');
    let before = `,"${isSocket ? '_webSocketMessages' : '_eventSourceMessages'}":[`;
    for await (const page of source.messagesOf(exchange.id)) {
      for (const message of page) {
        yield before + JSON.stringify(toStreamEntry(message, isSocket, lens));
        before = ',';
      }
    }
    yield before === ',' ? ']}' : '}';
    separator = ',\n';
  }
  yield '\n]}}\n';
}
