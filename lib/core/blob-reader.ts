import type { Bytes } from './exchange.ts';

/** Chromium collects a Blob's stream that nothing holds, even in the middle of a read, which then never ends. */
const reading = new Set<ReadableStreamBYOBReader>();

/** Reads a Blob into buffers that the caller gives, where `arrayBuffer` would take fresh memory each time. */
export class BlobReader implements Disposable {
  readonly #reader: ReadableStreamBYOBReader;

  constructor(blob: Blob) {
    this.#reader = blob.stream().getReader({ mode: 'byob' });
  }

  /** The room's buffer moves to the result. Gives nothing at the end. */
  async read(room: Bytes, min = 1): Promise<Bytes | undefined> {
    reading.add(this.#reader);
    const { value } = await this.#reader.read(room, { min }).finally(() => reading.delete(this.#reader));
    return value?.length ? value : undefined;
  }

  [Symbol.dispose](): void {
    this.#reader.cancel().catch(() => {});
  }
}
