import type { Desk } from '../desk.ts';

/** The tabs that tools drive. */
export class Pages {
  constructor(_: Desk) {}

  /** Closes every tab: at Stop, and when the engagement is left. */
  async closeAll(): Promise<void> {}
}
