/** Lets code wait until some state may have changed. */
export class Changes {
  readonly #waiters = new Set<() => void>();
  #count = 0;

  notify(): void {
    this.#count++;
    for (const wake of this.#waiters) wake();
  }

  /** Looks now and after each change, until `look` finds something. Gives `undefined` once `signal` aborts. */
  async until<T>(look: () => T | undefined | Promise<T | undefined>, signal: AbortSignal): Promise<T | undefined> {
    while (!signal.aborted) {
      const before = this.#count;
      const found = await look();
      if (found !== undefined) return found;
      if (before === this.#count && !signal.aborted) await this.#next(signal);
    }
    return undefined;
  }

  #next(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.#waiters.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      this.#waiters.add(wake);
      signal.addEventListener('abort', wake);
    });
  }
}
