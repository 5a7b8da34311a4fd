import { ruleForUrl } from '../core/scope/rule.ts';
import type { Scope } from '../core/scope/scope.ts';
import type { EngagementDb } from '../platform/storage/engagement-db.ts';
import type { Reporting } from './problems.ts';

const MOST_HOSTS = 1000;
const SAVE_MS = 1000;

export interface SeenHost {
  rule: string;
  count: number;
}

/** All that is kept of out-of-scope traffic: how often each host was contacted. */
export class SeenHosts {
  readonly #hosts: Map<string, SeenHost>;
  readonly #unsaved = new Set<SeenHost>();
  readonly #db: EngagementDb;
  readonly #scope: () => Scope;
  readonly #reporting: Reporting;

  constructor(stored: readonly SeenHost[], db: EngagementDb, scope: () => Scope, reporting: Reporting) {
    this.#hosts = new Map(stored.map((host) => [host.rule, host]));
    this.#db = db;
    this.#scope = scope;
    this.#reporting = reporting;
  }

  count(url: string): void {
    const rule = ruleForUrl(url);
    if (rule === undefined || (!this.#hosts.has(rule) && this.#hosts.size >= MOST_HOSTS)) return;
    const host = this.#hosts.get(rule) ?? { rule, count: 0 };
    host.count++;
    this.#hosts.set(rule, host);
    if (this.#unsaved.size === 0)
      setTimeout(() => this.#reporting.problems.watch('save the hosts seen', this.save()), SAVE_MS);
    this.#unsaved.add(host);
    this.publish();
  }

  /** Most contacted first, without those that a rule has since decided. */
  list(): SeenHost[] {
    const undecided = ({ rule }: SeenHost): boolean => this.#scope().check(`https://${rule}/`).suggestion !== undefined;
    return [...this.#hosts.values()].filter(undecided).toSorted((a, b) => b.count - a.count);
  }

  publish(): void {
    this.#reporting.state.setSoon(this, () => ({ seenHosts: this.list() }));
  }

  async save(): Promise<void> {
    const hosts = [...this.#unsaved];
    this.#unsaved.clear();
    await this.#db.write(hosts.map((put) => ({ store: 'seenHosts', put })));
  }
}
