import type { ScriptCapabilities, ScriptPlanning } from '../../tools/scripts/index.ts';
import type { Desk } from '../desk.ts';
import type { Makers, Use } from '../dispatch/use.ts';

export function scriptCapabilities(_: Use): Makers<ScriptCapabilities> {
  return {};
}

export function scriptPlanning(_desk: Desk, _signal: AbortSignal): ScriptPlanning {
  return {};
}
