import type { Database } from '../store/schema.ts';

/** In UTC, such as 2027-01. */
export function thisMonth(): string {
  return new Date().toISOString().slice(0, 7);
}

/** Counts model tokens against the account, in one statement, so that replicas lose none of each other's. */
export async function chargeAccount(db: Database, account: string, tokens: number): Promise<void> {
  const month = thisMonth();
  const whole = Math.ceil(tokens);
  await db
    .updateTable('accounts')
    .set((row) => ({
      spent: row(row.case().when('spent_month', '=', month).then(row.ref('spent')).else(0).end(), '+', whole),
      spent_month: month,
    }))
    .where('id', '=', account)
    .execute();
}

/** Says why the account may not ask the model now, if it may not. */
export async function whyAccountIsHalted(db: Database, account: string): Promise<string | undefined> {
  const row = await db.selectFrom('accounts').selectAll().where('id', '=', account).executeTakeFirst();
  if (!row || row.revoked_at !== null) return 'This account has been revoked.';
  const spent = row.spent_month === thisMonth() ? row.spent : 0;
  if (row.budget === null || spent < row.budget) return undefined;
  return (
    `Your account has spent its budget of ${row.budget.toLocaleString('en')} model tokens for this month. ` +
    "Ask the server's operator to raise it, and then carry on."
  );
}
