import { boundedBody, textBody } from '../body-text.ts';
import { type Body, EMPTY_BODY, type Header, headerValue, mediaType, type Message } from '../exchange.ts';
import type { Encode } from '../slab.ts';
import { encodeText, withUtf8Charset } from './charset.ts';
import type { HarContent } from './har-schema.ts';

const TYPE_ADDED = 'The file had no Content-Type header for a body, so its mimeType was added as one.';
const CHARSET_CHANGED = 'A body held text that its charset cannot express, so it and its Content-Type are now UTF-8.';
const FORM_REBUILT = 'The file listed only the fields of the form, so the body was rebuilt from them.';
/** Some tools give the compressed size, which for a tiny body is the larger one. A byte-order mark may be gone too. */
const SIZE_SLACK = 64;

/** What goes with one entry while it is read. */
export interface EntryReader {
  doubts: string[];
  encode: Encode;
}

interface Evidence {
  bodySize: number | undefined;
  /** False where HTTP allows no body, whatever length is announced. */
  expected: boolean;
}

export function base64Body(text: string): Body {
  try {
    return boundedBody(Uint8Array.fromBase64(text));
  } catch {
    return { ...EMPTY_BODY, incomplete: 'the file has it as Base64 that is not valid' };
  }
}

function withType(headers: Header[], { mimeType }: HarContent, doubts: string[]): Header[] {
  if (!mimeType?.includes('/') || headerValue(headers, 'content-type') !== undefined) return headers;
  doubts.push(TYPE_ADDED);
  return [...headers, ['Content-Type', mimeType]];
}

/** HAR holds text that is already decoded, and the store holds bytes that their `Content-Type` decodes. */
function fromText(headers: Header[], text: string, { doubts, encode }: EntryReader): Message {
  const bytes = encodeText(text, headers, encode);
  if (bytes) return { headers, body: boundedBody(bytes) };
  doubts.push(CHARSET_CHANGED);
  return { headers: withUtf8Charset(headers), body: textBody(text) };
}

function fromFields(headers: Header[], { params = [] }: HarContent, doubts: string[]): Message {
  if (mediaType(headers) !== 'application/x-www-form-urlencoded') {
    return { headers, body: { ...EMPTY_BODY, incomplete: 'the file lists its fields, but not its bytes' } };
  }
  doubts.push(FORM_REBUILT);
  const fields = new URLSearchParams(params.map(({ name, value }) => [name, String(value ?? '')]));
  return { headers, body: textBody(fields.toString()) };
}

function readContent(given: Header[], content: HarContent, reader: EntryReader): Message {
  const { text, params } = content;
  if (!text && !params?.length) return { headers: given, body: EMPTY_BODY };
  const headers = withType(given, content, reader.doubts);
  if (!text) return fromFields(headers, content, reader.doubts);
  const isBase64 = (content.encoding ?? content._encoding)?.toLowerCase() === 'base64';
  return isBase64 ? { headers, body: base64Body(text) } : fromText(headers, text, reader);
}

function shortfall({ headers, body }: Message, content: HarContent, bodySize = 0): string | undefined {
  const { length } = body.bytes;
  const { size, text } = content;
  const isEncoded = headerValue(headers, 'content-encoding') !== undefined;
  const declared = isEncoded ? 0 : Number(headerValue(headers, 'content-length') ?? 0);
  if (length > 0) {
    const whole = size ?? declared;
    const isShort = whole > Math.max(length, text?.length ?? 0) + SIZE_SLACK;
    return isShort ? `the file holds ${length} of its ${whole} bytes` : undefined;
  }
  if (size === 0 && text === '' && !declared) return undefined;
  const whole = [size ?? 0, declared, size === 0 ? 0 : bodySize].find((count) => count > 0);
  if (whole) return `the file does not hold its ${whole} bytes`;
  const isUnknown = (size ?? 0) < 0 || (size === undefined && content.mimeType && text == null);
  return isUnknown ? 'the file does not hold it' : undefined;
}

export function readMessage(
  headers: Header[],
  given: HarContent | null | undefined,
  { bodySize, expected }: Evidence,
  reader: EntryReader,
): Message {
  const content = given ?? {};
  const message = readContent(headers, content, reader);
  const { bytes, incomplete: known = content._incomplete } = message.body;
  const incomplete = known ?? (expected ? shortfall(message, content, bodySize) : undefined);
  return incomplete ? { headers: message.headers, body: { bytes, incomplete } } : message;
}
