import { asExchange } from '../../core/callbacks/as-exchange.ts';
import { errorMessage } from '../../core/errors.ts';
import { maskExchange } from '../../core/masked-exchange.ts';
import { LISTENER_IS_OFF } from '../../protocol/callbacks.ts';
import type { CallbackCapabilities, CallbackPlanning } from '../../tools/callbacks/index.ts';
import type { Desk } from '../desk.ts';
import type { Makers, Use } from '../dispatch/use.ts';
import { callbackDetail, listCallbacks, requireCallback } from './reading.ts';

export function callbackCapabilities({ desk, warrant: { signal } }: Use): Makers<CallbackCapabilities> {
  const { workspace, callbacks } = desk;
  const { lens } = workspace.secrets;
  return {
    callbackMaker: () => ({
      create: async (label) => {
        const [address] = await callbacks.create(1, { label, bulk: false });
        if (!address) throw new Error('The agent server gave no address. Update it.');
        return address;
      },
    }),
    callbacks: () => ({
      refresh: async (awaited) => {
        const hasMore = async (): Promise<boolean> =>
          !awaited || (await requireCallback(workspace, awaited.id)).interactions.length > awaited.seen;
        const waitMs = awaited && !(await hasMore()) ? awaited.ms : 0;
        try {
          await callbacks.collectUntil(hasMore, waitMs, signal);
          return undefined;
        } catch (error) {
          signal.throwIfAborted();
          return errorMessage(error);
        }
      },
      list: async () => (await listCallbacks(workspace)).map((row) => ({ ...row, label: lens.text(row.label) })),
      require: async (id) => {
        const { label, carriers, interactions, ...row } = await callbackDetail(workspace, id, signal);
        return {
          ...row,
          label: lens.text(label),
          carriers: carriers.filter((id) => workspace.scope.includes(workspace.traffic.summary(id)?.url ?? '')),
          interactions: interactions.map((interaction) => ({
            at: interaction.at,
            from: interaction.from,
            request: maskExchange({ ...asExchange(row.url, interaction), id: 0 }, lens).request,
          })),
        };
      },
    }),
  };
}

export function callbackPlanning(desk: Desk): CallbackPlanning {
  return {
    requireListener: () => {
      // While the server is not connected, that is the cause to name.
      desk.hooks.server();
      const { callbackListener } = desk.reporting.state.current;
      if (callbackListener === null) throw new Error(LISTENER_IS_OFF);
      return callbackListener.url;
    },
  };
}
