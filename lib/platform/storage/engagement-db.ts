import { type DBSchema, deleteDB, type IDBPDatabase, type StoreNames, unwrap } from 'idb';
import type { AuditEntry } from '../../core/audit.ts';
import type { Secret } from '../../core/secrets/secret.ts';
import type { Endpoint } from '../../core/site-map/route.ts';
import type { TaskRecord, TaskStep } from '../../core/task.ts';
import { batched } from '../../core/waiting.ts';
import type { EditorTab } from '../../core/workbench-api.ts';
import { openDatabase } from './open-database.ts';

interface Schema extends DBSchema {
  secrets: { key: number; value: Secret };
  audit: { key: number; value: AuditEntry };
  /** For each call's id, its entry in the audit log. */
  calls: { key: string; value: { callId: string; auditId: number } };
  tasks: { key: string; value: TaskRecord };
  steps: { key: [string, number]; value: TaskStep };
  seenHosts: { key: string; value: { rule: string; count: number } };
  endpoints: { key: string; value: { key: string; endpoint: Endpoint } };
  tabs: { key: number; value: EditorTab };
}

type Store = StoreNames<Schema>;
export type Write = {
  [S in Store]: { store: S } & ({ put: Schema[S]['value'] } | { delete: Schema[S]['key'] });
}[Store];

/** Everything of one engagement but its traffic. */
export interface EngagementDb {
  read: Pick<IDBPDatabase<Schema>, 'get' | 'getAll' | 'count'>;
  lastAuditId(): Promise<number>;
  /** All or nothing. Writes that arrive together share a transaction, which is most of a write's cost. */
  write(writes: readonly Write[]): Promise<void>;
  /** Waits for the writes under way. */
  close(): Promise<void>;
}

const nameOf = (engagementId: string): string => `engagement:${engagementId}`;

function commit(db: IDBDatabase, writes: readonly Write[]): Promise<void> {
  if (writes.length === 0) return Promise.resolve();
  return new Promise((resolve, reject) => {
    const transaction = db.transaction([...new Set(writes.map(({ store }) => store))], 'readwrite');
    transaction.addEventListener('complete', () => resolve());
    transaction.addEventListener('abort', () => reject(transaction.error ?? new Error('The write was aborted.')));
    for (const write of writes) {
      const store = transaction.objectStore(write.store);
      if ('put' in write) store.put(write.put);
      else store.delete(write.delete);
    }
    transaction.commit();
  });
}

export async function openEngagementDb(engagementId: string): Promise<EngagementDb> {
  const db = await openDatabase<Schema>(nameOf(engagementId), [
    (fresh): void => {
      fresh.createObjectStore('secrets', { keyPath: 'id' });
      fresh.createObjectStore('audit', { keyPath: 'id' });
      fresh.createObjectStore('calls', { keyPath: 'callId' });
      fresh.createObjectStore('tasks', { keyPath: 'id' });
      fresh.createObjectStore('steps', { keyPath: ['taskId', 'index'] });
      fresh.createObjectStore('seenHosts', { keyPath: 'rule' });
      fresh.createObjectStore('endpoints', { keyPath: 'key' });
      fresh.createObjectStore('tabs', { keyPath: 'id' });
    },
  ]);
  const write = batched<readonly Write[]>((groups) => commit(unwrap(db), groups.flat()));
  return {
    read: db,
    lastAuditId: async () => (await db.transaction('audit').store.openKeyCursor(null, 'prev'))?.key ?? 0,
    write,
    close: () => write([]).finally(() => db.close()),
  };
}

export function deleteEngagementDb(engagementId: string): Promise<void> {
  return deleteDB(nameOf(engagementId));
}

export function keysBetween<Key extends IDBValidKey>(first: Key, last: Key): IDBKeyRange {
  return IDBKeyRange.bound(first, last);
}
