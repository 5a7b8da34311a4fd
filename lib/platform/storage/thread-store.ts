import type { AGUIEvent } from '@ag-ui/client';
import type { ProfileDb } from './profile-db.ts';

function batchesOf(sessionId: string): IDBKeyRange {
  return IDBKeyRange.bound([sessionId, 0], [sessionId, Infinity]);
}

/** The events of conversations with outside agents. */
export class ThreadStore {
  readonly #db: ProfileDb;

  constructor(db: ProfileDb) {
    this.#db = db;
  }

  async read(sessionId: string): Promise<AGUIEvent[]> {
    return (await this.#db.getAll('threads', batchesOf(sessionId))).flat();
  }

  async append(sessionId: string, events: AGUIEvent[]): Promise<void> {
    const { store, done } = this.#db.transaction('threads', 'readwrite');
    const add = async (): Promise<void> => {
      const last = await store.openKeyCursor(batchesOf(sessionId), 'prev');
      await store.add(events, [sessionId, last ? last.key[1] + 1 : 0]);
    };
    await Promise.all([add(), done]);
  }

  delete(sessionId: string): Promise<void> {
    return this.#db.delete('threads', batchesOf(sessionId));
  }
}
