import { errorMessage } from '../core/errors.ts';
import type { State } from './state.ts';

interface Mend {
  label: string;
  run(): Promise<void>;
}

/** Where failures go that no caller is waiting for, so that none is silent. */
export class Problems {
  readonly #state: State;
  readonly #open = new Map<string, { text: string; mend?: Mend }>();

  constructor(state: State) {
    this.#state = state;
  }

  raise(id: string, text: string, mend?: Mend): void {
    this.#open.set(id, { text, mend });
    this.#publish();
  }

  clear(id: string): void {
    if (this.#open.delete(id)) this.#publish();
  }

  async mend(id: string): Promise<void> {
    await this.#open.get(id)?.mend?.run();
    this.clear(id);
  }

  /** Lets work go on unawaited. `what` finishes the sentence "Sidescope could not …". */
  watch(what: string, work: Promise<unknown>): void {
    work.catch((error: unknown) => this.raise(what, `Sidescope could not ${what}: ${errorMessage(error)}`));
  }

  #publish(): void {
    this.#state.set({ problems: Array.from(this.#open, ([id, { text, mend }]) => ({ id, text, mend: mend?.label })) });
  }
}

/** The two ways in which the engine's parts tell the tester something. */
export interface Reporting {
  state: State;
  problems: Problems;
}
