import type { Engagement } from '../core/engagement.ts';
import { INITIAL_FINDINGS_STATE } from '../core/findings/findings-api.ts';
import { INITIAL_IDENTITIES_STATE } from '../core/identities/identities-api.ts';
import { INITIAL_WORKBENCH_STATE } from '../core/workbench-api.ts';
import { INITIAL_PAGE_STATE } from '../core/page/api.ts';
import { INITIAL_CALLBACK_STATE } from '../core/callbacks/api.ts';
import type { WorkerState } from '../core/worker-api.ts';

type Revision = Extract<keyof WorkerState, `${string}Revision`>;
type Listener = (changes: Partial<WorkerState>) => void;

/** Busy fields change thousands of times a second, far faster than a view can use. */
const BUSY_MS = 100;

/** What the views and the toolbar show. */
export class State {
  readonly current: WorkerState;
  readonly #listeners = new Set<Listener>();
  #busy = new Map<object | Revision, () => Partial<WorkerState>>();

  constructor(engagement: Engagement) {
    this.current = {
      ...INITIAL_WORKBENCH_STATE,
      ...INITIAL_FINDINGS_STATE,
      ...INITIAL_IDENTITIES_STATE,
      ...INITIAL_PAGE_STATE,
      ...INITIAL_CALLBACK_STATE,
      engagement,
      engagements: [],
      seenHosts: [],
      recordedTabs: [],
      link: { status: 'unpaired' },
      model: null,
      outsideAgent: null,
      sessions: [],
      approvals: [],
      grants: [],
      tasks: [],
      problems: [],
      attachments: [],
      transfer: null,
      exchangeCount: 0,
      trafficRevision: 0,
      auditRevision: 0,
      secretsRevision: 0,
      shelfRevision: 0,
    };
  }

  set(changes: Partial<WorkerState>): void {
    Object.assign(this.current, changes);
    for (const listener of this.#listeners) listener(changes);
  }

  /** Publishes shortly, once for all the calls that one owner makes meanwhile. */
  setSoon(owner: object | Revision, changes: () => Partial<WorkerState>): void {
    if (this.#busy.size === 0) setTimeout(() => this.flush(), BUSY_MS);
    this.#busy.set(owner, changes);
  }

  /** Has the views read these lists again. */
  raise(...revisions: Revision[]): void {
    this.set(this.#raised(revisions));
  }

  raiseSoon(revision: Revision): void {
    this.setSoon(revision, () => this.#raised([revision]));
  }

  flush(): void {
    const busy = this.#busy;
    this.#busy = new Map();
    for (const changes of busy.values()) this.set(changes());
  }

  subscribe(listener: Listener, until?: AbortSignal): void {
    this.#listeners.add(listener);
    until?.addEventListener('abort', () => this.#listeners.delete(listener));
    listener(this.current);
  }

  #raised(revisions: readonly Revision[]): Partial<WorkerState> {
    return Object.fromEntries(revisions.map((revision) => [revision, this.current[revision] + 1]));
  }
}
