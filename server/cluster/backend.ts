import type { Logger } from 'pino';
import type { Storage } from '../store/storage.ts';
import { Cluster } from './cluster.ts';
import { LocalJobs, type Jobs } from './jobs.ts';

/** What the rest of the server stands on, whether it is alone on SQLite or one of many on PostgreSQL. */
export interface Backend extends AsyncDisposable {
  storage: Storage;
  cluster: Cluster;
  jobs: Jobs;
}

/** Disposing of it leaves `storage` open. */
export async function openBackend(storage: Storage, databaseUrl: string | undefined, log: Logger): Promise<Backend> {
  if (!databaseUrl) {
    const jobs = new LocalJobs(storage.db, log);
    return { storage, cluster: new Cluster(), jobs, [Symbol.asyncDispose]: () => jobs.close() };
  }
  const [{ PostgresWire }, { PostgresJobs }] = await Promise.all([
    import('./postgres-wire.ts'),
    import('./postgres-jobs.ts'),
  ]);
  await using opening = new AsyncDisposableStack();
  const wire = opening.adopt(new PostgresWire(databaseUrl, log), (opened) => opened.close());
  const jobs = opening.adopt(new PostgresJobs(databaseUrl, log), (opened) => opened.close());
  const cluster = new Cluster(wire);
  await wire.open();
  await jobs.open();
  const opened = opening.move();
  return { storage, cluster, jobs, [Symbol.asyncDispose]: () => opened.disposeAsync() };
}
