import type { DraftAttachment } from '../../core/chat.ts';
import type { ListenerPlace } from '../../protocol/callbacks.ts';

/** What outlives the worker but not the browser. */
export interface SessionMemory {
  /** There may be nobody to answer a card. */
  headless: boolean;
  /** The tester pressed Stop, and has not acted since. */
  stopped: boolean;
  attachments: readonly DraftAttachment[];
  callbackListener: ListenerPlace | null;
}

export function recall(): Promise<SessionMemory> {
  return chrome.storage.session.get<SessionMemory>({
    headless: false,
    stopped: false,
    attachments: [],
    callbackListener: null,
  });
}

export function remember(changes: Partial<SessionMemory>): Promise<void> {
  return chrome.storage.session.set(changes);
}
