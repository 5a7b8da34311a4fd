import type { HttpRequest, NewExchange } from '../../core/exchange.ts';
import { applyCredentials } from '../../core/identities/apply.ts';
import type { IdentityRow } from '../../core/identities/identities-api.ts';
import { describeHeld, expiryOf, siteFor, takeReceived } from '../../core/identities/jar.ts';
import { isNobody } from '../../core/identities/names.ts';
import { NOBODY, type Site, type StoredIdentity } from '../../core/identities/stored.ts';
import type { EngagementDb } from '../../platform/storage/engagement-db.ts';
import type { Reporting } from '../problems.ts';
import { Matrices } from './matrices.ts';

const MOST_IDENTITIES = 50;

const keyOf = (name: string): string => name.trim().toLowerCase();

/** An engagement's saved users. Each has a jar of its own, and none of them touches the browser's. */
export class Identities {
  readonly matrices: Matrices;
  readonly #db: EngagementDb;
  readonly #reporting: Reporting;
  readonly #saved: Map<string, StoredIdentity>;
  readonly #borrowed = new Map<string, Site[]>();

  private constructor(db: EngagementDb, reporting: Reporting, stored: readonly StoredIdentity[]) {
    this.#db = db;
    this.#reporting = reporting;
    this.#saved = new Map(stored.map((identity) => [keyOf(identity.name), identity]));
    this.matrices = new Matrices(db, reporting.state);
  }

  static async open(db: EngagementDb, reporting: Reporting): Promise<Identities> {
    return new Identities(db, reporting, await db.read.getAll('identities'));
  }

  all(): StoredIdentity[] {
    return [...this.#saved.values()].toSorted((a, b) => a.name.localeCompare(b.name));
  }

  list(): IdentityRow[] {
    return this.all().map(({ name, role, savedAt, checked, sites }) => ({
      name,
      role,
      savedAt,
      checked,
      origins: sites.map(({ origin }) => origin),
      holds: describeHeld(sites),
      expiresAt: expiryOf(sites),
    }));
  }

  find(name: string): StoredIdentity | undefined {
    return this.#saved.get(keyOf(name));
  }

  require(name: string): StoredIdentity {
    const identity = this.find(name);
    if (identity) return identity;
    const known = [...this.all().map((each) => each.name), NOBODY].join(', ');
    throw new Error(`There is no identity named "${name.slice(0, 60)}". Use one of ${known}, or call save_identity.`);
  }

  /** The name as it was saved, for labelling an exchange. Throws for an unknown one. */
  canonical(name: string): string {
    if (isNobody(name)) return NOBODY;
    return this.#borrowed.has(keyOf(name)) ? keyOf(name) : this.require(name).name;
  }

  sitesOf(name: string): readonly Site[] {
    return isNobody(name) ? [] : (this.#borrowed.get(keyOf(name)) ?? this.require(name).sites);
  }

  apply(name: string, request: HttpRequest): HttpRequest {
    return applyCredentials(request, this.sitesOf(name), Date.now());
  }

  async absorb(name: string, exchange: NewExchange): Promise<void> {
    const identity = this.find(name);
    const sites = identity?.sites ?? this.#borrowed.get(keyOf(name));
    if (!sites) return;
    const before = JSON.stringify(sites);
    const site = siteFor(sites, exchange.request.url);
    takeReceived(site, exchange);
    if (describeHeld([site]).length === 0) sites.splice(sites.indexOf(site), 1);
    if (identity && JSON.stringify(sites) !== before) await this.save(identity);
  }

  /** Lets orders name a session from the traffic that is not saved. It is kept in memory only. */
  borrow(name: string, sites: Site[]): void {
    this.#borrowed.set(keyOf(name), sites);
  }

  async save(identity: StoredIdentity): Promise<void> {
    if (!this.find(identity.name) && this.#saved.size >= MOST_IDENTITIES)
      throw new Error(`An engagement holds at most ${MOST_IDENTITIES} identities. Delete one first.`);
    await this.#db.write([{ store: 'identities', put: identity }]);
    this.#saved.set(keyOf(identity.name), identity);
    this.#publish();
  }

  update(name: string, changes: Pick<StoredIdentity, 'role' | 'checked'>): Promise<void> {
    return this.save(Object.assign(this.require(name), changes));
  }

  async delete(name: string): Promise<void> {
    await this.#db.write([{ store: 'identities', delete: this.require(name).name }]);
    this.#saved.delete(keyOf(name));
    this.#publish();
  }

  #publish(): void {
    this.#reporting.state.raiseSoon('identitiesRevision');
  }
}
