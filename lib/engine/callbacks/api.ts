import type { CallbackApi } from '../../core/callbacks/api.ts';
import type { Engine } from '../engine.ts';

export function createCallbackApi(_: Engine): CallbackApi {
  return {};
}
