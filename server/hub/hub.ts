import type { Logger } from 'pino';
import { Changes } from '../changes.ts';
import type { Backend } from '../cluster/backend.ts';
import { Dropped } from '../cluster/requests.ts';
import { Refusal } from '../refusal.ts';
import type { SessionRow } from '../store/schema.ts';
import type { SessionRef } from '../store/session-ref.ts';
import { DatabaseAway } from '../store/storage.ts';
import type { Browser } from './browser.ts';
import { choose, Directory, type Listing, type Route } from './directory.ts';
import { Switchboard } from './switchboard.ts';

/** Long enough for a browser that is just starting to dial. */
const FIRST_WAIT_MS = 3000;
/** A worker that was killed sleeps until its alarm, which takes up to 30 s. */
const REVIVAL_WAIT_MS = 45_000;
/** A browser that has been away for longer than this was closed, and is not waited for. */
const RECENT_MS = 2 * 60_000;
const DATABASE_RETRY_MS = 1000;

export class ShuttingDown extends Refusal {
  constructor() {
    super(503, 'The agent server shut down before the browser answered.');
  }
}

/** Finds the browser that runs each session's tools, among those of its account on all replicas. */
export class Hub {
  readonly switchboard: Switchboard;
  readonly #directory: Directory;
  /** By account. */
  readonly #changes = new Changes();
  readonly #droppedAt = new Map<string, number>();
  readonly #closed = new AbortController();
  #gapAt = -Infinity;

  constructor(backend: Backend, log: Logger) {
    this.#directory = new Directory(backend.storage.db);
    this.switchboard = new Switchboard(backend, this.#directory, log);
    this.switchboard.news.subscribe(({ account, change }) => {
      if (change === 'dropped') this.#droppedAt.set(account, Date.now());
      this.#changes.notify(account);
    });
    backend.cluster.onGap(() => {
      this.#gapAt = Date.now();
      this.#changes.notifyAll();
    });
  }

  /** Those whose streams are on this replica. */
  get connectionCount(): number {
    return this.switchboard.size;
  }

  close(): void {
    this.#closed.abort(new ShuttingDown());
    this.switchboard.close();
  }

  /** Call it once a claim is stored. `earlier` is the connection that it displaced. */
  claimed({ account, sessionId }: SessionRef, earlier: string | null): void {
    if (earlier !== null) this.switchboard.release(earlier, sessionId);
    this.switchboard.news.publish({ account, change: 'claimed' });
  }

  /** Gives the means to say which connection each of the account's claimed sessions goes to now. */
  async holders(account: string): Promise<(session: SessionRow) => string | undefined> {
    const listings = this.#live(await this.#directory.of(account));
    return ({ connection_id: claimer, holder }) =>
      holder === null ? undefined : choose(listings, claimer, holder)?.id;
  }

  async find(route: Route): Promise<Browser | undefined> {
    const { listings, claimer } = await this.#directory.around(route);
    const listing = choose(this.#live(listings), claimer, route.device);
    return listing?.ready ? this.switchboard.reach(listing) : undefined;
  }

  /** Gives `undefined` if no browser turns up in time, and throws if `signal` aborts. */
  async wait(route: Route, waitMs: number, signal?: AbortSignal): Promise<Browser | undefined> {
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), waitMs).unref();
    const over = AbortSignal.any(signal ? [giveUp.signal, signal] : [giveUp.signal]);
    const browser = await this.#until(route, () => this.find(route), over).finally(() => clearTimeout(timer));
    signal?.throwIfAborted();
    return browser;
  }

  /** For a caller who is waiting for an answer. */
  async expect(route: Route, signal?: AbortSignal): Promise<Browser> {
    const over = AbortSignal.any([this.#closed.signal, ...(signal ? [signal] : [])]);
    const isRecent = (): boolean =>
      Date.now() - Math.max(this.#droppedAt.get(route.account) ?? -Infinity, this.#gapAt) < RECENT_MS;
    let browser = await this.wait(route, FIRST_WAIT_MS, over);
    if (!browser && isRecent()) browser = await this.wait(route, REVIVAL_WAIT_MS - FIRST_WAIT_MS, over);
    if (browser) return browser;
    throw new Refusal(
      503,
      'No browser is connected to the agent server. Run "sidescope start", or open the browser in which Sidescope is paired, and try again.',
    );
  }

  /** For a request that is safe to repeat: if the connection drops under it, the next one is asked. */
  async ask<T>(route: Route, request: (browser: Browser) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const browser = await this.expect(route, signal);
    try {
      return await request(browser);
    } catch (error) {
      if (!(error instanceof Dropped)) throw error;
      return request(await this.expect(route, signal));
    }
  }

  /** Resolves with the connection that claims the session away from `from`, or with nothing once `signal` aborts. */
  claimedAway(session: SessionRef, from: Browser, signal: AbortSignal): Promise<Listing | undefined> {
    const look = async (): Promise<Listing | undefined> => {
      const { listings, claimer } = await this.#directory.around(session);
      return this.#live(listings).find(({ id }) => id === claimer && id !== from.id);
    };
    return this.#until(session, look, signal);
  }

  #live(listings: Listing[]): Listing[] {
    return listings.filter((listing) => !this.switchboard.hasEnded(listing));
  }

  /** A database that is away is waited for, like a browser. */
  #until<T>({ account }: SessionRef, look: () => Promise<T | undefined>, signal: AbortSignal): Promise<T | undefined> {
    const lookAgain = (error: unknown): undefined => {
      if (!(error instanceof DatabaseAway)) throw error;
      setTimeout(() => this.#changes.notify(account), DATABASE_RETRY_MS).unref();
    };
    return this.#changes.until(() => look().catch(lookAgain), signal, account);
  }
}
