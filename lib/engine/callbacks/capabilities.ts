import type { CallbackCapabilities, CallbackPlanning } from '../../tools/callbacks/index.ts';
import type { Desk } from '../desk.ts';
import type { Makers, Use } from '../dispatch/use.ts';

export function callbackCapabilities(_: Use): Makers<CallbackCapabilities> {
  return {};
}

export function callbackPlanning(_desk: Desk, _signal: AbortSignal): CallbackPlanning {
  return {};
}
