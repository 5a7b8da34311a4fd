import type { CallbackApi } from '../../core/callbacks/api.ts';
import type { Engine } from '../engine.ts';
import { callbackDetail, listCallbacks } from './reading.ts';

export function createCallbackApi({ engagements }: Engine): CallbackApi {
  return {
    listCallbacks: async ({ offset, limit }) => {
      const rows = await listCallbacks(engagements.workspace);
      return { total: rows.length, rows: rows.slice(offset, offset + limit) };
    },
    getCallback: (id) => callbackDetail(engagements.workspace, id),
    collectCallbacks: () => engagements.desk.callbacks.collect(),
  };
}
