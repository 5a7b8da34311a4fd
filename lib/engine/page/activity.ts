import { sleep } from '../../core/waiting.ts';
import type { Settling } from './fenced-tab.ts';

const QUIET_MS = 120;
const LIMIT_MS = 5000;
/** However long its requests wait for their turn. */
const LONGEST_MS = 120_000;
const LOOK_MS = 15;

/** What a page has under way. */
export class Activity {
  /** Requests that have not been answered, and those of them whose wait does not count against the limit. */
  open = 0;
  waiting = 0;
  loading = false;
  #lastAt = 0;

  touch(): void {
    this.#lastAt = performance.now();
  }

  /**
   * Gives false if the time ran out first. `check` throws to end the wait.
   * `catchUp` resolves once the page has run what it had queued, which on a busy machine outlasts any quiet time.
   */
  async settle(settling: Settling, check: () => void, catchUp: () => Promise<unknown>): Promise<boolean> {
    const { quietMs = QUIET_MS, limitMs = LIMIT_MS } = settling;
    const isQuiet = (): boolean => this.open === 0 && !this.loading && performance.now() - this.#lastAt >= quietMs;
    const start = performance.now();
    let spent = 0;
    this.touch();
    while (spent < limitMs && performance.now() - start < LONGEST_MS) {
      check();
      const before = performance.now();
      if (isQuiet()) {
        await catchUp();
        if (isQuiet()) return true;
      }
      await sleep(LOOK_MS);
      if (this.waiting === 0) spent += performance.now() - before;
    }
    return false;
  }
}
