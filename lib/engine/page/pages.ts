import type { Desk } from '../desk.ts';
import type { Warrant } from '../egress/egress.ts';
import type { FencedTab, TabOptions } from './fenced-tab.ts';

/** The tabs that tools drive. */
export class Pages {
  constructor(_: Desk) {}

  /** A tab for one job. */
  open(_warrant: Warrant, _options: TabOptions = {}): Promise<FencedTab> {
    return Promise.reject(new Error('This build cannot open a fenced tab.'));
  }

  /** Closes every tab: at Stop, and when the engagement is left. */
  async closeAll(): Promise<void> {}
}
