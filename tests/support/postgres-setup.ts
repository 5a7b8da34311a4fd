import { pino } from 'pino';
import type { TestProject } from 'vitest/node';
import { openBackend } from '../../server/cluster/backend.ts';
import { openStorage } from '../../server/store/open.ts';
import { query, startPostgres } from './postgres.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** Set where the server's tests run on PostgreSQL. */
    postgresUrl?: string;
  }
}

/** Starts one cluster for all tests. Each copies the database `migrated`, which is quicker than migrating. */
export async function setup(project: TestProject) {
  const postgres = await startPostgres();
  try {
    await query(postgres.url, 'create database migrated');
    const databaseUrl = new URL('migrated', postgres.url).href;
    const storage = await openStorage({ dataDir: '', databaseUrl });
    await (await openBackend(storage, databaseUrl, pino({ enabled: false })))[Symbol.asyncDispose]();
    await storage.db.destroy();
  } catch (error) {
    await postgres.stop();
    throw error;
  }
  project.provide('postgresUrl', postgres.url);
  return () => postgres.stop();
}
