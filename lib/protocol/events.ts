import { z } from 'zod';
import { outcome } from './mcp.ts';
import { chatMessage, usage } from './sessions.ts';

/**
 * `GET /api/v1/events` carries the AG-UI events of all sessions. Sequences count from 1 in each session, with no
 * holes. With `Last-Event-ID`, the stream resumes after that event for every session; without, it starts from now.
 * `?session=ID` narrows it to one session, and then starts from that session's first event.
 */
export function formatEventId(sessionId: string, sequence: number): string {
  return `${sessionId}:${sequence}`;
}

export function parseEventId(eventId: string): { sessionId: string; sequence: number } | undefined {
  const [, sessionId, sequence] = /^([\w-]+):(\d{1,9})$/.exec(eventId) ?? [];
  return sessionId ? { sessionId, sequence: Number(sequence) } : undefined;
}

/** These may come between runs as well as inside one. A sub-task's own carry its `subagentRunId`. */
export const customEvent = z.discriminatedUnion('name', [
  z.object({ name: z.literal('sidescope.user_message_persisted'), value: chatMessage }),
  z.object({ name: z.literal('sidescope.session_renamed'), value: z.object({ title: z.string() }) }),
  // A model reply was cut off and is being asked for again, so this text or reasoning message no longer counts.
  z.object({ name: z.literal('sidescope.message_discarded'), value: z.object({ messageId: z.string() }) }),
  // After each model reply, when a cap changes, and when a paused run carries on. The latest one holds.
  z.object({ name: z.literal('sidescope.usage'), value: usage }),
  // The model is asked again `waitMs` after the event's timestamp. `cause` is a sentence for the tester.
  z.object({
    name: z.literal('sidescope.retrying'),
    value: z.object({ cause: z.string(), attempt: z.number(), waitMs: z.number() }),
  }),
  // From here on, the model is given `summary` in place of the older messages. The chat keeps all of them.
  z.object({ name: z.literal('sidescope.compacted'), value: z.object({ summary: z.string() }) }),
  // The model is given only `text` of this call's result or, with no call, of a message that is too long for it.
  z.object({
    name: z.literal('sidescope.cut'),
    value: z.object({ toolCallId: z.string().optional(), text: z.string() }),
  }),
  // This message of the tester's, and all that came after it, no longer count. It comes only between runs.
  z.object({ name: z.literal('sidescope.rewound'), value: z.object({ messageId: z.string() }) }),
]);
export type CustomEvent = z.infer<typeof customEvent>;

/** The `metadata` of a `TOOL_CALL_RESULT`. Its `toolCallId` is also the id in the MCP call's `CALL_META`. */
export const toolResultMetadata = z.object({
  outcome,
  /** The name of the skill that this call loaded. */
  skill: z.string().optional(),
  /** The result came with an image, which events never hold. */
  image: z.boolean().optional(),
});
export type ToolResultMetadata = z.infer<typeof toolResultMetadata>;

/**
 * The server runs these itself, and they appear as tool calls like any other.
 *
 * `delegate {task, background?}` starts a sub-task: `SUBAGENT_STARTED`, with a short `name`, the task as `description`
 * and the call as `parentToolCallId`. All its events carry its `subagentRunId`, and interleave with the others. It ends
 * with `SUBAGENT_FINISHED` or `SUBAGENT_ERROR`, whose `code` is `cancelled` after Stop. An awaited call's result is the
 * report. A background call's result comes at once, and the report follows as a notice. Sub-tasks do not nest, and a
 * run stays open until they have ended.
 */
export const SERVER_TOOLS = { loadTools: 'load_tools', loadSkill: 'load_skill', delegate: 'delegate' } as const;

/**
 * The `activityType` and `content` of an `ACTIVITY_SNAPSHOT`, which follows each reply that holds a Markdown task
 * list. The latest one is the session's plan. Reasoning comes as the standard `REASONING_*` events.
 */
export const PLAN_ACTIVITY = 'plan';
export const plan = z.object({ steps: z.array(z.object({ text: z.string(), done: z.boolean() })) });
export type Plan = z.infer<typeof plan>;

/**
 * At a cap, a run ends with a `RUN_FINISHED` whose outcome is `interrupt`. Its one interrupt has this `reason`, and a
 * `message` for the tester. `POST /api/v1/sessions/{id}/resume` or a message of the tester's carries on; a notice waits.
 */
export const CAP_INTERRUPT = 'sidescope:cap';

/** The `code` of a `RUN_ERROR` that the model set-up card can mend. */
export const MODEL_SETUP_ERROR = 'model_setup';
