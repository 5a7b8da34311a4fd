import type { ScanApi } from '../../core/scan/api.ts';
import type { Engine } from '../engine.ts';

export function createScanApi(_: Engine): ScanApi {
  return {};
}
