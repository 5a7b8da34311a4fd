import { z } from 'zod';

export const MAX_MESSAGE_CHARS = 200_000;
export const MAX_ATTACHMENTS = 50;

const id = z.string().regex(/^[\w-]{1,64}$/);

/** Every refusal has this body. `error` names the cause and the mend, and is shown to the tester as it is. */
export const errorReply = z.object({ error: z.string() });

/** `POST /api/v1/pair` */
export const pairRequest = z.object({ code: z.string().max(100) });
export const pairReply = z.object({ token: z.string() });

export const sessionInfo = z.object({
  id,
  /** Empty until the first message names it. */
  title: z.string(),
  engagementId: id.nullable(),
  archived: z.boolean(),
  running: z.boolean(),
  /** The connection that runs this session's tools, if it is still connected. */
  connectionId: z.string().nullable(),
  updatedAt: z.number(),
});
export type SessionInfo = z.infer<typeof sessionInfo>;

/** `POST /api/v1/sessions` gives a `sessionInfo`. Creating the same `id` again gives the existing session. */
export const createSession = z.object({ id: id.optional(), engagementId: id.optional() });

/** `GET /api/v1/sessions[?engagement=ID]`, newest first. `DELETE` with `?engagement=ID` wipes all of those. */
export const sessionList = z.object({ sessions: z.array(sessionInfo) });

/** `PATCH /api/v1/sessions/{id}` */
export const sessionChanges = z.object({
  title: z.string().min(1).max(200).optional(),
  archived: z.boolean().optional(),
});

/** `POST /api/v1/mcp/sessions/{id}/claim`, with the connection header. It may move the session to an engagement. */
export const claimRequest = z.object({ engagementId: id.optional() });

/** `GET /api/v1/sessions/{id}`: its AG-UI events up to `sequence`, with neighbouring deltas of a message joined. */
export const sessionDetail = sessionInfo.extend({
  sequence: z.number(),
  events: z.array(z.looseObject({ type: z.string() })),
});

/** `text` is exactly what the model is given. */
const attachment = z.object({
  label: z.string().max(500),
  text: z.string().max(MAX_MESSAGE_CHARS),
  exchangeId: z.number().int().optional(),
});
export type Attachment = z.infer<typeof attachment>;

export const chatMessage = z.object({
  id,
  /** A notice is Sidescope's own word to the agent, such as the end of a task. */
  kind: z.enum(['user', 'notice']).default('user'),
  text: z.string().max(MAX_MESSAGE_CHARS),
  attachments: z.array(attachment).max(MAX_ATTACHMENTS).default([]),
});
export type ChatMessage = z.infer<typeof chatMessage>;

/**
 * `POST /api/v1/sessions/{id}/messages` gives `{id}`. A retry with the same `id` is stored once.
 * The extension sets `masked`; the server has every other message masked before it stores it.
 */
export const postMessage = chatMessage.extend({ id: id.optional(), masked: z.boolean().default(false) });

/**
 * A whole conversation, with no run open. `GET /api/v1/sessions/{id}/archive` gives it. `PUT` there, with an
 * `engagementId` added, makes a session of it; if that session exists, nothing changes. Only the server reads `turns`.
 */
export const sessionArchive = z.object({
  version: z.literal(1),
  title: z.string().max(200),
  archived: z.boolean(),
  updatedAt: z.int().min(0).max(8e15),
  events: z.array(z.unknown()),
  turns: z.array(z.unknown()),
});
export type SessionArchive = z.infer<typeof sessionArchive>;
export const putArchive = sessionArchive.extend({ engagementId: id });
