import type { ModelSetup, ModelStatus } from '../protocol/model.ts';
import type { SkillList } from '../protocol/sessions.ts';
import type { ChatSession, DraftAttachment, SessionChanges, SessionMatch } from './chat.ts';

export interface ChatState {
  model: ModelStatus | null;
  /** While there is one, new sessions are with it rather than with the agent server. */
  outsideAgent: { url: string; hasAuthorization: boolean } | null;
  sessions: readonly ChatSession[];
  /** Waiting in the composer. They come from right-clicks and from `attach`, and leave with `sendMessage`. */
  attachments: readonly DraftAttachment[];
}

export interface ChatApi {
  pair(serverUrl: string, code: string): Promise<void>;
  reconnect(): Promise<void>;
  saveModel(setup: ModelSetup): Promise<void>;
  listSkills(): Promise<SkillList>;
  /** An empty `authorization` keeps the saved one, if the URL is the same. */
  setOutsideAgent(url: string, authorization: string): Promise<void>;
  clearOutsideAgent(): Promise<void>;

  attach(attachments: readonly DraftAttachment[]): Promise<void>;
  detach(index: number): Promise<void>;
  /**
   * Resolves once the message is stored here; it is delivered whenever the server can be reached.
   * A new session is just a fresh UUID.
   */
  sendMessage(sessionId: string, text: string): Promise<void>;
  /** Drops one of the tester's messages and all after it, and sends `text` in its place with the same attachments. */
  resendMessage(sessionId: string, messageId: string, text: string): Promise<void>;
  /** Carries on after a cap, an error or a Stop. No tool runs again. */
  resumeSession(sessionId: string): Promise<void>;
  stopSession(sessionId: string): Promise<void>;
  /** Starts `chat` pushes for this session, beginning with the whole of it, and ends those for the last one. */
  watchSession(sessionId: string): Promise<void>;
  updateSession(sessionId: string, changes: SessionChanges): Promise<void>;
  deleteSession(sessionId: string): Promise<void>;
  /** `missed` says why the server's sessions could not be searched. */
  searchSessions(words: string): Promise<{ matches: SessionMatch[]; missed?: string }>;
  /** As Markdown. */
  exportSession(sessionId: string): Promise<string>;
  /** The server's sessions that belong to no engagement in this browser. */
  otherSessions(): Promise<ChatSession[]>;
  claimSession(sessionId: string): Promise<void>;
}
