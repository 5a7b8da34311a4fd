const TIME_LIMIT_SECONDS = 30;
const SLICE_MS = 25;

/** Shares the thread between one search and the rest of the worker, and ends the search when it must end. */
export class Pace {
  readonly #signal: AbortSignal | undefined;
  readonly #deadline = performance.now() + TIME_LIMIT_SECONDS * 1000;
  #sliceEnd = performance.now() + SLICE_MS;

  constructor(signal: AbortSignal | undefined) {
    signal?.throwIfAborted();
    this.#signal = signal;
  }

  /** Checked apart from `pause`, since an `await` for every row would cost more than most rows do. */
  get due(): boolean {
    return performance.now() > this.#sliceEnd;
  }

  async pause(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    this.#signal?.throwIfAborted();
    if (performance.now() > this.#deadline) {
      throw new Error(
        `The search was stopped after ${TIME_LIMIT_SECONDS} seconds. ` +
          'Narrow it with host:, path:, type: or since:, or put some plain text in its regular expression.',
      );
    }
    this.#sliceEnd = performance.now() + SLICE_MS;
  }
}
