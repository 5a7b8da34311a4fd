import { errorMessage } from './errors.ts';
import { type Body, type Bytes, joinBytes, MAX_BODY_BYTES } from './exchange.ts';

/** Reads a stream that may be endless or may break, and keeps what came. */
export async function readBounded(stream: ReadableStream<Bytes>): Promise<Body> {
  const chunks: Bytes[] = [];
  let size = 0;
  let incomplete: string | undefined;
  try {
    for await (const chunk of stream) {
      chunks.push(chunk.subarray(0, MAX_BODY_BYTES - size));
      size += chunk.length;
      if (size > MAX_BODY_BYTES) {
        incomplete = 'cut at the 32 MiB limit';
        break;
      }
    }
  } catch (error) {
    incomplete = `cut after ${size} bytes: ${errorMessage(error)}`;
  }
  const bytes = joinBytes(chunks);
  return incomplete ? { bytes, incomplete } : { bytes };
}
