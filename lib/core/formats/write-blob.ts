import type { Bytes } from '../exchange.ts';

const PIECE_CHARACTERS = 256 * 1024;

const encoder = new TextEncoder();

/** The browser takes the bytes as they come, and keeps a large Blob on disk. */
export async function writeBlob(texts: AsyncIterator<string>, type: string): Promise<Blob> {
  let failure: unknown;
  const plain = new ReadableStream<Bytes>({
    pull: async (controller): Promise<void> => {
      try {
        let piece = '';
        let next;
        while (piece.length < PIECE_CHARACTERS && !(next = await texts.next()).done) piece += next.value;
        if (piece) controller.enqueue(encoder.encode(piece));
        if (next?.done) controller.close();
      } catch (error) {
        failure = error;
        throw error;
      }
    },
  });
  const bytes = type === 'application/gzip' ? plain.pipeThrough(new CompressionStream('gzip')) : plain;
  // Whatever goes wrong, `blob` says only "Failed to fetch".
  return new Response(bytes, { headers: { 'content-type': type } }).blob().catch((cause: unknown) => {
    throw failure instanceof Error
      ? failure
      : new Error('The browser had no room for the file. Free some disk space.', { cause });
  });
}
