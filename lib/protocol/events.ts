import { z } from 'zod';
import { outcome } from './mcp.ts';
import { chatMessage } from './sessions.ts';

/**
 * `GET /api/v1/events` carries the AG-UI events of all sessions. Sequences count from 1 in each session, with no
 * holes. With `Last-Event-ID`, the stream resumes after that event for every session; without, it starts from now.
 * `?session=ID` narrows it to one session, and then starts from that session's first event.
 */
export function formatEventId(sessionId: string, sequence: number): string {
  return `${sessionId}:${sequence}`;
}

export function parseEventId(eventId: string): { sessionId: string; sequence: number } | undefined {
  const [, sessionId, sequence] = /^([\w-]+):(\d+)$/.exec(eventId) ?? [];
  return sessionId ? { sessionId, sequence: Number(sequence) } : undefined;
}

/** These may come between runs as well as inside one. */
export const customEvent = z.discriminatedUnion('name', [
  z.object({ name: z.literal('sidescope.user_message_persisted'), value: chatMessage }),
  z.object({ name: z.literal('sidescope.session_renamed'), value: z.object({ title: z.string() }) }),
  // A model reply was cut off and is being asked for again, so what was streamed of it no longer counts.
  z.object({ name: z.literal('sidescope.message_discarded'), value: z.object({ messageId: z.string() }) }),
]);
export type CustomEvent = z.infer<typeof customEvent>;

/** The `metadata` of a `TOOL_CALL_RESULT`. Its `toolCallId` is also the id in the MCP call's `CALL_META`. */
export const toolResultMetadata = z.object({ outcome });

/** The `code` of a `RUN_ERROR` that the model set-up card can mend. */
export const MODEL_SETUP_ERROR = 'model_setup';
