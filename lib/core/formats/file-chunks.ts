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

async function readSlice(file: Blob, start: number, size: number): Promise<Bytes> {
  try {
    return await file.slice(start, start + size).bytes();
  } catch (cause) {
    throw new DamagedFile(`it cannot be read, and may have been moved or changed (${errorMessage(cause)})`, { cause });
  }
}

/** Reads one slice ahead of its consumer. */
function slices(file: Blob, size: number, onProgress?: Progress): ReadableStream<Bytes> {
  let start = 0;
  return new ReadableStream({
    pull: async (controller): Promise<void> => {
      if (start >= file.size) return controller.close();
      onProgress?.(start / file.size);
      const bytes = await readSlice(file, start, size);
      start += size;
      controller.enqueue(bytes);
    },
  });
}

/** The content of a file, inflated if it is gzip. */
export async function* fileChunks(file: Blob, onProgress?: Progress): AsyncGenerator<Bytes> {
  if (!isGzip(await readSlice(file, 0, 2))) return yield* slices(file, READ_BYTES, onProgress);
  try {
    yield* slices(file, COMPRESSED_BYTES, onProgress).pipeThrough(new DecompressionStream('gzip'));
  } catch (cause) {
    throw cause instanceof DamagedFile ? cause : new DamagedFile('its compressed data is cut or damaged', { cause });
  }
}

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
    pieces.push(chunk.subarray(start));
    size += chunk.length - start;
    if (size > MAX_ITEM_BYTES) throw new DamagedFile('a line is longer than 256 MiB');
  }
  if (size > 0) yield joinBytes(pieces);
}
