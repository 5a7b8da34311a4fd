import { z } from 'zod';
import type { Plan } from '../protocol/events.ts';
import type { Outcome } from '../protocol/mcp.ts';
import {
  type Attachment,
  DEFAULT_LIMITS,
  sessionArchive,
  type sessionChanges,
  type Usage,
} from '../protocol/sessions.ts';

/** A conversation in a saved engagement. One with an outside agent goes back into the browser, not to the server. */
export const savedSession = sessionArchive.extend({ outside: z.boolean().optional() });
export type SavedSession = z.infer<typeof savedSession>;

/** What the tester attaches to a message. The worker turns it into masked text. */
export type DraftAttachment = { kind: 'exchange'; id: number } | { kind: 'text'; label: string; text: string };

interface ToolCall {
  kind: 'tool';
  tool: string;
  /** JSON, which may be partial while it streams. */
  args: string;
  status: Outcome | 'running';
  /** Exactly what the model received. */
  result?: string;
  /** The whole result, if `result` was cut to fit the model's window. */
  uncut?: string;
  /** Calls that the model made together share it. */
  replyId?: string;
  /** The skill that it loaded. */
  skill?: string;
  /** The model was also given an image. */
  image?: boolean;
  /** The JPEG of a slash command's result, in Base64. */
  picture?: string;
  /** An outside agent answered it itself, so it never reached the dispatcher. */
  byAgent?: boolean;
  /** The sub-task that it started, which may outlast it. */
  subtask?: { name: string; status: Outcome | 'running' };
}

/** An item of a sub-task has the call that started it as `parentId`. It is listed in the order in which it came. */
export type ChatItemContent = { parentId?: string } & (
  | { kind: 'user'; text: string; attachments: readonly Attachment[]; delivered: boolean }
  | { kind: 'assistant' | 'reasoning' | 'notice' | 'compaction' | 'cut'; text: string }
  | ToolCall
  | { kind: 'retry'; cause: string; attempt: number; waitMs: number }
  | { kind: 'error'; text: string; needsModelSetup: boolean }
);
export type ChatItem = { id: string } & ChatItemContent;
export type ToolItem = Extract<ChatItem, { kind: 'tool' }>;

/** The headings of the items whose text the model was given in place of something longer. */
export const SHORTENINGS = {
  compaction: 'Earlier messages were summarised for the model',
  cut: 'A message was cut to fit the model’s window',
};

export const NO_USAGE: Usage = {
  inputTokens: 0,
  cachedTokens: 0,
  outputTokens: 0,
  limits: DEFAULT_LIMITS,
  spent: { tokens: 0, steps: 0 },
};

export interface ChatStatus {
  usage?: Usage;
  plan?: Plan;
  /** Why the last run ended short of an answer. It can be carried on. */
  halt?: { kind: 'paused'; text: string } | { kind: 'stopped' | 'failed' };
}

/** Replaces a session's items from index `from` onwards, and its status if that has changed. */
export interface ChatUpdate {
  sessionId: string;
  from: number;
  items: readonly ChatItem[];
  status?: ChatStatus;
}

export type SessionChanges = z.infer<typeof sessionChanges>;

/** It has no snippet if only its title matches. */
export interface SessionMatch {
  id: string;
  snippet?: string;
}

export interface ChatSession {
  id: string;
  title: string;
  archived: boolean;
  running: boolean;
  updatedAt: number;
  /** Its tools run in another browser until this one claims it. */
  elsewhere: boolean;
  /** It is with an outside agent, and is kept in this browser. */
  outside: boolean;
}
