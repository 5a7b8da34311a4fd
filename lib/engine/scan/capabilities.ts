import type { ScanCapabilities, ScanPlanning } from '../../tools/scan/index.ts';
import type { Desk } from '../desk.ts';
import type { Makers, Use } from '../dispatch/use.ts';

export function scanCapabilities(_: Use): Makers<ScanCapabilities> {
  return {};
}

export function scanPlanning(_desk: Desk, _signal: AbortSignal): ScanPlanning {
  return {};
}
