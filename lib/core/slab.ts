import { rememberSource } from './body-text.ts';
import type { Bytes } from './exchange.ts';
import { detached } from './memoized.ts';
import type { Recurring } from './recurring.ts';

/** Only as much of one as has been written to takes memory. */
const SLAB_BYTES = 3 * 1024 * 1024;
const MOST_SPARE_SLABS = 4;
const LEAST_SLAB_USE = 512 * 1024;
const SMALL_BUFFER_BYTES = 64 * 1024;
const MOST_BYTES_A_UNIT = 3;
const SAMPLE_LENGTH = 32;

const encoder = new TextEncoder();
/** Writing to fresh memory costs a page fault for every 4 KiB, which is more than the encoding does. */
const spareSlabs: ArrayBuffer[] = [];

export type Encode = (text: string) => Bytes;

export const encodeUtf8: Encode = (text) => encoder.encode(text);

/** Room to fill, and later to `release`. It may hold old bytes. */
export function borrow(size: number): Bytes {
  if (size < LEAST_SLAB_USE || size > SLAB_BYTES) return new Uint8Array(size);
  return new Uint8Array(spareSlabs.pop() ?? new ArrayBuffer(SLAB_BYTES), 0, size);
}

/** Encodes texts as views of shared buffers, which takes half the time of a buffer for each. */
export function encodeSideBySide(size = SMALL_BUFFER_BYTES): Encode {
  let free: Bytes = new Uint8Array();
  return (text) => {
    if (text.length * MOST_BYTES_A_UNIT > size) return encodeUtf8(text);
    if (text.length * MOST_BYTES_A_UNIT > free.length) free = borrow(size);
    const bytes = free.subarray(0, encoder.encodeInto(text, free).written);
    free = free.subarray(bytes.length);
    return bytes;
  };
}

/** For bodies, which are to be released together. One that keeps coming is encoded once, and has the same bytes each time. */
export function encodeIntoSlab(recurring: Recurring<Bytes>, expectedUnits = SLAB_BYTES): Encode {
  const encode = encodeSideBySide(Math.min(SLAB_BYTES, expectedUnits * MOST_BYTES_A_UNIT));
  return (text) => {
    const sample = (): string =>
      detached(`${text.length} ${text.slice(text.length / 2, text.length / 2 + SAMPLE_LENGTH)}`);
    const kept = recurring.recall(sample, text, encodeUtf8);
    const bytes = kept?.value ?? encode(text);
    rememberSource(bytes, kept?.text ?? text);
    return bytes;
  };
}

export function isInSlab({ buffer, length }: Bytes): boolean {
  return buffer.byteLength === SLAB_BYTES && length < SLAB_BYTES;
}

/** Nothing may use these bytes afterwards, or others in their slab. If the slab is used again, its old views are emptied. */
export function release(bytes: Bytes): void {
  if (!isInSlab(bytes) || spareSlabs.length >= MOST_SPARE_SLABS) return;
  const { buffer } = bytes;
  // Once a web API has seen a buffer, Chromium's `transfer` copies it, and frees it only in a full collection.
  spareSlabs.push(structuredClone(buffer, { transfer: [buffer] }));
}
