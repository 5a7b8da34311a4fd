import { z } from 'zod';

export const CONNECTION_HEADER = 'Sidescope-Connection-Id';
export const SESSION_HEADER = 'Sidescope-Session-Id';

/**
 * The SSE events of `GET /api/v1/mcp`. One MCP session runs over each connection, and carries the calls of all
 * chat sessions. Both streams also get a comment line every `HEARTBEAT_MS`, so that a dead one can be told apart.
 */
export const mcpStreamEvents = {
  /** Always first. A server whose runs may be moving between replicas says how long a call may take to come again. */
  connection: z.object({ connectionId: z.string(), redeliveryMs: z.number().min(0).max(60_000).optional() }),
  /** One JSON-RPC message. The reply goes up with the same session id in `SESSION_HEADER`. */
  message: z.object({ sessionId: z.string(), message: z.unknown() }),
  /** Another connection has claimed this session. */
  released: z.object({ sessionId: z.string() }),
};
export const HEARTBEAT_MS = 10_000;

/** The session of messages that belong to no chat: the handshake, tool lists and outside MCP clients. */
export const OUTSIDE_SESSION = 'outside';

/** Keys in the `_meta` of a `tools/call` request and of its result. */
export const CALL_META = 'sidescope/call';
export const OUTCOME_META = 'sidescope/outcome';

/** The key of a tool's group, such as "Site map", in its `_meta` in `tools/list`. */
export const GROUP_META = 'sidescope/group';

/** `id` is unique across sessions. A call delivered again under the same id is answered, but not run again. */
export const callMeta = z.object({ id: z.string().min(1).max(200), sessionId: z.string().min(1).max(200) });
export type CallMeta = z.infer<typeof callMeta>;

export const outcome = z.enum(['done', 'failed', 'denied', 'expired', 'cancelled', 'unknown']);
export type Outcome = z.infer<typeof outcome>;

/** The server's first call in a run. It is callable, but not in `tools/list`. */
export const CONTEXT_TOOL = 'get_session_context';

/**
 * The server's request to mask text that reached it from outside the extension, before it stores it.
 * The result also names the engagement that the session belongs to.
 */
export const MASK_METHOD = 'sidescope/mask';
export const maskParams = z.object({ sessionId: z.string(), texts: z.array(z.string()) });
export const maskResult = z.object({ engagementId: z.string(), texts: z.array(z.string()) });
