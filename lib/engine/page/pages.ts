import { Cancelled } from '../../core/errors.ts';
import type { PageState } from '../../core/page/api.ts';
import { ruleForUrl } from '../../core/scope/rule.ts';
import type { Desk } from '../desk.ts';
import type { Warrant } from '../egress/egress.ts';
import { AgentTab } from './agent-tab.ts';
import { Errands } from './errands.ts';
import type { Blocked, FencedTab, TabOptions } from './fenced-tab.ts';
import { Tab } from './tab.ts';

const MOST_HOSTS = 200;

/** The tabs that tools drive. */
export class Pages {
  readonly agentTab: AgentTab;
  readonly errands: Errands;
  readonly #desk: Desk;
  readonly #blocked = new Map<string, PageState['blockedHosts'][number]>();
  readonly #open = new Set<Tab>();

  constructor(desk: Desk) {
    this.#desk = desk;
    this.agentTab = new AgentTab(desk, (options) => this.#create(options));
    this.errands = new Errands(desk.reporting);
  }

  /** A tab for one job. */
  async open(warrant: Warrant, options: TabOptions = {}): Promise<FencedTab> {
    warrant.signal.throwIfAborted();
    const tab = await this.#create(options);
    await using failed = new AsyncDisposableStack();
    await failed.use(tab).lend(warrant);
    failed.move();
    return tab;
  }

  /** A tab that sends nothing until it is lent a warrant. */
  async #create(options: TabOptions): Promise<Tab> {
    const { identities } = this.#desk.workspace;
    const identity = options.identity === undefined ? undefined : identities.canonical(options.identity);
    const sites = identity === undefined ? [] : identities.sitesOf(identity);
    const onBlocked = (blocked: Blocked): void => {
      this.#count(blocked);
      options.onBlocked?.(blocked);
    };
    const tab = new Tab(this.#desk, sites, { ...options, identity, onBlocked });
    this.#open.add(tab);
    tab.closed.addEventListener('abort', () => this.#open.delete(tab));
    try {
      await tab.open();
    } catch (error) {
      await tab[Symbol.asyncDispose]();
      throw error;
    }
    tab.closed.throwIfAborted();
    return tab;
  }

  #count({ url, resourceType }: Blocked): void {
    const rule = this.#desk.workspace.scope.check(url).suggestion && ruleForUrl(url);
    if (!rule || (!this.#blocked.has(rule) && this.#blocked.size >= MOST_HOSTS)) return;
    const { count = 0, types = [] } = this.#blocked.get(rule) ?? {};
    this.#blocked.set(rule, { rule, count: count + 1, types: [...new Set([...types, resourceType])] });
    this.#publish();
  }

  #publish(): void {
    this.#desk.reporting.state.setSoon(this, () => ({ blockedHosts: [...this.#blocked.values()] }));
  }

  /** Closes every tab: at Stop, and when the engagement is left. */
  async closeAll(): Promise<void> {
    const reason = new Cancelled("Sidescope's tab was closed, by Stop or by a change of engagement.");
    this.#blocked.clear();
    this.#publish();
    await Promise.all(Array.from(this.#open, (tab) => tab.close(reason)));
  }
}
