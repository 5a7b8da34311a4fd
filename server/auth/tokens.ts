import { hash, randomBytes, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { SelectQueryBuilder } from 'kysely';
import { z } from 'zod';
import { readPrivateFile, writePrivateFile } from '../private-file.ts';
import type { Database, Tables } from '../store/schema.ts';
import { OWNER_ACCOUNT } from './tables.ts';

/** The command line on the server's own machine, and the browser that `start` opens. */
export const OWNER_DEVICE = 'owner';
export const TOKEN_SHAPE = /^[\da-f]{64}$/;
const NOTE_USE_EVERY_MS = 60 * 60_000;

const ownerFile = z.object({ version: z.literal(1), token: z.string().min(32) });

/** Makes it on first use. */
export function loadOwnerToken(dataDir: string): string {
  const path = join(dataDir, 'owner-token.json');
  const saved = readPrivateFile(path, ownerFile);
  const token = saved?.token ?? newToken();
  if (!saved) writePrivateFile(path, { version: 1, token });
  return token;
}

/** Gives the new device's token, of which only the hash is kept. */
export async function addDevice(db: Database, account: string): Promise<string> {
  const token = newToken();
  const device = { id: randomUUID(), account, token_hash: digest(token), created_at: Date.now() };
  await db.insertInto('devices').values(device).execute();
  return token;
}

/** The join matters for a device that paired while its account was being revoked. */
export function activeDevices(db: Database): SelectQueryBuilder<Tables, 'devices' | 'accounts', object> {
  return db.selectFrom('devices').innerJoin('accounts', 'accounts.id', 'account').where('revoked_at', 'is', null);
}

/** A token stands for one device of one account. Only hashes are compared, so timing says nothing about a token. */
export class Tokens {
  readonly #db: Database;
  readonly #ownerHash: string | undefined;
  readonly #worked = new Set<string>();

  constructor(db: Database, ownerToken: string | undefined) {
    this.#db = db;
    this.#ownerHash = ownerToken && digest(ownerToken);
  }

  /** Whether it was good when this replica last saw it. That grants nothing. */
  hasWorked(token: string): boolean {
    const tokenHash = digest(token);
    return tokenHash === this.#ownerHash || this.#worked.has(tokenHash);
  }

  async callerOf(token: string): Promise<{ device: string; account: string } | undefined> {
    const tokenHash = digest(token);
    if (tokenHash === this.#ownerHash) return { device: OWNER_DEVICE, account: OWNER_ACCOUNT };
    const devices = activeDevices(this.#db).select(['devices.id', 'account', 'used_at']);
    const row = await devices.where('token_hash', '=', tokenHash).executeTakeFirst();
    if (!row) {
      this.#worked.delete(tokenHash);
      return undefined;
    }
    this.#worked.add(tokenHash);
    if (Date.now() - (row.used_at ?? 0) > NOTE_USE_EVERY_MS) {
      await this.#db.updateTable('devices').set({ used_at: Date.now() }).where('id', '=', row.id).execute();
    }
    return { device: row.id, account: row.account };
  }
}

function newToken(): string {
  return randomBytes(32).toString('hex');
}

export function digest(secret: string): string {
  return hash('sha256', secret);
}
