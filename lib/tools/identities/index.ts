import type { IdentityRow } from '../../core/identities/identities-api.ts';

export interface IdentityCapabilities {
  identities: { list(): IdentityRow[] };
}

export interface IdentityPlanning {
  identities: { list(): IdentityRow[] };
}

export const identityHandlers = {};

export const identityPlanners = {};
