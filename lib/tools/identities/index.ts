import {
  compareAccess,
  planAccessMatrix,
  planCompareAccess,
  planRetestFinding,
  retestFinding,
  runAccessMatrix,
} from './access.ts';
import { checkIdentity, listIdentities, planCheckIdentity, planSaveIdentity, saveIdentity } from './identities.ts';

export type { IdentityCapabilities, IdentityPlanning } from './needs.ts';

export const identityHandlers = {
  list_identities: listIdentities,
  save_identity: saveIdentity,
  check_identity: checkIdentity,
  compare_access: compareAccess,
  run_access_matrix: runAccessMatrix,
  retest_finding: retestFinding,
};

export const identityPlanners = {
  save_identity: planSaveIdentity,
  check_identity: planCheckIdentity,
  compare_access: planCompareAccess,
  run_access_matrix: planAccessMatrix,
  retest_finding: planRetestFinding,
};
