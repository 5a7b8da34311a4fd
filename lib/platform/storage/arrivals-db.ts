import type { DBSchema, IDBPDatabase } from 'idb';
import type { SessionArchive } from '../../protocol/sessions.ts';
import { openDatabase } from './open-database.ts';

interface Schema extends DBSchema {
  /** Engagements that are being read from a file. One that is still here at a start was cut off. */
  opening: { key: string; value: { engagementId: string } };
  /** Conversations from a file, until the server has taken them. */
  sessions: {
    key: string;
    value: { id: string; engagementId: string; archive: SessionArchive };
    indexes: { engagementId: string };
  };
}

/** What is on its way in from saved engagements. */
export type ArrivalsDb = IDBPDatabase<Schema>;

let opened: Promise<ArrivalsDb> | undefined;

export function arrivalsDb(): Promise<ArrivalsDb> {
  opened ??= openDatabase<Schema>('arrivals', [
    (db): void => {
      db.createObjectStore('opening', { keyPath: 'engagementId' });
      db.createObjectStore('sessions', { keyPath: 'id' }).createIndex('engagementId', 'engagementId');
    },
  ]);
  return opened;
}
