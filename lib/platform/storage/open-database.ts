import { type DBSchema, type IDBPDatabase, openDB } from 'idb';

/** `migrations[n]` takes a database from version n to n + 1, so a format's version is their count. */
export async function openDatabase<Schema extends DBSchema>(
  name: string,
  migrations: readonly ((db: IDBPDatabase<Schema>) => void)[],
): Promise<IDBPDatabase<Schema>> {
  try {
    return await openDB<Schema>(name, migrations.length, {
      upgrade: (db, from) => {
        for (const migrate of migrations.slice(from)) migrate(db);
      },
    });
  } catch (cause) {
    if (!(cause instanceof DOMException && cause.name === 'VersionError')) throw cause;
    throw new Error('This data was stored by a newer Sidescope. It is untouched: update Sidescope to open it.', {
      cause,
    });
  }
}
