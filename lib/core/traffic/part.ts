import { bodyText } from '../body-text.ts';
import { type Bytes, type Header, headerText, headerValue, type Message, type NewExchange } from '../exchange.ts';

/** An exchange has up to four parts, always listed in this order. */
export const PART_KINDS = ['req.header', 'req.body', 'res.header', 'res.body'] as const;
export type PartKind = (typeof PART_KINDS)[number];

/** The part id of an empty body or header list, which is not stored and matches nothing. */
export const NO_PART = 0;

/** A header list or a body, never empty. Exchanges with equal parts share them. */
export interface Part {
  kind: PartKind;
  /** A body's `Content-Type`, which decides how it is decoded and masked. */
  contentType: string;
  /** Headers are stored as JSON. */
  bytes: Bytes;
  /** Only on parts that are large enough to be shared across packs. */
  digest?: string;
  /** What a new part was made from, which saves decoding it again. */
  content?: Content;
}

/** What a part is made from, and is searched as: a message with only its headers, or only its body, of interest. */
export interface Content {
  kind: PartKind;
  message: Message;
}

const decoder = new TextDecoder();

export function isHeaders(kind: PartKind): boolean {
  return kind === 'req.header' || kind === 'res.header';
}

export function contentOf({ request, response }: NewExchange, kind: PartKind): Content | undefined {
  const message = kind === 'req.header' || kind === 'req.body' ? request : response;
  if (!message || (isHeaders(kind) ? message.headers : message.body.bytes).length === 0) return undefined;
  return { kind, message };
}

export function contentTypeOf({ kind, message }: Content): string {
  return isHeaders(kind) ? '' : (headerValue(message.headers, 'content-type') ?? '');
}

export function decodeHeaders(part: Part): Header[] {
  return JSON.parse(decoder.decode(part.bytes));
}

export function decodePart(part: Part): Content {
  const { kind, contentType, bytes } = part;
  const headers: Header[] = isHeaders(kind) ? decodeHeaders(part) : [['content-type', contentType]];
  return { kind, message: { headers, body: { bytes } } };
}

/** What a query is matched against, before any masking. A binary body has no text. */
export function contentText({ kind, message }: Content): string | undefined {
  return isHeaders(kind) ? headerText(message.headers) : bodyText(message);
}
