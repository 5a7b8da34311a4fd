import { randomBytes, randomUUID } from 'node:crypto';
import { CompactEncrypt, importJWK } from 'jose';
import type { Logger } from 'pino';
import {
  ADDRESS_LIFE_DAYS,
  ADDRESS_LIFE_MS,
  type AddressOrder,
  COLLECTED_AT_ONCE,
  type CollectOrder,
  MOST_INTERACTIONS_EACH,
  publicKey,
  type ReceivedRequest,
  type SealedInteraction,
  SEALING,
} from '../../lib/protocol/callbacks.ts';
import { Refusal } from '../refusal.ts';
import type { Database } from '../store/schema.ts';
import type { CallbackTables } from './tables.ts';

export const ID_LENGTH = 24;
const MOST_ADDRESSES = 200_000;
const MOST_UNCOLLECTED = 2000;

/** Each device's addresses, and the sealed requests that wait for it. Nothing here can open one. */
export class CallbackStore {
  readonly #db: Database;
  readonly #log: Logger;

  constructor(db: Database, log: Logger) {
    this.#log = log;
    this.#db = db;
  }

  async create(device: string, { inbox, key, count }: AddressOrder): Promise<string[]> {
    await importJWK(key, SEALING.alg).catch(() => {
      throw new Refusal(400, 'The key is not a P-256 public key.');
    });
    if ((await this.#count('callback_addresses', device)) + count > MOST_ADDRESSES) {
      const limit = `${MOST_ADDRESSES} callback addresses in ${ADDRESS_LIFE_DAYS} days`;
      throw new Refusal(429, `A browser may make ${limit}. Use those that it has, or wait for some to expire.`);
    }
    const ids = Array.from({ length: count }, () => randomBytes(ID_LENGTH / 2).toString('hex'));
    const shared = { device, inbox, public_key: JSON.stringify(key), received: 0 };
    const rows = ids.map((id) => ({ id, ...shared, expires_at: Date.now() + ADDRESS_LIFE_MS }));
    await this.#db.insertInto('callback_addresses').values(rows).execute();
    return ids;
  }

  /** Stores nothing for an address that is unknown, has expired or has had its share. */
  async receive(addressId: string, request: ReceivedRequest): Promise<void> {
    // Counting first, in one statement, keeps to the share however many requests arrive together.
    const address = await this.#db
      .updateTable('callback_addresses')
      .set((row) => ({ received: row('received', '+', 1) }))
      .where('id', '=', addressId)
      .where('received', '<', MOST_INTERACTIONS_EACH)
      .where('expires_at', '>', Date.now())
      .returning(['device', 'inbox', 'public_key'])
      .executeTakeFirst();
    if (!address) return;
    const { device, inbox } = address;
    if ((await this.#count('callback_interactions', device)) >= MOST_UNCOLLECTED) {
      return this.#log.warn({ device, waiting: MOST_UNCOLLECTED }, 'callback dropped: too many are uncollected');
    }
    const sealed = await new CompactEncrypt(Buffer.from(JSON.stringify(request)))
      .setProtectedHeader(SEALING)
      .encrypt(publicKey.parse(JSON.parse(address.public_key)));
    const row = { id: randomUUID(), address_id: addressId, device, inbox, sealed, received_at: request.at };
    await this.#db.insertInto('callback_interactions').values(row).execute();
  }

  /** Oldest first. An interaction is given again until it is named in `kept`. */
  async collect(device: string, { inbox, kept }: CollectOrder): Promise<SealedInteraction[]> {
    if (kept.length > 0) {
      await this.#db.deleteFrom('callback_interactions').where('device', '=', device).where('id', 'in', kept).execute();
    }
    return this.#db
      .selectFrom('callback_interactions')
      .select(['id', 'address_id as addressId', 'sealed'])
      .where('device', '=', device)
      .where('inbox', '=', inbox)
      .orderBy('received_at')
      .limit(COLLECTED_AT_ONCE)
      .execute();
  }

  async dropExpired(): Promise<void> {
    const now = Date.now();
    await this.#db.deleteFrom('callback_addresses').where('expires_at', '<=', now).execute();
    await this.#db
      .deleteFrom('callback_interactions')
      .where('received_at', '<=', now - ADDRESS_LIFE_MS)
      .execute();
  }

  async #count(table: keyof CallbackTables, device: string): Promise<number> {
    const { total } = await this.#db
      .selectFrom(table)
      .select(({ fn }) => fn.countAll().as('total'))
      .where('device', '=', device)
      .executeTakeFirstOrThrow();
    return Number(total);
  }
}
