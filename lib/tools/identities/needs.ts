import type { TrialPlan } from '../../core/access/trial-plan.ts';
import type { Health } from '../../core/access/trial.ts';
import type { Retest } from '../../core/findings/finding.ts';
import type { IdentityRow } from '../../core/identities/identities-api.ts';
import type { StoredMatrix } from '../../core/identities/stored.ts';
import type { Order } from '../../core/request/order.ts';

export type SaveSource = { exchangeId: number } | { tabId: number; origin: string };

export interface Saved {
  name: string;
  replaced: boolean;
  /** The traffic shows that its session has ended, or had not begun. */
  signedOut: boolean;
  /** Another identity that is the same user. */
  sameAs?: string;
}

/** Whatever acts here does what the call's plan fixed. It judges real values, and gives back none. */
export interface IdentityCapabilities {
  identities: { list(): IdentityRow[] };
  identityEditor: { save(name: string, role: string | undefined): Promise<Saved> };
  access: {
    probe(): Promise<{ health: Health; ownId?: number; anonymousId?: number }>;
    /** URLs are masked. */
    run(): Promise<StoredMatrix>;
    retest(): Promise<Retest>;
  };
}

interface Endpoints {
  ids?: readonly number[];
  query?: string;
  /** All of the saved ones if absent. */
  identities?: readonly string[];
  expect?: readonly string[];
  includeWrites: boolean;
}

export interface IdentityPlanning {
  accessPlanner: {
    /** With no id, the in-scope tab that was used last. */
    tab(id: number | undefined): Promise<{ tabId: number; origin: string }>;
    probe(name: string, id: number | undefined): Promise<TrialPlan>;
    trial(endpoints: Endpoints): Promise<{ plan: TrialPlan; writesLeftOut: number }>;
    retest(findingId: number): Promise<{ binding: unknown; orders: Order[]; requests?: number; summary?: string }>;
  };
}
