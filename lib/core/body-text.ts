import { type Body, type Bytes, headerValue, MAX_BODY_BYTES, mediaType, type Message } from './exchange.ts';
import { memoized } from './memoized.ts';

const BINARY_TYPE = /^(?:image\/(?!svg)|audio\/|video\/|font\/|application\/(?:pdf|zip|gzip|wasm|.*protobuf|font-))/;
const SNIFFED_BYTES = 1024;

const encoder = new TextEncoder();
const utf8 = new TextDecoder();

/** An import reads each body as text once more, for its secrets. */
let sources = new WeakMap<Bytes, string>();

/** Notes the text whose UTF-8 these bytes are. */
export function rememberSource(bytes: Bytes, text: string): void {
  if (text.isWellFormed() && !text.startsWith('\uFEFF')) sources.set(bytes, text);
}

/** Texts that lived until their bytes were stored would outlive the young heap, and cost full collections. */
export function forgetSources(): void {
  sources = new WeakMap();
}

export function textBody(text: string): Body {
  return boundedBody(encoder.encode(text));
}

export function boundedBody(bytes: Bytes): Body {
  if (bytes.length <= MAX_BODY_BYTES) return { bytes };
  return { bytes: bytes.slice(0, MAX_BODY_BYTES), incomplete: `cut at the 32 MiB limit; it had ${bytes.length} bytes` };
}

const charsetOf = memoized((type) => /charset="?([\w-]+)/i.exec(type)?.[1]?.toLowerCase());

export function decoderFor(headers: Message['headers']): TextDecoder {
  const charset = charsetOf(headerValue(headers, 'content-type') ?? '');
  if (charset === undefined || charset === 'utf-8') return utf8;
  try {
    return new TextDecoder(charset);
  } catch {
    // Targets do send labels that name no encoding.
    return utf8;
  }
}

/** `undefined` for a binary body. */
function textDecoderOf({ headers, body: { bytes } }: Message): TextDecoder | undefined {
  const type = mediaType(headers);
  if (BINARY_TYPE.test(type)) return undefined;
  const decoder = decoderFor(headers);
  // A form keeps its fields readable even when one part is a binary file.
  const mayHoldNul = (decoder !== utf8 && decoder.encoding.startsWith('utf-16')) || type === 'multipart/form-data';
  return !mayHoldNul && bytes.subarray(0, SNIFFED_BYTES).includes(0) ? undefined : decoder;
}

/** The body as text in its declared charset, or `undefined` for a binary one. Views, search and masking share this. */
export function bodyText(message: Message): string | undefined {
  const { bytes } = message.body;
  if (bytes.length === 0) return '';
  const decoder = textDecoderOf(message);
  return (decoder === utf8 ? sources.get(bytes) : undefined) ?? decoder?.decode(bytes);
}

/** Like `bodyText`, but leaves a body in UTF-8 as its bytes. */
export function bodyTextOrUtf8(message: Message): string | Bytes | undefined {
  const decoder = textDecoderOf(message);
  return decoder === utf8 ? message.body.bytes : decoder?.decode(message.body.bytes);
}

const strict = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** The text whose UTF-8 is exactly these bytes, if there is one. */
export function exactText(bytes: Bytes): string | undefined {
  try {
    return strict.decode(bytes);
  } catch {
    return undefined;
  }
}

export function isUtf8(bytes: Bytes): boolean {
  return exactText(bytes) !== undefined;
}

/** One character for each byte, so that any bytes can be edited as text and turned back unchanged. */
export function toByteString(bytes: Bytes): string {
  return atob(bytes.toBase64());
}

export function fromByteString(text: string): Bytes {
  return Uint8Array.fromBase64(btoa(text));
}
