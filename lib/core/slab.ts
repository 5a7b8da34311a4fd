import { rememberSource } from './body-text.ts';
import type { Bytes } from './exchange.ts';

const SLAB_BYTES = 1024 * 1024;
const MOST_SPARE_SLABS = 4;

const encoder = new TextEncoder();
/** Writing to fresh memory costs a page fault for every 4 KiB, which is more than the encoding does. */
const spareSlabs: ArrayBuffer[] = [];

export type Encode = (text: string) => Bytes;

export const encodeUtf8: Encode = (text) => encoder.encode(text);

/** Encodes texts as views of one buffer while it has room, which takes half the time of a buffer for each. */
export function encodeIntoSlab(): Encode {
  let free: Bytes | undefined;
  return (text) => {
    if (text.length > (free?.length ?? SLAB_BYTES)) return encodeUtf8(text);
    free ??= new Uint8Array(spareSlabs.pop() ?? new ArrayBuffer(SLAB_BYTES));
    const { read, written } = encoder.encodeInto(text, free);
    if (read < text.length) return encodeUtf8(text);
    const bytes = free.subarray(0, written);
    free = free.subarray(written);
    rememberSource(bytes, text);
    return bytes;
  };
}

/** Frees the buffer behind these bytes, and empties every view of it. V8 would let 100 MiB of dead buffers pile up. */
export function release({ buffer, length }: Bytes): void {
  if (length === 0) return;
  if (buffer.byteLength === SLAB_BYTES && spareSlabs.length < MOST_SPARE_SLABS) spareSlabs.push(buffer.transfer());
  else buffer.transfer(0);
}
