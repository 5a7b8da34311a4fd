import type { Context } from 'hono';
import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from '../refusal.ts';

/** So many turns for each key in a window of time. Each replica counts for itself. */
export class RateLimit {
  readonly #turns: RateLimiterMemory;
  readonly #cause: string;

  constructor(turns: number, seconds: number, cause: string) {
    this.#turns = new RateLimiterMemory({ points: turns, duration: seconds });
    this.#cause = cause;
  }

  /** Takes a turn, or refuses the request. */
  async take(c: Context, key: string): Promise<void> {
    this.#refuseIfOver(c, await this.#turns.penalty(key));
  }

  /** Refuses the request if `take` has refused one in this window. */
  async check(c: Context, key: string): Promise<void> {
    const used = await this.#turns.get(key);
    if (used) this.#refuseIfOver(c, used);
  }

  async giveBack(key: string): Promise<void> {
    await this.#turns.reward(key);
  }

  #refuseIfOver(c: Context, { consumedPoints, msBeforeNext }: RateLimiterRes): void {
    if (consumedPoints <= this.#turns.points) return;
    const seconds = Math.max(1, Math.ceil(msBeforeNext / 1000));
    c.header('Retry-After', String(seconds));
    throw new Refusal(429, `${this.#cause} Try again in ${seconds} s.`);
  }
}
