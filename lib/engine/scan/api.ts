import type { ScanApi } from '../../core/scan/api.ts';
import type { Engine } from '../engine.ts';

export function createScanApi({ engagements }: Engine): ScanApi {
  return {
    listActiveChecks: async () => [],
    listScanConfigs: () => engagements.workspace.scanConfigs.list(),
    deleteScanConfig: (name) => engagements.workspace.scanConfigs.delete(name),
  };
}
