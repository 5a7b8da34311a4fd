import type { ScanApi } from '../../core/scan/api.ts';
import { ACTIVE_CHECKS } from '../../core/scan/checks/index.ts';
import type { Engine } from '../engine.ts';

export function createScanApi({ engagements }: Engine): ScanApi {
  return {
    listActiveChecks: async () =>
      ACTIVE_CHECKS.map(({ id, title, severity, cwe, impact }) => ({ id, title, severity, cwe, impact })),
    listScanConfigs: () => engagements.workspace.scanConfigs.list(),
    deleteScanConfig: (name) => engagements.workspace.scanConfigs.delete(name),
  };
}
