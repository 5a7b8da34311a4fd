import type { Context } from 'hono';
import type { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from '../refusal.ts';

/** So many turns for each key in a window of time. Each replica counts for itself. */
export class RateLimit {
  readonly #window: { points: number; duration: number };
  readonly #cause: string;
  #counts: RateLimiterMemory | undefined;

  constructor(turns: number, seconds: number, cause = 'Too many requests came.') {
    this.#window = { points: turns, duration: seconds };
    this.#cause = cause;
  }

  /** Takes a turn, or refuses the request. */
  async take(c: Context, key: string): Promise<void> {
    this.#refuseIfOver(c, await this.#count(key));
  }

  /** Takes a turn, and says whether there was one left. */
  async admits(key: string): Promise<boolean> {
    return (await this.#count(key)).consumedPoints <= this.#window.points;
  }

  /** Refuses the request if `take` has refused one in this window. */
  async check(c: Context, key: string): Promise<void> {
    const used = await this.#counts?.get(key);
    if (used) this.#refuseIfOver(c, used);
  }

  async giveBack(key: string): Promise<void> {
    await this.#counts?.reward(key);
  }

  async #count(key: string): Promise<RateLimiterRes> {
    // Loaded here, because a laptop may never limit anybody.
    const library = await import('rate-limiter-flexible');
    this.#counts ??= new library.RateLimiterMemory(this.#window);
    return this.#counts.penalty(key);
  }

  #refuseIfOver(c: Context, { consumedPoints, msBeforeNext }: RateLimiterRes): void {
    if (consumedPoints <= this.#window.points) return;
    const seconds = Math.max(1, Math.ceil(msBeforeNext / 1000));
    c.header('Retry-After', String(seconds));
    throw new Refusal(429, `${this.#cause} Try again in ${seconds} s.`);
  }
}
