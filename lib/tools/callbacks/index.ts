import type { CallbackDetail, CallbackRow } from '../../core/callbacks/api.ts';
import type { MaskedExchange } from '../../core/masked-exchange.ts';
import type { CallbackAddress } from '../../protocol/callbacks.ts';
import { createCallback, planCreateCallback, pollCallbacks } from './callbacks.ts';

interface MaskedInteraction {
  at: number;
  from: string;
  request: MaskedExchange['request'];
}

export interface CallbackCapabilities {
  callbackMaker: { create(label: string): Promise<CallbackAddress> };
  callbacks: {
    /** Fetches what is new, waiting up to `ms` for an address to have more than `seen`. Gives the cause of a failure. */
    refresh(awaited?: { id: string; seen: number; ms: number }): Promise<string | undefined>;
    list(): Promise<CallbackRow[]>;
    require(id: string): Promise<CallbackDetail<MaskedInteraction>>;
  };
}

export interface CallbackPlanning {
  /** Where targets reach it. */
  requireListener: () => string;
}

export const callbackHandlers = { create_callback: createCallback, poll_callbacks: pollCallbacks };

export const callbackPlanners = { create_callback: planCreateCallback };
