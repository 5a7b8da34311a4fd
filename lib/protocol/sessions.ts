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

/**
 * `GET /api/v1/sessions[?engagement=ID][&q=WORDS]`, newest first. `DELETE` with `?engagement=ID` wipes all of those.
 * `q` keeps the sessions, archived ones too, in which the title or one message has all the words, in any letter case.
 * `snippet` is then the text around the match in a message.
 */
export const sessionList = z.object({ sessions: z.array(sessionInfo.extend({ snippet: z.string().optional() })) });
export const MAX_SEARCH_CHARS = 200;

/** A session's caps. Its sub-tasks count towards them. */
export const limits = z.object({ tokens: z.int().min(1000).max(1e9), steps: z.int().min(1).max(10_000) });
export type Limits = z.infer<typeof limits>;
export const DEFAULT_LIMITS: Limits = { tokens: 5_000_000, steps: 100 };

/** Until a session's first `sidescope.usage` event, it has used nothing and has `DEFAULT_LIMITS`. */
export const usage = z.object({
  /** Totals for the session, estimated where the provider reports none. `cachedTokens` are part of `inputTokens`. */
  inputTokens: z.number(),
  cachedTokens: z.number(),
  outputTokens: z.number(),
  /** The size of the conversation as the model last saw it, and the most that the model takes. */
  context: z.object({ tokens: z.number(), window: z.number() }).optional(),
  limits,
  /**
   * What counts towards `limits`. `tokens` leaves out cached ones, and starts again when the tester carries on past
   * that cap. `steps` are the model's replies since the tester last wrote or carried on.
   */
  spent: z.object({ tokens: z.number(), steps: z.number() }),
});
export type Usage = z.infer<typeof usage>;

/** `PATCH /api/v1/sessions/{id}` */
export const sessionChanges = z.object({
  title: z.string().min(1).max(200).optional(),
  archived: z.boolean().optional(),
  limits: limits.partial().optional(),
});

/** `POST /api/v1/mcp/sessions/{id}/claim`, with the connection header. It may move the session to an engagement. */
export const claimRequest = z.object({ engagementId: id.optional() });

/** `GET /api/v1/sessions/{id}`: its AG-UI events up to `sequence`, with the deltas of each message joined. */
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
 *
 * `replaces` names an earlier message of the tester's. An open run is stopped, the conversation goes back to just before
 * that message (`sidescope.rewound`), and this one, under a new `id`, takes its place. With the same text, that asks for
 * another answer. If the message is no longer part of the conversation, the reply is 409.
 *
 * `POST /api/v1/sessions/{id}/resume` gives a `sessionInfo`. It carries on after an error, a Stop or a cap from where
 * the conversation stands, so no tool runs again. During a run it does nothing.
 */
export const postMessage = chatMessage.extend({
  id: id.optional(),
  masked: z.boolean().default(false),
  replaces: id.optional(),
});

/** `GET /api/v1/skills`. Each of `problems` names a skill of the tester's that cannot be used, and why. */
export const skillList = z.object({
  skills: z.array(z.object({ name: z.string(), description: z.string(), builtIn: z.boolean() })),
  problems: z.array(z.string()),
});
export type SkillList = z.infer<typeof skillList>;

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
