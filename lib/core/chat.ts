import { z } from 'zod';
import type { Outcome } from '../protocol/mcp.ts';
import { type Attachment, sessionArchive } from '../protocol/sessions.ts';

/** A conversation in a saved engagement. One with an outside agent goes back into the browser, not to the server. */
export const savedSession = sessionArchive.extend({ outside: z.boolean().optional() });
export type SavedSession = z.infer<typeof savedSession>;

/** What the tester attaches to a message. The worker turns it into masked text. */
export type DraftAttachment = { kind: 'exchange'; id: number } | { kind: 'text'; label: string; text: string };

export type ChatItem = { id: string } & (
  | { kind: 'user'; text: string; attachments: readonly Attachment[]; delivered: boolean }
  | { kind: 'assistant'; text: string }
  /** `args` is JSON, and may be partial while it streams. `result` is exactly what the model received. */
  | { kind: 'tool'; tool: string; args: string; status: Outcome | 'running'; result?: string }
  | { kind: 'notice'; text: string }
  | { kind: 'error'; text: string; needsModelSetup: boolean }
);

/** Replaces a session's items from index `from` onwards. */
export interface ChatUpdate {
  sessionId: string;
  from: number;
  items: readonly ChatItem[];
}

export interface ChatSession {
  id: string;
  title: string;
  archived: boolean;
  running: boolean;
  updatedAt: number;
  /** Its tools run in another browser until this one claims it. */
  elsewhere: boolean;
}
