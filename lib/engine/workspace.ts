import type { Engagement } from '../core/engagement.ts';
import { Denied } from '../core/errors.ts';
import type { Exchange } from '../core/exchange.ts';
import { compileScope, type Scope } from '../core/scope/scope.ts';
import type { Reader, TrafficStore } from '../core/traffic/store.ts';
import { type EngagementDb, openEngagementDb } from '../platform/storage/engagement-db.ts';
import { openTrafficStore } from '../platform/traffic/open.ts';
import { AuditLog } from './audit-log.ts';
import { History } from './history.ts';
import type { Reporting } from './problems.ts';
import { SecretStore } from './secret-store.ts';
import { type SeenHost, SeenHosts } from './seen-hosts.ts';

interface Stores {
  db: EngagementDb;
  traffic: TrafficStore;
  audit: AuditLog;
  secrets: SecretStore;
  seen: readonly SeenHost[];
}

/** The open engagement: its settings and everything that is stored for it. Nothing here is shared with another. */
export class Workspace {
  readonly db: EngagementDb;
  readonly traffic: TrafficStore;
  readonly audit: AuditLog;
  readonly secrets: SecretStore;
  readonly history: History;
  readonly seenHosts: SeenHosts;
  engagement: Engagement;
  scope: Scope = compileScope([]);
  reader: Reader;
  #scopeKey = '';

  private constructor(engagement: Engagement, { db, traffic, audit, secrets, seen }: Stores, reporting: Reporting) {
    this.db = db;
    this.traffic = traffic;
    this.audit = audit;
    this.secrets = secrets;
    this.history = new History(traffic, secrets, reporting);
    this.seenHosts = new SeenHosts(seen, db, () => this.scope, reporting);
    this.engagement = engagement;
    this.reader = { sees: () => false, lens: secrets.lens };
  }

  /** Its scope is empty until `configure`. */
  static async open(engagement: Engagement, reporting: Reporting): Promise<Workspace> {
    const [db, traffic] = await Promise.all([openEngagementDb(engagement.id), openTrafficStore(engagement.id)]);
    const [audit, stored, seen] = await Promise.all([
      AuditLog.open(db, reporting.state),
      db.read.getAll('secrets'),
      db.read.getAll('seenHosts'),
    ]);
    const secrets = new SecretStore(stored, db, reporting.state);
    return new Workspace(engagement, { db, traffic, audit, secrets, seen }, reporting);
  }

  configure(engagement: Engagement, serverUrl: string | undefined): void {
    this.engagement = engagement;
    const key = JSON.stringify([engagement.scope, serverUrl]);
    if (key === this.#scopeKey) return;
    const scope = compileScope(engagement.scope, serverUrl);
    this.#scopeKey = key;
    this.scope = scope;
    this.reader = { sees: (url) => scope.includes(url), lens: this.secrets.lens };
    this.seenHosts.publish();
  }

  /** An exchange that is in scope now, which is all that tools may read or replay. */
  async requireInScope(id: number): Promise<Exchange> {
    const exchange = await this.traffic.get(id);
    if (!exchange) throw new Error(`There is no exchange #${id}. Find ids with search_traffic.`);
    if (!this.scope.includes(exchange.request.url))
      throw new Denied(`#${id} is out of scope now, so it cannot be used.`);
    return exchange;
  }

  async close(): Promise<void> {
    this.history.close();
    await Promise.allSettled([this.seenHosts.save(), this.secrets.save()]);
    await this.db.close();
    this.traffic.close();
  }
}
