import type { FuzzApi } from '../../core/fuzz/api.ts';
import type { Engine } from '../engine.ts';

export function createFuzzApi(_: Engine): FuzzApi {
  return {};
}
