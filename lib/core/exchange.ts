import { memoized } from './memoized.ts';

export const MAX_BODY_BYTES = 32 * 1024 * 1024;

export type Bytes = Uint8Array<ArrayBuffer>;

/** Headers are a list, because names repeat and order is evidence. */
export type Header = readonly [name: string, value: string];

export interface Body {
  /** After any `Content-Encoding` has been undone, and before any charset has been applied. */
  bytes: Bytes;
  /** Why `bytes` is not the whole body. */
  incomplete?: string;
}

export interface Message {
  headers: readonly Header[];
  body: Body;
}

export interface HttpRequest extends Message {
  method: string;
  url: string;
}

export interface HttpResponse extends Message {
  status: number;
  statusText: string;
  /** As the browser names it: `http/1.1`, `h2`, `h3`; empty when unknown. */
  protocol: string;
}

/** `agent` is any tool call that came over MCP; `tester` is one made by hand. */
export type Source = 'browser' | 'agent' | 'tester' | 'import';

export interface NewExchange {
  startedAt: number;
  durationMs: number;
  source: Source;
  /** What the browser wanted it for, in lower case: `document`, `fetch`, `script`, `websocket`. */
  resourceType: string;
  request: HttpRequest;
  response?: HttpResponse;
  /** A transport failure, as opposed to an HTTP status. */
  error?: string;
  /** What a reader should know about the record itself, such as that it came from the cache. */
  remarks?: readonly string[];
  /** The exchange that this one replays, or whose redirect it follows. */
  parentId?: number;
  identity?: string;
}

export interface Annotation {
  comment?: string;
  tags?: readonly string[];
  status?: string;
}

export interface Exchange extends NewExchange {
  id: number;
  annotation?: Annotation;
}

/** One row of a traffic list. */
export interface ExchangeSummary {
  id: number;
  startedAt: number;
  durationMs: number;
  source: Source;
  resourceType: string;
  method: string;
  url: string;
  /** 0 when there was no response. */
  status: number;
  /** The response's media type, without parameters. */
  mediaType: string;
  /** Bytes in the response body. */
  size: number;
  identity?: string;
  annotation?: Annotation;
}

/** A WebSocket frame or a server-sent event. */
export interface StreamMessage {
  at: number;
  direction: 'sent' | 'received';
  /** `text` or `binary` for a WebSocket; the event's name for an event stream. */
  kind: string;
  body: Body;
}

export const EMPTY_BODY: Body = { bytes: new Uint8Array() };

export function headerValues(headers: readonly Header[], name: string): string[] {
  const wanted = name.toLowerCase();
  return headers.filter(([key]) => key.toLowerCase() === wanted).map(([, value]) => value);
}

export function headerValue(headers: readonly Header[], name: string): string | undefined {
  const wanted = name.toLowerCase();
  return headers.find(([key]) => key.length === wanted.length && key.toLowerCase() === wanted)?.[1];
}

export function headerLine([name, value]: Header): string {
  return `${name}: ${value}`;
}

export function headerText(headers: readonly Header[]): string {
  return headers.map(headerLine).join('\n');
}

export function withoutFragment(url: string): string {
  return url.split('#', 1)[0] ?? '';
}

const withoutParameters = memoized((type) => (type.split(';', 1)[0] ?? '').trim().toLowerCase());

export function mediaType(headers: readonly Header[]): string {
  return withoutParameters(headerValue(headers, 'content-type') ?? '');
}

export function joinBytes(chunks: readonly Bytes[]): Bytes {
  const joined = new Uint8Array(chunks.reduce((size, { length }) => size + length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}
