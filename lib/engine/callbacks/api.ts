import type { CallbackApi } from '../../core/callbacks/api.ts';
import { pageIn } from '../../core/worker-api.ts';
import type { Engine } from '../engine.ts';
import { callbackDetail, listCallbacks } from './reading.ts';

export function createCallbackApi({ engagements }: Engine): CallbackApi {
  return {
    listCallbacks: async (range) => pageIn(await listCallbacks(engagements.workspace), range),
    getCallback: (id) => callbackDetail(engagements.workspace, id),
    collectCallbacks: () => engagements.desk.callbacks.collect(),
  };
}
