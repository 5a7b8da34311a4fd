export interface CallbackApi {}

export interface CallbackState {
  /** Where targets reach the agent server's listener, or `null` while it is off. */
  callbackListener: string | null;
  callbacksRevision: number;
}

export const INITIAL_CALLBACK_STATE: CallbackState = { callbackListener: null, callbacksRevision: 0 };
