import { type DBSchema, deleteDB, type IDBPDatabase, type StoreNames, unwrap } from 'idb';
import type { AuditEntry } from '../../core/audit.ts';
import type { CustomCheck } from '../../core/checks/custom.ts';
import type { Finding, Note } from '../../core/findings/finding.ts';
import type { StoredIdentity, StoredMatrix } from '../../core/identities/stored.ts';
import type { PayloadList } from '../../core/fuzz/stored.ts';
import type { ScanConfig } from '../../core/scan/stored.ts';
import type { SavedScript } from '../../core/scripts/stored.ts';
import type { StoredCallback } from '../../core/callbacks/stored.ts';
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
  identities: { key: string; value: StoredIdentity };
  matrices: { key: string; value: StoredMatrix };
  findings: { key: number; value: Finding };
  notes: { key: number; value: Note };
  checks: { key: string; value: CustomCheck };
  counters: { key: string; value: { name: string; value: number } };
  payloadLists: { key: string; value: PayloadList };
  scanConfigs: { key: string; value: ScanConfig };
  scripts: { key: string; value: SavedScript };
  callbacks: { key: string; value: StoredCallback };
}

type Store = StoreNames<Schema>;
export type Row<S extends Store> = Schema[S]['value'];
export type Write<Among extends Store = Store> = {
  [S in Among]: { store: S } & ({ put: Schema[S]['value'] } | { delete: Schema[S]['key'] });
}[Among];

/** Everything of one engagement but its traffic. */
export interface EngagementDb {
  read: Pick<IDBPDatabase<Schema>, 'get' | 'getAll' | 'getAllKeys' | 'count'>;
  lastAuditId(): Promise<number>;
  /** All or nothing. Writes that arrive together share a transaction, which is most of a write's cost. */
  write<Among extends Store>(writes: readonly Write<Among>[]): Promise<void>;
  /** Waits for the writes under way. */
  close(): Promise<void>;
}

type AnyWrite = { store: Store } & ({ put: unknown } | { delete: IDBValidKey });

const nameOf = (engagementId: string): string => `engagement:${engagementId}`;

function commit(db: IDBDatabase, writes: readonly AnyWrite[]): Promise<void> {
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
      fresh.createObjectStore('identities', { keyPath: 'name' });
      fresh.createObjectStore('matrices', { keyPath: 'id' });
      fresh.createObjectStore('findings', { keyPath: 'id' });
      fresh.createObjectStore('notes', { keyPath: 'id' });
      fresh.createObjectStore('checks', { keyPath: 'id' });
      fresh.createObjectStore('counters', { keyPath: 'name' });
    },
    (first): void => {
      first.createObjectStore('payloadLists', { keyPath: 'name' });
      first.createObjectStore('scanConfigs', { keyPath: 'name' });
      first.createObjectStore('scripts', { keyPath: 'name' });
      first.createObjectStore('callbacks', { keyPath: 'id' });
    },
  ]);
  const write = batched<readonly AnyWrite[]>((groups) => commit(unwrap(db), groups.flat()));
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
