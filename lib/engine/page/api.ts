import type { PageApi } from '../../core/page/api.ts';
import type { Engine } from '../engine.ts';

export function createPageApi(_: Engine): PageApi {
  return {};
}
