import { Cancelled } from '../../core/errors.ts';
import type { Progress } from '../../core/formats/file-chunks.ts';
import type { State } from '../state.ts';

export interface Control {
  signal: AbortSignal;
  onProgress: Progress;
}

/** Runs one import, export or save at a time, and shows how far it is. */
export class Transfers {
  readonly #state: State;
  #current: { label: string; fraction: number; abort: AbortController; ended: Promise<void> } | undefined;

  constructor(state: State) {
    this.#state = state;
  }

  async run<Result>(label: string, work: (control: Control) => Promise<Result>): Promise<Result> {
    if (this.#current) throw new Error(`${this.#current.label} is under way. Wait for it, or cancel it.`);
    const ended = Promise.withResolvers<void>();
    const current = { label, fraction: 0, abort: new AbortController(), ended: ended.promise };
    const onProgress = (fraction: number): void => {
      current.fraction = fraction;
      this.#state.setSoon(this, () => this.#shown());
    };
    this.#current = current;
    this.#state.set(this.#shown());
    try {
      return await work({ signal: current.abort.signal, onProgress });
    } finally {
      this.#current = undefined;
      this.#state.set(this.#shown());
      this.#state.flush();
      ended.resolve();
    }
  }

  /** Resolves once it has stopped. */
  async cancel(reason = new Cancelled('The tester cancelled it.')): Promise<void> {
    this.#current?.abort.abort(reason);
    await this.#current?.ended;
  }

  #shown(): Pick<State['current'], 'transfer'> {
    return { transfer: this.#current ? { label: this.#current.label, fraction: this.#current.fraction } : null };
  }
}
