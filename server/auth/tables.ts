import type { Generated } from 'kysely';

/** The laptop's one account. */
export const OWNER_ACCOUNT = 'owner';

export interface AccountTables {
  /** `id` is the user's name. `budget` is in model tokens a month, and `spent` counts those of `spent_month`. */
  accounts: {
    id: string;
    created_at: number;
    revoked_at: number | null;
    budget: number | null;
    spent: Generated<number>;
    spent_month: Generated<string>;
  };
  /** Revoking a device deletes its row. */
  devices: { id: string; account: string; token_hash: string; created_at: number; used_at: number | null };
  /** `id` is the first half of the code. */
  pairing_codes: { id: string; code_hash: string; account: string; attempts: number; expires_at: number };
}
