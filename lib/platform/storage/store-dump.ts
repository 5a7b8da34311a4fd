import type { IDBPDatabase } from 'idb';
import type { EngagementDb } from './engagement-db.ts';

const PAGE_ROWS = 200;

export interface StoredRow {
  store: string;
  row: [key: unknown, value: unknown];
}

/** The stores are found by name, so that one that is added later is saved too. */
function untyped(db: EngagementDb): IDBPDatabase {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- `read` is the whole database, narrowed by type alone
  return db.read as IDBPDatabase;
}

export function hasStore(db: EngagementDb, store: string): boolean {
  return untyped(db).objectStoreNames.contains(store);
}

export async function* dumpStores(db: EngagementDb): AsyncGenerator<StoredRow> {
  for (const name of Array.from(untyped(db).objectStoreNames)) {
    for (let range: IDBKeyRange | undefined; ;) {
      const { store } = untyped(db).transaction(name);
      const [keys, values] = await Promise.all([store.getAllKeys(range, PAGE_ROWS), store.getAll(range, PAGE_ROWS)]);
      for (const [index, key] of keys.entries()) yield { store: name, row: [key, values[index]] };
      if (keys.length < PAGE_ROWS) break;
      range = IDBKeyRange.lowerBound(keys.at(-1), true);
    }
  }
}

export async function loadRows(db: EngagementDb, rows: readonly StoredRow[]): Promise<void> {
  if (rows.length === 0) return;
  const transaction = untyped(db).transaction([...new Set(rows.map(({ store }) => store))], 'readwrite');
  const puts = rows.map(async ({ store: name, row: [key, value] }) => {
    const store = transaction.objectStore(name);
    await store.put(value, store.keyPath === null ? IDBKeyRange.only(key).lower : undefined);
  });
  await Promise.all([...puts, transaction.done]);
}
