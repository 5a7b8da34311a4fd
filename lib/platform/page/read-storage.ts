import type { SiteStorage } from '../../core/page/held.ts';

/** It is sent to a page as source. Past a million characters, the longest values are left out. */
export function readStorage(): SiteStorage {
  let room = 1e6;
  const read = (store: Storage): SiteStorage['local'] =>
    Array.from({ length: store.length }, (_, index) => store.key(index) ?? '')
      .map((name) => ({ name, value: store.getItem(name) ?? '' }))
      .toSorted((a, b) => a.value.length - b.value.length)
      .filter(({ name, value }) => (room -= name.length + value.length) >= 0);
  return { session: read(sessionStorage), local: read(localStorage) };
}

export async function readDatabaseNames(): Promise<string[]> {
  return (await indexedDB.databases()).flatMap(({ name }) => name ?? []);
}
