const BYTES_PER_COLLECTION = 2.5 * 1024 * 1024;
/** Twice the growth in buffers at which V8 starts a full collection. */
const BALLAST_BYTES = 128 * 1024 * 1024;

/**
 * Decoded texts, and buffers that a web API has seen, are freed only by a full collection. V8 lets 100 MiB of them pile up.
 * A large buffer makes it collect sooner. That buffer is never written to, so it takes address space and no memory.
 */
export class Churn {
  readonly #ballast: ArrayBuffer[] = [];
  #bytes = 0;

  count(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes < BYTES_PER_COLLECTION) return;
    this.#bytes = 0;
    // It is held until the next one, since a buffer that dies young prompts only a minor collection.
    this.#ballast[0] = new ArrayBuffer(BALLAST_BYTES);
  }
}
