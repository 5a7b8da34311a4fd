import type { ScriptApi } from '../../core/scripts/api.ts';
import type { Engine } from '../engine.ts';

export function createScriptApi(_: Engine): ScriptApi {
  return {};
}
