import { fromKysely, PgBoss, type Job } from 'pg-boss';
import type { Logger } from 'pino';
import { Changes } from '../changes.ts';
import type { Database } from '../store/schema.ts';
import type { RunAttempt } from '../store/session-ref.ts';
import type { Jobs, RunHandler } from './jobs.ts';

const RUNS = 'runs';
/** The shortest that pg-boss allows. A dead replica's runs are taken up within this, one supervision and one poll. */
const HEARTBEAT_SECONDS = 10;
const SUPERVISE_SECONDS = 2;
const POLL_MS = 1000;
const TOUCH_MS = 2000;
const FETCHED_AT_ONCE = 20;

const RUN_QUEUE = {
  heartbeatSeconds: HEARTBEAT_SECONDS,
  // A run that outlasts this is handed over like any other.
  expireInSeconds: 23 * 3600,
  // A run ends its job itself, whatever its outcome, so a failed job only ever means that it must move.
  retryLimit: 1_000_000,
  retentionSeconds: 10 * 365 * 24 * 3600,
};

/**
 * Runs are fetched and kept alive here and not with `work`, which would take a polling worker for each run at once.
 * The replica that starts a run fetches straight away, so runs spread as the load balancer spreads requests.
 */
export class PostgresJobs implements Jobs {
  readonly takeoverMs = 3 * HEARTBEAT_SECONDS * 1000;
  readonly #boss: PgBoss;
  readonly #log: Logger;
  readonly #held = new Map<Job<RunAttempt>, Promise<void>>();
  readonly #timers: NodeJS.Timeout[] = [];
  readonly #mayBeWork = new Changes();
  readonly #stopped = new AbortController();
  #fetching: Promise<unknown> | undefined;

  constructor(url: string, log: Logger) {
    this.#log = log;
    this.#boss = new PgBoss({
      connectionString: url,
      application_name: 'sidescope_jobs',
      max: 3,
      schedule: false,
      superviseIntervalSeconds: SUPERVISE_SECONDS,
      monitorIntervalSeconds: 1,
    });
    this.#boss.on('error', this.#warn);
  }

  async open(): Promise<void> {
    await this.#boss.start();
    await this.#boss.createQueue(RUNS, RUN_QUEUE);
  }

  async addRun(transaction: Database, run: RunAttempt): Promise<void> {
    await this.#boss.send(RUNS, run, { db: fromKysely(transaction) });
  }

  runAdded(): void {
    this.#mayBeWork.notify();
  }

  takeRuns(handler: RunHandler): Promise<void> {
    this.#fetching = this.#mayBeWork.until(() => this.#fetch(handler), this.#stopped.signal);
    this.#timers.push(
      setInterval(() => this.#mayBeWork.notify(), POLL_MS),
      setInterval(() => {
        if (this.#held.size > 0) this.#boss.touch(RUNS, [...this.#held.keys()]).catch(this.#warn);
      }, TOUCH_MS),
    );
    return Promise.resolve();
  }

  async stopTakingRuns(): Promise<void> {
    this.#stopped.abort();
    await this.#fetching;
    await Promise.all(this.#held.values());
  }

  /** Every replica asks for the job, and pg-boss accepts one request in each period. */
  async every(name: string, seconds: number, job: () => Promise<void>): Promise<void> {
    const request = (): Promise<unknown> => this.#boss.send(name, {}, { singletonSeconds: seconds }).catch(this.#warn);
    await this.#boss.createQueue(name, { retryLimit: 0 });
    await request();
    await this.#boss.work(name, { pollingIntervalSeconds: Math.min(seconds, 10) }, () => job().catch(this.#warn));
    this.#timers.push(setInterval(() => void request(), (seconds * 1000) / 2));
  }

  async close(): Promise<void> {
    await this.stopTakingRuns();
    for (const timer of this.#timers) clearInterval(timer);
    await this.#boss.stop();
  }

  async #fetch(handler: RunHandler): Promise<undefined> {
    const jobs = (await this.#boss.fetch<RunAttempt>(RUNS, { batchSize: FETCHED_AT_ONCE }).catch(this.#warn)) ?? [];
    for (const job of jobs) this.#held.set(job, this.#hold(job, handler));
    if (jobs.length === FETCHED_AT_ONCE) this.#mayBeWork.notify();
  }

  /** pg-boss ignores both outcomes once the job has gone to a later attempt. If neither arrives, the heartbeat lapses. */
  async #hold(job: Job<RunAttempt>, handler: RunHandler): Promise<void> {
    await handler({ ...job.data, attempt: job.retryCount })
      .then(
        () => this.#boss.deleteJob(RUNS, job),
        () => this.#boss.fail(RUNS, job),
      )
      .catch(this.#warn);
    this.#held.delete(job);
  }

  readonly #warn = (error: unknown): void => this.#log.warn({ error }, 'job failed');
}
