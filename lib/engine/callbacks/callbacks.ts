import { asExchange } from '../../core/callbacks/as-exchange.ts';
import { newKey, unseal } from '../../core/callbacks/seal.ts';
import type { Interaction, StoredCallback } from '../../core/callbacks/stored.ts';
import { batched, sleep, unlessAborted } from '../../core/waiting.ts';
import type { EngagementDb } from '../../platform/storage/engagement-db.ts';
import {
  ADDRESS_LIFE_MS,
  addressReply,
  type CallbackAddress,
  collectReply,
  MOST_ADDRESSES_AT_ONCE,
  MOST_INTERACTIONS_EACH,
  publicKey,
  type SealedInteraction,
} from '../../protocol/callbacks.ts';
import type { Desk } from '../desk.ts';

const POLL_MS = 400;
const DAY_MS = 24 * 3600_000;

export interface Called extends CallbackAddress {
  /** With real values, oldest first. */
  interactions: readonly Interaction[];
}

/** Forgets a job's addresses that have expired. Until then a target may call late. A day allows for two clocks. */
export async function forgetUncalled(db: EngagementDb): Promise<void> {
  const madeBefore = Date.now() - ADDRESS_LIFE_MS - DAY_MS;
  const dead = (await db.read.getAll('callbacks')).filter(
    ({ bulk, interactions, createdAt }) => bulk && interactions.length === 0 && createdAt < madeBefore,
  );
  await db.write(dead.map(({ id }) => ({ store: 'callbacks', delete: id })));
}

/** The engagement's addresses on the agent server's listener, and what they have received. */
export class Callbacks {
  readonly #desk: Desk;
  #sweptAt = 0;
  /** Fetches what the server holds. Callers that arrive together share one trip. */
  readonly collect = batched<void>(() => this.#collectAll());

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  /** False while the listener is off, or the agent server is not connected. */
  get isOn(): boolean {
    const { link, callbackListener } = this.#desk.reporting.state.current;
    return link.status === 'connected' && callbackListener !== null;
  }

  async create(count: number, { label, bulk }: Pick<StoredCallback, 'label' | 'bulk'>): Promise<CallbackAddress[]> {
    const { db, engagement } = this.#desk.workspace;
    const key = await newKey();
    const made: CallbackAddress[] = [];
    for (let asked = 0; asked < count; asked += MOST_ADDRESSES_AT_ONCE) {
      const some = Math.min(count - asked, MOST_ADDRESSES_AT_ONCE);
      const body = { inbox: engagement.id, key: publicKey.parse(key), count: some };
      const reply = await this.#desk.hooks.server().request('POST', '/callbacks/addresses', { body });
      made.push(...addressReply.parse(reply).addresses);
    }
    const shared = { label, bulk, key, createdAt: Date.now(), interactions: [] };
    await db.write(made.map((address) => ({ store: 'callbacks', put: { ...address, ...shared } })));
    this.#publish();
    return made;
  }

  /** Gives those of the addresses that have been called, as soon as all of them have, or else after `ms`. */
  async wait(ids: readonly string[], ms: number, signal: AbortSignal): Promise<Called[]> {
    const { db } = this.#desk.workspace;
    const called = async (): Promise<Called[]> => {
      const rows = await Promise.all(ids.map((id) => db.read.get('callbacks', id)));
      return rows.filter((row) => row !== undefined).filter(({ interactions }) => interactions.length > 0);
    };
    await this.collectUntil(async () => (await called()).length === ids.length, ms, signal);
    return called();
  }

  /** Collects at least once, and then until `isDone` or until `ms` have passed. */
  async collectUntil(isDone: () => Promise<boolean>, ms: number, signal: AbortSignal): Promise<void> {
    const deadline = Date.now() + ms;
    for (;;) {
      await unlessAborted(this.collect(), signal);
      if (Date.now() >= deadline || (await isDone())) return;
      await sleep(Math.min(POLL_MS, deadline - Date.now()), signal);
    }
  }

  /** The server deletes an interaction only when it is told that it has been stored here. */
  async #collectAll(): Promise<void> {
    let kept: string[] = [];
    do {
      const body = { inbox: this.#desk.workspace.engagement.id, kept };
      const reply = await this.#desk.hooks.server().request('POST', '/callbacks/collect', { body });
      const { interactions } = collectReply.parse(reply);
      for (const interaction of interactions) await this.#keep(interaction);
      kept = interactions.map(({ id }) => id);
    } while (kept.length > 0);
    if (Date.now() < this.#sweptAt + DAY_MS) return;
    this.#sweptAt = Date.now();
    await forgetUncalled(this.#desk.workspace.db);
  }

  async #keep({ id, addressId, sealed }: SealedInteraction): Promise<void> {
    const { db, secrets } = this.#desk.workspace;
    const row = await db.read.get('callbacks', addressId);
    if (!row || row.interactions.length >= MOST_INTERACTIONS_EACH) return;
    if (row.interactions.some((earlier) => earlier.id === id)) return;
    const received = await unseal(sealed, row.key).catch(() => undefined);
    if (!received) {
      return this.#desk.reporting.problems.raise('callback', `A request to ${row.url} arrived damaged, and is lost.`);
    }
    const interaction = { ...received, id };
    secrets.vault.learn(asExchange(row.url, interaction));
    await secrets.save();
    await db.write([{ store: 'callbacks', put: { ...row, interactions: [...row.interactions, interaction] } }]);
    this.#publish();
  }

  #publish(): void {
    this.#desk.reporting.state.raise('callbacksRevision');
  }
}
