import { decodeHTML, escapeUTF8 } from 'entities';
import { fromByteString, isUtf8, textBody, toByteString } from './body-text.ts';
import type { CodecStep } from './codec-steps.ts';
import { errorMessage } from './errors.ts';
import { type Bytes, MAX_BODY_BYTES } from './exchange.ts';
import { readBounded } from './read-bounded.ts';

type Codec = (bytes: Bytes) => Bytes | Promise<Bytes>;

function text(bytes: Bytes): string {
  if (!isUtf8(bytes)) throw new Error('it is not UTF-8 text');
  return new TextDecoder().decode(bytes);
}

const bytesOf = (value: string): Bytes => new TextEncoder().encode(value);

function percentEncode(bytes: Bytes): string {
  return toByteString(bytes).replace(/[^\w.~-]/g, (byte) => `%${fromByteString(byte).toHex().toUpperCase()}`);
}

/** A stray `%` stays as it is, as it does in a browser. */
function percentDecode(bytes: Bytes): Bytes {
  const spaced = toByteString(bytes).replaceAll('+', ' ');
  return fromByteString(
    spaced.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16))),
  );
}

async function decompress(bytes: Bytes): Promise<Bytes> {
  const format = bytes[0] === 0x1f ? 'gzip' : bytes[0] === 0x78 ? 'deflate' : 'deflate-raw';
  // Not a Blob's stream, which the browser may collect in the middle of a read.
  const source = new ReadableStream<Bytes>({
    start: (controller): void => {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  const body = await readBounded(source.pipeThrough(new DecompressionStream(format)));
  if (body.incomplete) throw new Error(`it is not whole gzip or deflate data of at most 32 MiB`);
  return body.bytes;
}

const codecs: Record<CodecStep, Codec> = {
  base64_encode: (bytes) => bytesOf(bytes.toBase64()),
  base64_decode: (bytes) => Uint8Array.fromBase64(text(bytes).replaceAll('-', '+').replaceAll('_', '/')),
  base64url_encode: (bytes) => bytesOf(bytes.toBase64({ alphabet: 'base64url', omitPadding: true })),
  url_encode: (bytes) => bytesOf(percentEncode(bytes)),
  url_decode: percentDecode,
  hex_encode: (bytes) => bytesOf(bytes.toHex()),
  hex_decode: (bytes) => Uint8Array.fromHex(text(bytes).replace(/0x|\\x|[\s:]/gi, '')),
  html_encode: (bytes) => bytesOf(escapeUTF8(text(bytes))),
  html_decode: (bytes) => bytesOf(decodeHTML(text(bytes))),
  json_escape: (bytes) => bytesOf(JSON.stringify(text(bytes)).slice(1, -1)),
  json_unescape: (bytes) => bytesOf(String(JSON.parse(`"${text(bytes).replace(/^"(.*)"$/s, '$1')}"`))),
  decompress,
};

/** `between` sees each step's output, and gives what the next step works on. */
export async function runCodecs(
  input: string,
  steps: readonly CodecStep[],
  between: (bytes: Bytes, step: CodecStep) => Bytes = (bytes) => bytes,
): Promise<Bytes> {
  let { bytes } = textBody(input);
  for (const [index, step] of steps.entries()) {
    try {
      bytes = between(await codecs[step](bytes), step);
    } catch (cause) {
      throw new Error(`Step ${index + 1}, ${step}, cannot take its input: ${errorMessage(cause)}`, { cause });
    }
    if (bytes.length > MAX_BODY_BYTES) throw new Error(`Step ${index + 1}, ${step}, gave more than 32 MiB.`);
  }
  return bytes;
}
