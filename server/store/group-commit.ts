import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import type { NewEvent } from './append.ts';
import type { EventRow } from './events.ts';

/** When many sessions stream, a commit begins no more often than this, so that its cost is shared among more. */
const PACE_MS = 10;
const CROWD = 4;

interface Waiting extends PromiseWithResolvers<boolean> {
  event: NewEvent;
}

/** Stores the events of all sessions one commit at a time. Those that come meanwhile share the next. */
export class GroupCommit {
  readonly #store: (events: NewEvent[]) => Promise<EventRow[]>;
  #waiting: Waiting[] = [];
  #busy = false;

  constructor(store: (events: NewEvent[]) => Promise<EventRow[]>) {
    this.#store = store;
  }

  /** Says whether the event was stored. */
  add(event: NewEvent): Promise<boolean> {
    const outcome = Promise.withResolvers<boolean>();
    this.#waiting.push({ event, ...outcome });
    if (!this.#busy) void this.#drain();
    return outcome.promise;
  }

  async #drain(): Promise<void> {
    this.#busy = true;
    await setImmediate();
    while (this.#waiting.length > 0) {
      const batch = this.#waiting;
      this.#waiting = [];
      const paced = batch.length >= CROWD ? sleep(PACE_MS) : undefined;
      try {
        const rows = await this.#store(batch.map(({ event }) => event));
        // An event names its message, so those of two attempts at one run are never the same text.
        const stored = new Set(rows.map(({ event }) => event));
        for (const { event, resolve } of batch) resolve(stored.has(event.event));
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
      await paced;
    }
    this.#busy = false;
  }
}
