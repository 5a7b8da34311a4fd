import type { Logger } from 'pino';
import type { Database } from '../store/schema.ts';
import type { RunAttempt } from '../store/session-ref.ts';

/** Resolves once the run is over or another attempt has it. If it rejects, the run is attempted again. */
export type RunHandler = (run: RunAttempt) => Promise<void>;

/** Sees that each piece of work is done by one replica, and by another if that one fails. */
export interface Jobs {
  /** The longest that a dead replica's run waits for another, if there can be another. */
  readonly takeoverMs?: number;
  /** Called in the transaction that starts the run. */
  addRun(transaction: Database, run: RunAttempt): Promise<void>;
  /** Called once that transaction has committed. */
  runAdded(run: RunAttempt): void;
  /** Begins with the runs that were left open. */
  takeRuns(handler: RunHandler): Promise<void>;
  /** Takes no more runs, and resolves once the handlers have ended. */
  stopTakingRuns(): Promise<void>;
  /** Runs `job` about this often, on one replica each time, beginning now. */
  every(name: string, seconds: number, job: () => Promise<void>): Promise<void>;
  close(): Promise<void>;
}

const RETRY_MS = 5000;

/** For a server that is alone with its database. Its open runs are their own queue. */
export class LocalJobs implements Jobs {
  readonly #db: Database;
  readonly #log: Logger;
  readonly #runs = new Map<string, Promise<void>>();
  readonly #timers: NodeJS.Timeout[] = [];
  #handler: RunHandler | undefined;

  constructor(db: Database, log: Logger) {
    this.#db = db;
    this.#log = log;
  }

  async addRun(): Promise<void> {}

  runAdded(run: RunAttempt): void {
    if (!this.#handler || this.#runs.has(run.runId)) return;
    const handled = this.#handler(run)
      .catch(() => void setTimeout(() => this.runAdded(run), RETRY_MS).unref())
      .finally(() => this.#runs.delete(run.runId));
    this.#runs.set(run.runId, handled);
  }

  async takeRuns(handler: RunHandler): Promise<void> {
    this.#handler = handler;
    const open = this.#db
      .selectFrom('sessions')
      .select(['account', 'id as sessionId', 'run_id as runId', 'run_attempt as attempt'])
      .where('run_id', 'is not', null);
    for (const run of await open.$narrowType<{ runId: string }>().execute()) this.runAdded(run);
  }

  async stopTakingRuns(): Promise<void> {
    this.#handler = undefined;
    await Promise.all(this.#runs.values());
  }

  async every(name: string, seconds: number, job: () => Promise<void>): Promise<void> {
    const run = (): Promise<void> => job().catch((error: unknown) => this.#log.warn({ name, error }, 'job failed'));
    this.#timers.push(setInterval(() => void run(), seconds * 1000));
    await run();
  }

  async close(): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    await this.stopTakingRuns();
  }
}
