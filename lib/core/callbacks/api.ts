import type { ListenerPlace } from '../../protocol/callbacks.ts';

export interface CallbackApi {}

export interface CallbackState {
  /** The agent server's listener, or `null` while it is off. */
  callbackListener: ListenerPlace | null;
  callbacksRevision: number;
}

export const INITIAL_CALLBACK_STATE: CallbackState = { callbackListener: null, callbacksRevision: 0 };
