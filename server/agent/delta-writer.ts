import type { Delta } from '../models/ask.ts';

/** Stores deltas one write at a time. Those that come meanwhile share the next write, so a busy server makes fewer. */
export class DeltaWriter {
  readonly #write: (deltas: Delta[]) => Promise<void>;
  readonly #failed = new AbortController();
  readonly #waiting: Delta[] = [];
  #writing: Promise<void> | undefined;

  constructor(write: (deltas: Delta[]) => Promise<void>) {
    this.#write = write;
  }

  /** Aborts if a write fails. */
  get signal(): AbortSignal {
    return this.#failed.signal;
  }

  add(delta: Delta): void {
    if (this.signal.aborted) return;
    const last = this.#waiting.at(-1);
    if (last?.kind === delta.kind) last.text += delta.text;
    else this.#waiting.push({ ...delta });
    this.#writing ??= this.#drain();
  }

  /** Resolves once all is stored, and throws if a write failed. */
  async finish(): Promise<void> {
    await this.#writing;
    this.signal.throwIfAborted();
  }

  async #drain(): Promise<void> {
    try {
      while (this.#waiting.length > 0) await this.#write(this.#waiting.splice(0));
    } catch (error) {
      this.#failed.abort(error);
    }
    this.#writing = undefined;
  }
}
