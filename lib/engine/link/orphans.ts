import { Cancelled } from '../../core/errors.ts';

const REDELIVERY_MS = 5000;

/**
 * Calls whose connection was lost. They go on, because the server delivers them again once it is back. One that it
 * does not deliver again was cancelled meanwhile, when it had no way to say so.
 */
export class Orphans {
  readonly #cancel: (callId: string, reason: Cancelled) => void;
  readonly #callIds = new Set<string>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(cancel: (callId: string, reason: Cancelled) => void) {
    this.#cancel = cancel;
  }

  add(callId: string): void {
    this.#callIds.add(callId);
  }

  delivered(callId: string): void {
    this.#callIds.delete(callId);
  }

  reconnected(redeliveryMs = REDELIVERY_MS): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      for (const callId of this.#callIds) this.#cancel(callId, new Cancelled('Its caller has gone.'));
      this.#callIds.clear();
    }, redeliveryMs);
  }

  disconnected(): void {
    clearTimeout(this.#timer);
  }
}
