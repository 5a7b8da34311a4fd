import type { Migration } from 'kysely/migration';
import { createFirstTables } from './001-first-tables.ts';
import { addThreads } from './002-threads.ts';
import { createCallbackTables } from './003-callbacks.ts';
import { addAccounts } from './004-accounts.ts';
import { prepareForReplicas } from './005-replicas.ts';

/** They run in the order of their names. A released one never changes. */
export const migrations: Record<string, Migration> = {
  '001-first-tables': { up: createFirstTables },
  '002-threads': { up: addThreads },
  '003-callbacks': { up: createCallbackTables },
  '004-accounts': { up: addAccounts },
  '005-replicas': { up: prepareForReplicas },
};
