import type { FuzzCapabilities, FuzzPlanning } from '../../tools/fuzz/index.ts';
import type { Desk } from '../desk.ts';
import type { Makers, Use } from '../dispatch/use.ts';

export function fuzzCapabilities(_: Use): Makers<FuzzCapabilities> {
  return {};
}

export function fuzzPlanning(_desk: Desk, _signal: AbortSignal): FuzzPlanning {
  return {};
}
