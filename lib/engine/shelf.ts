import type { EngagementDb, Row, Write } from '../platform/storage/engagement-db.ts';
import type { State } from './state.ts';

type Store = 'payloadLists' | 'scanConfigs' | 'scripts';

const MOST_ITEMS = 500;

const keyOf = (name: string): string => name.trim().toLowerCase();

/** Things that an engagement keeps by name. The letter case of a name makes no difference. */
export class Shelf<S extends Store> {
  readonly #store: S;
  readonly #noun: string;
  readonly #db: EngagementDb;
  readonly #state: State;

  constructor(store: S, noun: string, db: EngagementDb, state: State) {
    this.#store = store;
    this.#noun = noun;
    this.#db = db;
    this.#state = state;
  }

  list(): Promise<Row<S>[]> {
    return this.#db.read.getAll(this.#store);
  }

  async find(name: string): Promise<Row<S> | undefined> {
    const key = await this.#storedName(name);
    return key === undefined ? undefined : this.#db.read.get(this.#store, key);
  }

  async require(name: string): Promise<Row<S>> {
    const found = await this.find(name);
    if (found) return found;
    const names = (await this.#names()).slice(0, 20).join(', ');
    throw new Error(`There is no ${this.#noun} named "${name.slice(0, 100)}". Saved: ${names || 'none'}.`);
  }

  /** Replaces the one of that name. */
  async save(item: Row<S>): Promise<void> {
    const replaced = await this.#removal(item.name);
    if (replaced.length === 0 && (await this.#names()).length >= MOST_ITEMS) {
      throw new Error(`An engagement keeps at most ${MOST_ITEMS} of these. Delete a ${this.#noun} first.`);
    }
    await this.#write([...replaced, { store: this.#store, put: item }]);
  }

  async delete(name: string): Promise<void> {
    await this.#write(await this.#removal(name));
  }

  async #removal(name: string): Promise<Write<S>[]> {
    const key = await this.#storedName(name);
    return key === undefined ? [] : [{ store: this.#store, delete: key }];
  }

  async #storedName(name: string): Promise<string | undefined> {
    return (await this.#names()).find((stored) => keyOf(stored) === keyOf(name));
  }

  #names(): Promise<string[]> {
    return this.#db.read.getAllKeys(this.#store);
  }

  async #write(writes: readonly Write<S>[]): Promise<void> {
    await this.#db.write(writes);
    this.#state.raise('shelfRevision');
  }
}
