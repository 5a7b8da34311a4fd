import { textBody } from '../body-text.ts';
import type { Annotation, Header, HttpResponse, NewExchange, StreamMessage } from '../exchange.ts';
import { encodeUtf8 } from '../slab.ts';
import { base64Body, type EntryReader, readMessage } from './har-body.ts';
import { harEntry, type HarEntry, type HarPairs } from './har-schema.ts';
import { toUri } from './har-write.ts';
import { cannotHaveBody, LATEST_TIME, protocolName, type Reading, skippedFor, webUrl } from './reading.ts';

const NO_TIME = 'The file gave no ISO 8601 start time, so the time of the import stands in.';
const CACHED = "It came from the browser's cache. Nothing was sent.";
const BINARY_FRAME = 2;

/** Firefox joins the values of a repeated header with line feeds. */
function readHeaders(pairs: HarPairs | null | undefined): Header[] {
  const headers: Header[] = [];
  for (const { name, value } of pairs ?? []) {
    const text = String(value ?? '');
    if (text.includes('\n')) for (const line of text.split(/\r?\n/)) headers.push([name, line]);
    else headers.push([name, text]);
  }
  return headers;
}

function readTime(text = ''): number | undefined {
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text) : Number.NaN;
  return time >= 0 && time <= LATEST_TIME ? time : undefined;
}

function readResponse({ request, response }: HarEntry, reader: EntryReader): HttpResponse | undefined {
  if (!response?.status || response.status < 0) return undefined;
  const { status, statusText = '', httpVersion = '', content, bodySize } = response;
  const expected = !cannotHaveBody(request.method, status);
  const { headers, body } = readMessage(readHeaders(response.headers), content, { bodySize, expected }, reader);
  return { status, statusText, protocol: protocolName(httpVersion), headers, body };
}

function readStream(entry: HarEntry, startedAt: number): StreamMessage[] {
  type Written = { time?: number; data?: string | null; _incomplete?: string };
  const read = ({ time, data, _incomplete }: Written, isBase64: boolean): Pick<StreamMessage, 'at' | 'body'> => ({
    at: time !== undefined && time >= 0 && time * 1000 <= LATEST_TIME ? Math.round(time * 1000) : startedAt,
    body: { ...(isBase64 ? base64Body : textBody)(data ?? ''), ...(_incomplete && { incomplete: _incomplete }) },
  });
  // Chrome lists a socket's errors among its frames.
  const frames = (entry._webSocketMessages ?? []).filter(({ type }) => type !== 'error');
  return [
    ...frames.map((frame): StreamMessage => {
      const isBinary = frame.opcode === BINARY_FRAME;
      const direction = frame.type === 'send' ? 'sent' : 'received';
      return { ...read(frame, isBinary), direction, kind: isBinary ? 'binary' : 'text' };
    }),
    ...(entry._eventSourceMessages ?? []).map((event): StreamMessage => {
      return { ...read(event, event.encoding === 'base64'), direction: 'received', kind: event.eventName || 'message' };
    }),
  ];
}

function readAnnotation({ comment, _tags: tags, _status: status }: HarEntry): Annotation | undefined {
  if (!comment && !tags && !status) return undefined;
  return { ...(comment && { comment }), ...(tags && { tags }), ...(status && { status }) };
}

function toReading(entry: HarEntry, reader: EntryReader): Reading {
  const { doubts } = reader;
  const { method, url, _url: exactUrl, headers, postData, bodySize } = entry.request;
  const request = {
    method,
    url: webUrl(exactUrl !== undefined && toUri(exactUrl) === url ? exactUrl : url),
    ...readMessage(readHeaders(headers), postData, { bodySize, expected: true }, reader),
  };
  const response = readResponse(entry, reader);
  const time = readTime(entry.startedDateTime);
  if (time === undefined) doubts.push(NO_TIME);
  const exchange: NewExchange = {
    startedAt: time ?? Date.now(),
    durationMs: Math.max(0, Math.round(entry.time ?? 0)),
    source: 'import',
    resourceType: entry._resourceType?.toLowerCase() ?? (entry._webSocketMessages ? 'websocket' : 'other'),
    request,
  };
  if (response) exchange.response = response;
  const error = entry.response?._error || entry.response?._failureText;
  if (error || !response) exchange.error = error || 'The file holds no response.';
  const remarks = [...(entry._remarks ?? []), ...(entry._fromCache ? [CACHED] : []), ...doubts];
  if (remarks.length > 0) exchange.remarks = remarks;
  return { exchange, annotation: readAnnotation(entry), messages: readStream(entry, exchange.startedAt), doubts };
}

export function readHarEntry(value: unknown, reader: EntryReader = { doubts: [], encode: encodeUtf8 }): Reading {
  const { data, error } = harEntry.safeParse(value);
  if (!data) {
    const path = error.issues[0]?.path.filter((step) => typeof step === 'string').join('.');
    return { skipped: path ? `its "${path}" is missing or not valid` : 'it is not an object' };
  }
  try {
    return toReading(data, reader);
  } catch (cause) {
    return skippedFor(cause);
  }
}
