import type { Database, Tables } from '../store/schema.ts';
import { keyOf, type SessionRef } from '../store/session-ref.ts';

export type Listing = Tables['connections'];

/** A session, and the device that it is bound to, if any. */
export interface Route extends SessionRef {
  device: string | null;
}

/** Where each browser is connected, for all replicas to see. */
export class Directory {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add(listing: Listing): Promise<void> {
    await this.#db.insertInto('connections').values(listing).execute();
  }

  async markReady(id: string): Promise<void> {
    await this.#db.updateTable('connections').set({ ready: 1 }).where('id', '=', id).execute();
  }

  async remove(id: string): Promise<void> {
    await this.#db.deleteFrom('connections').where('id', '=', id).execute();
  }

  /** Removes what dead replicas left, and gives its accounts. Asking who is alive comes second, to spare a new one. */
  async sweep(alive: () => Promise<string[]>): Promise<string[]> {
    const listed = await this.#db.selectFrom('connections').select('replica').distinct().execute();
    const living = await alive();
    const dead = listed.map(({ replica }) => replica).filter((replica) => !living.includes(replica));
    if (dead.length === 0) return [];
    const removed = this.#db.deleteFrom('connections').where('replica', 'in', dead).returning('account');
    return [...new Set((await removed.execute()).map(({ account }) => account))];
  }

  get(id: string): Promise<Listing | undefined> {
    return this.#db.selectFrom('connections').selectAll().where('id', '=', id).executeTakeFirst();
  }

  of(account: string): Promise<Listing[]> {
    return this.#db.selectFrom('connections').selectAll().where('account', '=', account).execute();
  }

  /** The account's connections, and the id of the one that last claimed the session. */
  async around(session: SessionRef): Promise<{ listings: Listing[]; claimer: string | null }> {
    const claim = this.#db.selectFrom('sessions').select('connection_id').where('key', '=', keyOf(session));
    const own = this.#db.selectFrom('connections').where('account', '=', session.account);
    const listings = await own.selectAll().select(claim.as('claimer')).execute();
    return { listings, claimer: listings[0]?.claimer ?? null };
  }
}

/** The connection that claimed the session; else the newest of its device; else, with no device, the newest. */
export function choose(listings: Listing[], claimer: string | null, device: string | null): Listing | undefined {
  const fitting = listings.filter((listing) => listing.ready && (!device || listing.device === device));
  return listings.find(({ id }) => id === claimer) ?? fitting.toSorted((a, b) => b.opened_at - a.opened_at)[0];
}
