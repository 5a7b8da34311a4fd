export interface CallbackApi {}

export interface CallbackState {}

export const INITIAL_CALLBACK_STATE: CallbackState = {};
