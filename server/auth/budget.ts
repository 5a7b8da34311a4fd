import type { Budget } from '../agent/budget.ts';
import type { Database } from '../store/schema.ts';

/** In UTC, such as 2027-01. */
function thisMonth(): string {
  return new Date().toISOString().slice(0, 7);
}

export function spentThisMonth(account: { spent: number; spent_month: string }): number {
  return account.spent_month === thisMonth() ? account.spent : 0;
}

/** Each account's model tokens for the calendar month. As in a session's cap, those read from a cache are free. */
export function accountBudget(db: Database): Budget {
  return {
    async exhausted(id) {
      const account = await db.selectFrom('accounts').selectAll().where('id', '=', id).executeTakeFirst();
      if (!account || account.revoked_at !== null) return 'This account has been revoked.';
      if (account.budget === null || spentThisMonth(account) < account.budget) return undefined;
      return (
        `Your account has spent this month's budget of ${account.budget.toLocaleString('en')} model tokens. ` +
        "Ask the server's operator to raise it."
      );
    },
    // One statement, so that replicas lose none of each other's counts.
    async spend(id, { input, cached, output }, transaction = db) {
      const month = thisMonth();
      await transaction
        .updateTable('accounts')
        .set((row) => {
          const earlier = row.case().when('spent_month', '=', month).then(row.ref('spent')).else(0).end();
          return { spent: row(earlier, '+', Math.ceil(input - cached + output)), spent_month: month };
        })
        .where('id', '=', id)
        .execute();
    },
  };
}
