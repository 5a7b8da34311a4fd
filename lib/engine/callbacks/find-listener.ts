import type { ServerClient } from '../../platform/server-client.ts';
import { remember } from '../../platform/storage/session-memory.ts';
import { listenerReply } from '../../protocol/callbacks.ts';
import type { Engine } from '../engine.ts';

/** Its address is kept out of the scope, and is remembered so that this holds from a worker's first moment. */
export async function findListener({ state, engagements }: Engine, client: ServerClient): Promise<void> {
  const { listener } = listenerReply.parse(await client.request('GET', '/callbacks'));
  if (JSON.stringify(listener) === JSON.stringify(state.current.callbackListener)) return;
  state.set({ callbackListener: listener });
  engagements.apply();
  await remember({ callbackListener: listener });
}
