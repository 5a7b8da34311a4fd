import { sha256 } from '@noble/hashes/sha2.js';
import {
  type Annotation,
  type Exchange,
  type ExchangeSummary,
  type Header,
  headerValue,
  mediaType,
  type Message,
  type StreamMessage,
} from './exchange.ts';
import type { Lens } from './lens.ts';

export interface MaskedMessage {
  headers: readonly Header[];
  mediaType: string;
  size: number;
  incomplete?: string;
  /** `undefined` for a binary body. Masked on demand, since most bodies are never read. */
  text(): string | undefined;
  sha256(): string;
}

/** An exchange as tools see it. No real credential can be reached from it. */
export interface MaskedExchange extends Omit<Exchange, 'request' | 'response'> {
  request: MaskedMessage & { method: string; url: string };
  response?: MaskedMessage & { status: number; statusText: string };
}

export type MaskedStreamMessage = MaskedMessage & Omit<StreamMessage, 'body'>;

/** A secret read through the target a few bytes at a time would never be recognised, so slices are not shown. */
function isSlice({ headers }: Message): boolean {
  const range = headerValue(headers, 'content-range');
  if (range === undefined) return mediaType(headers) === 'multipart/byteranges';
  if (!/^bytes\W+\d/i.test(range)) return false;
  const [, last, total] = /^bytes 0-(\d+)\/(\d+)$/i.exec(range) ?? [];
  return Number(last) + 1 !== Number(total);
}

export function withoutSlices(lens: Lens): Lens {
  return {
    get revision(): number {
      return lens.revision;
    },
    url: (url) => lens.url(url),
    headers: (headers) => lens.headers(headers),
    body: (message, text) => (isSlice(message) ? '' : lens.body(message, text)),
    text: (text) => lens.text(text),
  };
}

function maskMessage(message: Message, lens: Lens): MaskedMessage {
  let masked: { text: string | undefined } | undefined;
  return {
    headers: lens.headers(message.headers),
    mediaType: lens.text(mediaType(message.headers)),
    size: message.body.bytes.length,
    incomplete: isSlice(message)
      ? 'a byte range is withheld, because secrets cannot be masked in a slice; ask for the whole body'
      : message.body.incomplete,
    text: () => (masked ??= { text: lens.body(message) }).text,
    sha256: () => sha256(message.body.bytes).toHex(),
  };
}

/** Free text is masked here and not only in the result, because a cut through a secret would leave half of it. */
function maskAnnotation({ comment, status, tags }: Annotation, lens: Lens): Annotation {
  return {
    comment: comment && lens.text(comment),
    status: status && lens.text(status),
    tags: tags?.map((tag) => lens.text(tag)),
  };
}

export function maskSummary(summary: ExchangeSummary, lens: Lens): ExchangeSummary {
  const { method, url, annotation } = summary;
  return {
    ...summary,
    method: lens.text(method),
    url: lens.url(url),
    mediaType: lens.text(summary.mediaType),
    annotation: annotation && maskAnnotation(annotation, lens),
  };
}

export function maskStreamMessage({ body, kind, ...rest }: StreamMessage, lens: Lens): MaskedStreamMessage {
  return { ...rest, ...maskMessage({ headers: [], body }, lens), kind: lens.text(kind) };
}

export function maskExchange({ request, response, ...rest }: Exchange, lens: Lens): MaskedExchange {
  return {
    ...rest,
    error: rest.error && lens.text(rest.error),
    remarks: rest.remarks?.map((remark) => lens.text(remark)),
    annotation: rest.annotation && maskAnnotation(rest.annotation, lens),
    request: { ...maskMessage(request, lens), method: lens.text(request.method), url: lens.url(request.url) },
    response: response && {
      ...maskMessage(response, lens),
      status: response.status,
      statusText: lens.text(response.statusText),
    },
  };
}
