import { Refusal } from '../refusal.ts';
import type { Database, Tables } from '../store/schema.ts';
import { OWNER_ACCOUNT } from './tables.ts';
import { addDevice } from './tokens.ts';

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} .@+'_-]{0,63}$/u;
/** As much of a device's id as the operator sees and types. */
export const SHORT_ID_LENGTH = 8;

/** An account's id is its user's name, in one spelling. */
export function accountId(typed: string): string {
  const id = typed.trim().toLowerCase().normalize();
  if (NAME.test(id)) return id;
  throw new Refusal(400, 'A name is a word or an email address of at most 64 characters, such as alice.');
}

/** Gives the token of its first device. */
export function addAccount(db: Database, id: string): Promise<string> {
  return db.transaction().execute(async (transaction) => {
    const added = await transaction
      .insertInto('accounts')
      .values({ id, created_at: Date.now() })
      .onConflict((conflict) => conflict.column('id').doNothing())
      .returning('id')
      .executeTakeFirst();
    if (added) return addDevice(transaction, id);
    await requireActive(transaction, id);
    throw new Refusal(409, `There is already a user "${id}". To connect another device, run "sidescope users pair".`);
  });
}

/** Its sessions stay, and nobody can read them unless it is restored. */
export async function revokeAccount(db: Database, id: string): Promise<void> {
  await requireAccount(db, id);
  if (id === OWNER_ACCOUNT) {
    throw new Refusal(400, "The owner's account cannot be revoked. Revoke one of its devices with --device.");
  }
  await db.transaction().execute((transaction) => startAfresh(transaction, id, Date.now()));
}

/** Gives the token of a new first device. No earlier token or code comes back to life. */
export async function restoreAccount(db: Database, id: string): Promise<string> {
  if ((await requireAccount(db, id)).revoked_at === null) throw new Refusal(409, `"${id}" has not been revoked.`);
  return db.transaction().execute(async (transaction) => {
    await startAfresh(transaction, id, null);
    return addDevice(transaction, id);
  });
}

export async function revokeDevice(db: Database, id: string, typed: string): Promise<void> {
  await requireAccount(db, id);
  const devices = await db.selectFrom('devices').select('id').where('account', '=', id).execute();
  const wanted = typed.trim().toLowerCase();
  const device = devices.find((one) => wanted.length >= SHORT_ID_LENGTH && one.id.startsWith(wanted));
  if (!device) throw new Refusal(404, `"${id}" has no such device. "sidescope users list" shows their ids.`);
  await db.deleteFrom('devices').where('id', '=', device.id).execute();
}

/** `null` lifts the budget. */
export async function setBudget(db: Database, id: string, budget: number | null): Promise<void> {
  await requireAccount(db, id);
  await db.updateTable('accounts').set({ budget }).where('id', '=', id).execute();
}

export async function requireActive(db: Database, id: string): Promise<void> {
  if ((await requireAccount(db, id)).revoked_at === null) return;
  throw new Refusal(
    409,
    `"${id}" has been revoked. "sidescope users restore" lets the same person back in, to the same sessions. ` +
      'Give anyone else another name.',
  );
}

async function requireAccount(db: Database, id: string): Promise<Pick<Tables['accounts'], 'revoked_at'>> {
  const account = await db.selectFrom('accounts').select('revoked_at').where('id', '=', id).executeTakeFirst();
  if (account) return account;
  throw new Refusal(404, `There is no user "${id}". "sidescope users list" shows the names.`);
}

async function startAfresh(transaction: Database, id: string, revokedAt: number | null): Promise<void> {
  await transaction.updateTable('accounts').set({ revoked_at: revokedAt }).where('id', '=', id).execute();
  await transaction.deleteFrom('devices').where('account', '=', id).execute();
  await transaction.deleteFrom('pairing_codes').where('account', '=', id).execute();
}
