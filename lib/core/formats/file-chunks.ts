import { BlobReader } from '../blob-reader.ts';
import { errorMessage } from '../errors.ts';
import { type Bytes, joinBytes } from '../exchange.ts';
import { DamagedFile } from './reading.ts';

/** Nothing larger is held in memory as one HAR entry or one line of a saved engagement. */
export const MAX_ITEM_BYTES = 256 * 1024 * 1024;

const READ_BYTES = 1024 * 1024;
/** A piece is inflated all at once, and gzip can swell a thousandfold. */
const COMPRESSED_BYTES = 64 * 1024;
const LINE_FEED = 0x0a;

export type Progress = (fraction: number) => void;

export function isGzip(bytes: Bytes): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

function unreadable(cause: unknown): never {
  throw new DamagedFile(`it cannot be read, and may have been moved or changed (${errorMessage(cause)})`, { cause });
}

/** Filling one buffer again and again is five times faster than reading slices. */
async function* rawChunks(file: Blob, size: number, onProgress?: Progress): AsyncGenerator<Bytes, undefined> {
  using reader = new BlobReader(file);
  let buffer = new ArrayBuffer(size);
  let read = 0;
  for (;;) {
    const chunk = await reader.read(new Uint8Array(buffer)).catch(unreadable);
    if (!chunk) return;
    onProgress?.((read += chunk.length) / file.size);
    yield chunk;
    ({ buffer } = chunk);
  }
}

async function* inflated(chunks: AsyncGenerator<Bytes, undefined>): AsyncGenerator<Bytes> {
  const compressed = new ReadableStream<Bytes>({
    pull: async (controller): Promise<void> => {
      const { value } = await chunks.next();
      if (value) controller.enqueue(value.slice());
      else controller.close();
    },
    cancel: (): void => void chunks.return(undefined),
  });
  try {
    yield* compressed.pipeThrough(new DecompressionStream('gzip'));
  } catch (cause) {
    throw cause instanceof DamagedFile ? cause : new DamagedFile('its compressed data is cut or damaged', { cause });
  }
}

/** The content of a file, inflated if it is gzip. A chunk is valid only until the next one is asked for. */
export async function* fileChunks(file: Blob, onProgress?: Progress): AsyncGenerator<Bytes> {
  const isCompressed = isGzip(await file.slice(0, 2).bytes().catch(unreadable));
  const chunks = rawChunks(file, isCompressed ? COMPRESSED_BYTES : READ_BYTES, onProgress);
  yield* isCompressed ? inflated(chunks) : chunks;
}

/** A line is valid only until the next one is asked for. */
export async function* linesOf(chunks: AsyncIterable<Bytes>): AsyncGenerator<Bytes> {
  let pieces: Bytes[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      const last = chunk.subarray(start, end);
      yield size === 0 ? last : joinBytes([...pieces, last]);
      [pieces, size, start] = [[], 0, end + 1];
    }
    pieces.push(chunk.slice(start));
    size += chunk.length - start;
    if (size > MAX_ITEM_BYTES) throw new DamagedFile('a line is longer than 256 MiB');
  }
  if (size > 0) yield joinBytes(pieces);
}
