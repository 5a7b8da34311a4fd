/** Bounds a map or a set by deleting what was added first. */
export function dropOldest<Key>(collection: Map<Key, unknown> | Set<Key>, most: number): void {
  for (const key of collection.keys().take(Math.max(0, collection.size - most))) collection.delete(key);
}
