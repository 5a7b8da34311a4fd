/** Lets code wait until some state may have changed. A key narrows that to one part of the state. */
export class Changes {
  readonly #waiters = new Map<string, Set<() => void>>();

  notify(key = ''): void {
    for (const wake of this.#waiters.get(key) ?? []) wake();
  }

  notifyAll(): void {
    for (const key of this.#waiters.keys()) this.notify(key);
  }

  /** Looks now and after each change, until `look` finds something. Gives `undefined` once `signal` aborts. */
  async until<T>(
    look: () => T | undefined | Promise<T | undefined>,
    signal: AbortSignal,
    key = '',
  ): Promise<T | undefined> {
    let changed = Promise.withResolvers<void>();
    const wake = (): void => changed.resolve();
    const waiters = this.#waiters.get(key) ?? new Set();
    this.#waiters.set(key, waiters.add(wake));
    signal.addEventListener('abort', wake);
    try {
      while (!signal.aborted) {
        const found = await look();
        if (found !== undefined) return found;
        await changed.promise;
        changed = Promise.withResolvers();
      }
      return undefined;
    } finally {
      signal.removeEventListener('abort', wake);
      waiters.delete(wake);
      if (waiters.size === 0) this.#waiters.delete(key);
    }
  }
}
