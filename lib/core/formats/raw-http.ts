import { boundedBody, exactText, isUtf8, toByteString } from '../body-text.ts';
import { type Body, type Bytes, type Header, headerValue, joinBytes } from '../exchange.ts';
import { readBounded } from '../read-bounded.ts';
import { isGzip } from './file-chunks.ts';

const CR = 0x0d;
const LF = 0x0a;
const MAX_HEAD_BYTES = 4 * 1024 * 1024;

export interface RawMessage {
  /** The request line or the status line. */
  startLine: string;
  headers: Header[];
  /** Everything after the blank line, untouched. */
  rest: Bytes;
}

/** One line without its ending, which may be a bare line feed, and where the next one starts. */
function lineAt(bytes: Bytes, start: number): { line: Bytes; next: number } {
  const feed = bytes.indexOf(LF, start);
  const end = feed < 0 ? bytes.length : feed;
  return { line: bytes.subarray(start, end > start && bytes[end - 1] === CR ? end - 1 : end), next: end + 1 };
}

/** The lines before the blank one, and everything after it. */
export function splitHead(bytes: Bytes): { lines: string[]; rest: Bytes } {
  const lines: string[] = [];
  let start = 0;
  while (start < bytes.length) {
    const { line, next } = lineAt(bytes, start);
    start = next;
    if (start > MAX_HEAD_BYTES) throw new Error('its headers are longer than 4 MiB');
    if (line.length > 0) lines.push(exactText(line) ?? toByteString(line));
    else if (lines.length > 0) break;
  }
  return { lines, rest: bytes.subarray(start) };
}

/** Takes an HTTP/1 message, or a later one as proxies write it. A line with no colon is a header with no value. */
export function parseHead(bytes: Bytes): RawMessage {
  const { lines: folded, rest } = splitHead(bytes);
  const lines: string[] = [];
  for (const line of folded)
    lines.push(lines.length > 1 && /^[ \t]/.test(line) ? `${lines.pop()} ${line.trimStart()}` : line);
  const [startLine = '', ...fields] = lines;
  const headers = fields.map((field): Header => {
    // A pseudo-header's name begins with a colon.
    const colon = field.indexOf(':', 1);
    return colon < 0 ? [field, ''] : [field.slice(0, colon), field.slice(colon + 1).trim()];
  });
  return { startLine, headers, rest };
}

/** `undefined` if it does not begin with a chunk: proxies often join the chunks and leave the header. */
function joinChunks(bytes: Bytes): Body | undefined {
  const chunks: Bytes[] = [];
  for (let start = 0; start < bytes.length;) {
    const { line, next } = lineAt(bytes, start);
    const digits = /^[\da-f]{1,8}(?=[ \t]*(?:;|$))/i.exec(toByteString(line.subarray(0, 32)))?.[0];
    if (digits === undefined || next > bytes.length) break;
    const end = next + Number.parseInt(digits, 16);
    if (end === next) return boundedBody(joinBytes(chunks));
    const after = lineAt(bytes, Math.min(end, bytes.length));
    if (after.line.length > 0) break;
    chunks.push(bytes.subarray(next, end));
    start = after.next;
  }
  return chunks.length > 0 ? { ...boundedBody(joinBytes(chunks)), incomplete: 'its last chunk is missing' } : undefined;
}

/** The body without its transfer framing. */
export function unframe({ headers, rest }: RawMessage): Body {
  const isChunked = /\bchunked\b/i.test(headerValue(headers, 'transfer-encoding') ?? '');
  return (isChunked ? joinChunks(rest) : undefined) ?? boundedBody(rest);
}

function formatOf(coding: string, bytes: Bytes): CompressionFormat | undefined {
  if (coding.endsWith('gzip')) return isGzip(bytes) ? 'gzip' : undefined;
  if (coding !== 'deflate') return undefined;
  // Servers send this both with and without zlib's header.
  const [first = 0, second = 0] = bytes;
  return (first & 0x0f) === 8 && (first * 256 + second) % 31 === 0 ? 'deflate' : 'deflate-raw';
}

/** Undoes `Content-Encoding`, unless the proxy already has and left the header. */
export async function decompress(body: Body, headers: readonly Header[]): Promise<Body> {
  const coding = headerValue(headers, 'content-encoding')?.trim().toLowerCase() ?? '';
  const { bytes } = body;
  if (!/gzip|deflate|\bbr\b|zstd|compress/.test(coding) || isUtf8(bytes)) return body;
  const format = formatOf(coding, bytes);
  if (!format && /^(?:x-)?gzip$/.test(coding)) return body;
  const plain = format && (await readBounded(inflate(bytes, format)));
  if (plain && (plain.bytes.length > 0 || !plain.incomplete)) return plain;
  return {
    bytes,
    incomplete: `it is still compressed (${coding}), and could not be unpacked; replay the request to see it`,
  };
}

function inflate(bytes: Bytes, format: CompressionFormat): ReadableStream<Bytes> {
  // In small pieces, so that a body that swells is stopped at the limit and not after it.
  const piece = 16 * 1024;
  let start = 0;
  return new ReadableStream<Bytes>({
    pull: (controller): void =>
      start < bytes.length ? controller.enqueue(bytes.subarray(start, (start += piece))) : controller.close(),
  }).pipeThrough(new DecompressionStream(format));
}
