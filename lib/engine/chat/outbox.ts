import { errorMessage } from '../../core/errors.ts';
import { Serial } from '../../core/waiting.ts';
import { ServerRefusal } from '../../platform/server-client.ts';
import type { Errand, ProfileDb } from '../../platform/storage/profile-db.ts';
import type { Problems } from '../problems.ts';

const RETRY_MS = 2000;

export interface Courier {
  isOnline(): boolean;
  /** Must be safe to repeat. */
  deliver(errand: Errand): Promise<void>;
  changed(errand: Errand): void;
}

/** What the server must hear, kept on disk and in order until it has. */
export class Outbox {
  readonly #db: ProfileDb;
  readonly #problems: Problems;
  readonly #courier: Courier;
  readonly #serial = new Serial();
  readonly #errands = new Map<number, Errand>();
  #lastOrder = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(db: ProfileDb, problems: Problems, courier: Courier) {
    this.#db = db;
    this.#problems = problems;
    this.#courier = courier;
  }

  async restore(): Promise<void> {
    for (const { order, errand } of await this.#db.getAll('outbox')) {
      this.#errands.set(order, errand);
      this.#lastOrder = order;
    }
  }

  list(): Errand[] {
    return [...this.#errands.values()];
  }

  /** Resolves once it is stored, which may be long before it is delivered. */
  async add(errand: Errand): Promise<void> {
    const order = ++this.#lastOrder;
    await this.#db.put('outbox', { order, errand });
    this.#errands.set(order, errand);
    this.#courier.changed(errand);
    void this.flush();
  }

  async discard(matches: (errand: Errand) => boolean): Promise<void> {
    for (const [order, errand] of this.#errands) if (matches(errand)) await this.#remove(order, errand);
  }

  /** Never rejects. */
  flush(): Promise<void> {
    return this.#serial.run(async () => {
      clearTimeout(this.#retry);
      // One session's refused message holds back that session's later ones, and no others.
      const held = new Set<string>();
      for (const [order, errand] of this.#errands) {
        if (!this.#courier.isOnline()) return;
        const subject = 'sessionId' in errand ? errand.sessionId : errand.engagementId;
        if (errand.kind === 'message' && held.has(subject)) continue;
        try {
          await this.#courier.deliver(errand);
          await this.#remove(order, errand);
        } catch (error) {
          held.add(subject);
          if (error instanceof ServerRefusal)
            this.#problems.raise(
              'outbox',
              `The agent server refused something, which is kept and tried again: ${errorMessage(error)}`,
            );
        }
      }
      if (held.size > 0) this.#retry = setTimeout(() => void this.flush(), RETRY_MS);
      else this.#problems.clear('outbox');
    });
  }

  async #remove(order: number, errand: Errand): Promise<void> {
    await this.#db.delete('outbox', order);
    this.#errands.delete(order);
    this.#courier.changed(errand);
  }
}
