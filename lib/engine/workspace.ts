import type { CustomCheck } from '../core/checks/custom.ts';
import type { Engagement } from '../core/engagement.ts';
import { Denied } from '../core/errors.ts';
import type { Annotation, Exchange, ExchangeSummary } from '../core/exchange.ts';
import type { Finding } from '../core/findings/finding.ts';
import { compileScope, type Scope } from '../core/scope/scope.ts';
import type { Reader, TrafficStore } from '../core/traffic/store.ts';
import { Serial } from '../core/waiting.ts';
import { type EngagementDb, openEngagementDb } from '../platform/storage/engagement-db.ts';
import { openTrafficStore } from '../platform/traffic/open.ts';
import { AuditLog } from './audit-log.ts';
import { Drafts } from './drafts.ts';
import { Checks } from './findings/checks.ts';
import { Counters } from './findings/counters.ts';
import { Findings } from './findings/findings.ts';
import { Notes } from './findings/notes.ts';
import { Reports } from './findings/reports.ts';
import { History } from './history.ts';
import { Identities } from './identities/identities.ts';
import type { Reporting } from './problems.ts';
import { SecretStore } from './secret-store.ts';
import { type SeenHost, SeenHosts } from './seen-hosts.ts';
import { Shelf } from './shelf.ts';
import { SiteMap } from './site-map.ts';

interface Stores {
  db: EngagementDb;
  traffic: TrafficStore;
  audit: AuditLog;
  secrets: SecretStore;
  seen: readonly SeenHost[];
  identities: Identities;
  counters: Counters;
  findings: readonly Finding[];
  checks: readonly CustomCheck[];
}

/** The open engagement: its settings and everything that is stored for it. Nothing here is shared with another. */
export class Workspace {
  readonly db: EngagementDb;
  readonly traffic: TrafficStore;
  readonly audit: AuditLog;
  readonly secrets: SecretStore;
  readonly history: History;
  readonly seenHosts: SeenHosts;
  readonly siteMap: SiteMap;
  readonly drafts: Drafts;
  readonly identities: Identities;
  readonly counters: Counters;
  readonly findings: Findings;
  readonly checks: Checks;
  readonly notes = new Notes(this);
  readonly reports: Reports;
  readonly payloadLists: Shelf<'payloadLists'>;
  readonly scanConfigs: Shelf<'scanConfigs'>;
  readonly scripts: Shelf<'scripts'>;
  readonly #annotating = new Serial();
  engagement: Engagement;
  scope: Scope = compileScope([]);
  reader: Reader;
  #scopeKey = '';

  private constructor(engagement: Engagement, stores: Stores, reporting: Reporting) {
    const { db, traffic, audit, secrets, seen } = stores;
    this.db = db;
    this.traffic = traffic;
    this.audit = audit;
    this.secrets = secrets;
    this.history = new History(traffic, secrets, reporting);
    this.seenHosts = new SeenHosts(seen, db, () => this.scope, reporting);
    this.siteMap = new SiteMap(db, traffic, secrets.lens, reporting.state);
    this.drafts = new Drafts(db, reporting.state);
    this.identities = stores.identities;
    this.counters = stores.counters;
    this.findings = new Findings(stores.findings, this, reporting.state);
    this.checks = new Checks(stores.checks, this, reporting.problems);
    this.history.onReplaced = (id) => this.checks.arrived(id);
    this.reports = new Reports(this, reporting.state);
    this.payloadLists = new Shelf('payloadLists', 'payload list', db, reporting.state);
    this.scanConfigs = new Shelf('scanConfigs', 'scan configuration', db, reporting.state);
    this.scripts = new Shelf('scripts', 'script', db, reporting.state);
    this.engagement = engagement;
    this.reader = { sees: () => false, lens: secrets.lens };
  }

  /** Its scope is empty until `configure`. */
  static async open(engagement: Engagement, reporting: Reporting): Promise<Workspace> {
    const [db, traffic] = await Promise.all([openEngagementDb(engagement.id), openTrafficStore(engagement.id)]);
    const [audit, stored, seen, identities, counters, findings, checks] = await Promise.all([
      AuditLog.open(db, reporting.state),
      db.read.getAll('secrets'),
      db.read.getAll('seenHosts'),
      Identities.open(db, reporting),
      Counters.open(db),
      db.read.getAll('findings'),
      db.read.getAll('checks'),
    ]);
    const secrets = new SecretStore(stored, db, reporting.state);
    return new Workspace(
      engagement,
      { db, traffic, audit, secrets, seen, identities, counters, findings, checks },
      reporting,
    );
  }

  configure(engagement: Engagement, agentUrls: readonly string[]): void {
    this.engagement = engagement;
    const key = JSON.stringify([engagement.scope, agentUrls]);
    if (key === this.#scopeKey) return;
    const scope = compileScope(engagement.scope, ...agentUrls);
    this.#scopeKey = key;
    this.scope = scope;
    this.reader = { sees: (url) => scope.includes(url), lens: this.secrets.lens };
    this.seenHosts.publish();
  }

  /** An exchange in or out of scope. */
  async requireForTester(id: number): Promise<Exchange> {
    const exchange = await this.traffic.get(id);
    if (!exchange) throw new Error(`There is no exchange #${id} in this engagement.`);
    return exchange;
  }

  /** An exchange that is in scope now, which is all that tools may read or replay. */
  async requireInScope(id: number): Promise<Exchange> {
    return this.#inScope(id, await this.traffic.get(id), ({ request }) => request.url);
  }

  summaryInScope(id: number): ExchangeSummary {
    return this.#inScope(id, this.traffic.summary(id), ({ url }) => url);
  }

  /** Sets the fields that `change` gives. An empty text or list clears its field. */
  annotate(id: number, change: (current: Annotation) => Annotation): Promise<void> {
    return this.#annotating.run(async () => {
      const current = this.traffic.summary(id)?.annotation ?? {};
      const { comment = current.comment, status = current.status, tags = current.tags ?? [] } = change(current);
      const distinct = [...new Set(tags.map((tag) => tag.trim()).filter(Boolean))];
      await this.traffic.annotate(id, {
        ...(comment && { comment }),
        ...(status && { status }),
        ...(distinct.length > 0 && { tags: distinct }),
      });
      this.history.publish();
    });
  }

  #inScope<Found>(id: number, found: Found | undefined, urlOf: (found: Found) => string): Found {
    if (!found) throw new Error(`There is no exchange #${id}. Find ids with search_traffic.`);
    if (!this.scope.includes(urlOf(found))) throw new Denied(`#${id} is out of scope now, so it cannot be used.`);
    return found;
  }

  async close(): Promise<void> {
    this.history.close();
    this.checks.close();
    await Promise.allSettled([this.seenHosts.save(), this.secrets.save()]);
    await this.db.close();
    this.traffic.close();
  }
}
