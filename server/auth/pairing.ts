/**
 * A code's first half finds it, and its second half proves it. A wrong guess counts only against the code whose first
 * half it has, so a stranger's guesses void nobody's code but by a chance of about one in a million each.
 */
import { randomInt } from 'node:crypto';
import { Refusal } from '../refusal.ts';
import type { Database } from '../store/schema.ts';
import { addDevice, digest } from './tokens.ts';

export const CODE_LIFE_MINUTES = 10;
/** No 0, 1, I, L or O, which are easily misread. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTUVWXYZ';
const HALF_LENGTH = 4;
const MAX_ATTEMPTS = 5;
const MEND = 'For a new code, press Enter in "sidescope serve", or have its operator run "sidescope users pair".';

export async function createPairingCode(db: Database, account: string): Promise<string> {
  const now = Date.now();
  await db.deleteFrom('pairing_codes').where('expires_at', '<', now).execute();
  for (;;) {
    const [id, proof] = [randomHalf(), randomHalf()];
    const added = await db
      .insertInto('pairing_codes')
      .values({ id, code_hash: digest(id + proof), account, attempts: 0, expires_at: now + CODE_LIFE_MINUTES * 60_000 })
      .onConflict((conflict) => conflict.column('id').doNothing())
      .returning('id')
      .executeTakeFirst();
    if (added) return `${id}-${proof}`;
  }
}

/** Uses the code up and gives the new device's token, or refuses it. */
export async function redeemPairingCode(db: Database, typed: string): Promise<string> {
  const code = typed.toUpperCase().replaceAll(/[^\dA-Z]/g, '');
  const id = code.slice(0, HALF_LENGTH);
  const token = await db.transaction().execute(async (transaction) => {
    // Counting takes the row's lock, so attempts on any number of replicas come one after another.
    const row = await transaction
      .updateTable('pairing_codes')
      .set((old) => ({ attempts: old('attempts', '+', 1) }))
      .where('id', '=', id)
      .where('attempts', '<', MAX_ATTEMPTS)
      .returningAll()
      .executeTakeFirst();
    if (row?.code_hash !== digest(code)) return undefined;
    if (row.expires_at < Date.now()) throw new Refusal(401, `That pairing code has expired. ${MEND}`);
    await transaction.deleteFrom('pairing_codes').where('id', '=', id).execute();
    return addDevice(transaction, row.account);
  });
  if (token) return token;
  throw new Refusal(401, `That pairing code is wrong or has been used. Check it and try again. ${MEND}`);
}

function randomHalf(): string {
  return Array.from({ length: HALF_LENGTH }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('');
}
