import { DEFAULT_LIMITS, type Usage } from '../../lib/protocol/sessions.ts';
import type { ModelTraits } from '../models/traits.ts';
import type { SessionRow } from './schema.ts';

/** The thread in which the tester talks to the agent. Each sub-task is a thread too. */
export const MAIN_THREAD = 'main';

export interface Subtask {
  /** Its thread, and its `subagentRunId`. */
  id: string;
  name: string;
  /** The call that waits for its report, unless it runs in the background. */
  awaitedBy?: string;
  steps: number;
}

export interface OpenReply {
  /** The sequence after which its events begin. */
  after: number;
  /** Only the last is still open. */
  messages: { id: string; kind: 'text' | 'reasoning' }[];
}

/** It is read with every edit, so it stays small. */
export interface SessionState {
  usage: Usage;
  /** The last run ended at a cap. */
  paused: boolean;
  /** The main thread has nothing to do until a sub-task ends or a message comes. */
  waiting: boolean;
  subtasks: Subtask[];
  /** The replies that are being streamed, by thread. */
  replies: Record<string, OpenReply | undefined>;
  traits?: ModelTraits;
}

export function readState(row: SessionRow): SessionState {
  const spent = { tokens: 0, steps: 0 };
  const usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0, limits: DEFAULT_LIMITS, spent };
  return { usage, paused: false, waiting: false, subtasks: [], replies: {}, ...JSON.parse(row.state) };
}

/** What is left of the turns that the model is no longer given. */
export interface Digest {
  /** Oldest first. */
  lines: { from: 'tester' | 'agent' | 'tool'; text: string }[];
  /** The citations of lines for which there was no more room, oldest first. */
  citations: string[];
  /** The tester's last message among those turns, and the agent's last plan. */
  request?: string;
  plan?: string;
}

/** What a thread's model is given besides its turns. */
export interface Memory {
  /** The turns up to this ordinal are left out, and `digest` stands for them. */
  through: number;
  digest?: Digest;
  /** The tools that have been loaded, the most recently wanted last. */
  tools: string[];
}
