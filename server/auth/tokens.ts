import { hash, randomBytes, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { readPrivateFile, writePrivateFile } from '../private-file.ts';
import type { Database } from '../store/schema.ts';
import { OWNER_ACCOUNT } from './tables.ts';

const OWNER_DEVICE = 'owner';

const ownerFile = z.object({ version: z.literal(1), token: z.string().min(32) });

/** A token stands for a device: the local owner, or one paired browser. */
export class Tokens {
  readonly ownerToken: string;
  readonly #db: Database;

  constructor(db: Database, dataDir: string) {
    const path = join(dataDir, 'owner-token.json');
    const saved = readPrivateFile(path, ownerFile);
    this.#db = db;
    this.ownerToken = saved?.token ?? newToken();
    if (!saved) writePrivateFile(path, { version: 1, token: this.ownerToken });
  }

  async addDevice(): Promise<string> {
    const token = newToken();
    const device = { id: randomUUID(), account: OWNER_ACCOUNT, token_hash: digest(token), created_at: Date.now() };
    await this.#db.insertInto('devices').values(device).execute();
    return token;
  }

  /** Only hashes are compared, so the time taken says nothing about a token. */
  async callerOf(token: string): Promise<{ device: string; account: string } | undefined> {
    const tokenHash = digest(token);
    if (tokenHash === digest(this.ownerToken)) return { device: OWNER_DEVICE, account: OWNER_ACCOUNT };
    const devices = this.#db.selectFrom('devices').selectAll();
    const row = await devices.where('token_hash', '=', tokenHash).executeTakeFirst();
    return row && { device: row.id, account: row.account };
  }
}

function newToken(): string {
  return randomBytes(32).toString('hex');
}

function digest(token: string): string {
  return hash('sha256', token);
}
