import type { BaseEvent } from '@ag-ui/client';
import type { SessionChanges, SessionMatch } from '../../core/chat.ts';
import type { ChatMessage } from '../../protocol/sessions.ts';

export interface Snapshot {
  sequence: number;
  events: readonly BaseEvent[];
}

export interface Posting {
  engagementId: string;
  sessionId: string;
  message: ChatMessage;
}

/** Where conversations are kept and run: on the agent server, or here with an outside agent. It is given only masked text. */
export interface Host {
  /** Resolves once the message is stored. One with the same id is taken once. */
  post(posting: Posting): Promise<void>;
  /** Goes back to just before the tester's message `replaces`, and posts this one in its place. */
  replace(posting: Posting, replaces: string): Promise<void>;
  resume(sessionId: string): Promise<void>;
  stop(sessionId: string): Promise<void>;
  stopAll(): Promise<void>;
  update(sessionId: string, changes: SessionChanges): Promise<void>;
  snapshot(sessionId: string): Promise<Snapshot>;
  search(engagementId: string, words: string): Promise<SessionMatch[]>;
  delete(sessionId: string): Promise<void>;
}
