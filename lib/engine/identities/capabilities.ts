import type { IdentityNeed } from '../../catalog/identities.ts';
import type { Job } from '../../tools/handler.ts';
import type { IdentityCapabilities, IdentityPlanning } from '../../tools/identities/index.ts';
import type { Desk } from '../desk.ts';
import type { Warrant } from '../egress/egress.ts';

export function identityCapabilities(
  desk: Desk,
  _warrant: Warrant,
  _job: Job | undefined,
): { [N in IdentityNeed]: () => IdentityCapabilities[N] } {
  return { identities: () => ({ list: () => desk.workspace.identities.list() }) };
}

export function identityPlanning(desk: Desk, _signal: AbortSignal): IdentityPlanning {
  return { identities: { list: () => desk.workspace.identities.list() } };
}
