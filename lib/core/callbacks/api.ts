import type { ListenerPlace } from '../../protocol/callbacks.ts';
import type { Page, Range } from '../worker-api.ts';
import type { Interaction } from './stored.ts';

export interface CallbackRow {
  id: string;
  url: string;
  label: string;
  createdAt: number;
  /** How many requests it has received. */
  received: number;
}

export interface CallbackDetail<Received = Interaction> extends CallbackRow {
  /** Oldest first. */
  interactions: readonly Received[];
  /** The exchanges whose requests held the address, oldest first. */
  carriers: readonly number[];
}

export interface CallbackApi {
  /** The latest to be made or called come first. */
  listCallbacks(range: Range): Promise<Page<CallbackRow>>;
  getCallback(id: string): Promise<CallbackDetail>;
  /** Fetches what has reached the listener since the last time. */
  collectCallbacks(): Promise<void>;
}

export interface CallbackState {
  /** The agent server's listener, or `null` while it is off. */
  callbackListener: ListenerPlace | null;
  callbacksRevision: number;
}

export const INITIAL_CALLBACK_STATE: CallbackState = { callbackListener: null, callbacksRevision: 0 };
