import { randomUUID } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { createMcpHandler, isInitializeRequest, McpServer } from '@modelcontextprotocol/server';
import type { CallToolRequest, CallToolResult, RequestId, ServerContext } from '@modelcontextprotocol/server';
import type { Logger } from 'pino';
import { HEARTBEAT_MS, OUTSIDE_SESSION } from '../../lib/protocol/mcp.ts';
import { Refusal } from '../refusal.ts';
import { BrowserGone, CHECK_FIRST, deliver, errorResult, newCallId } from './deliver.ts';
import { ShuttingDown, type Hub } from './hub.ts';
import { IMPLEMENTATION } from './implementation.ts';

const CLIENT_HEADER = 'Mcp-Session-Id';
const ROUTE = { sessionId: OUTSIDE_SESSION, device: null };

export interface OutsideEndpoint {
  fetch(request: Request, parsedBody: unknown): Promise<Response>;
  close(): Promise<void>;
}

/**
 * Serves the connected browser's tools to outside MCP clients. Each HTTP request gets a server of its own. A client
 * of a 2025 revision cancels in a separate request, so it is given an id at the handshake by which to find its calls.
 */
export function createOutsideEndpoint(hub: Hub, log: Logger): OutsideEndpoint {
  const inFlight = new Map<string, AbortController>();

  const handler = createMcpHandler(
    ({ requestInfo }) => {
      const client = requestInfo?.headers.get(CLIENT_HEADER) ?? randomUUID();
      const keyOf = (requestId: RequestId | undefined): string => JSON.stringify([client, requestId]);
      const { server } = new McpServer(IMPLEMENTATION);
      server.registerCapabilities({ tools: {} });
      server.setRequestHandler('tools/list', async (_, { mcpReq }) => ({
        tools: await hub.ask(ROUTE, (connection) => connection.tools(), mcpReq.signal),
      }));
      server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
        const cancel = new AbortController();
        inFlight.set(keyOf(mcpReq.id), cancel);
        const progress = reportProgress(mcpReq);
        try {
          return await forward(hub, params, AbortSignal.any([mcpReq.signal, cancel.signal]));
        } finally {
          clearInterval(progress);
          inFlight.delete(keyOf(mcpReq.id));
        }
      });
      server.setNotificationHandler('notifications/cancelled', ({ params }) => {
        inFlight.get(keyOf(params.requestId))?.abort();
      });
      return server;
    },
    {
      responseMode: 'sse',
      keepAliveMs: HEARTBEAT_MS,
      onerror: (error) => log.warn({ error }, 'outside MCP request failed'),
    },
  );

  return {
    async fetch(request, parsedBody) {
      const response = await handler.fetch(request, { parsedBody });
      if (isInitializeRequest(parsedBody)) response.headers.set(CLIENT_HEADER, randomUUID());
      return response;
    },
    async close() {
      for (const call of inFlight.values()) call.abort(new ShuttingDown());
      // The answers are written in this time. Closing the handler would drop them.
      await setImmediate();
      await handler.close();
    },
  };
}

/** The caller's own `_meta` stays behind, so that it cannot pose as a chat session or reuse a call's id. */
async function forward(hub: Hub, params: CallToolRequest['params'], signal: AbortSignal): Promise<CallToolResult> {
  const call = { id: newCallId(), sessionId: OUTSIDE_SESSION, name: params.name, args: params.arguments ?? {} };
  let device: string | undefined;
  try {
    ({ device } = await hub.expect(ROUTE, signal));
    return await deliver(hub, call, device, signal);
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof BrowserGone)) throw error;
    // With no device yet, the call was never sent.
    return device ? errorResult('unknown', `${error.message} ${CHECK_FIRST}`) : errorResult('failed', error.message);
  }
}

/** An approval outlasts a client's usual time-out, which progress resets. */
function reportProgress({ _meta: meta, notify }: ServerContext['mcpReq']): NodeJS.Timeout | undefined {
  const progressToken = meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return setInterval(() => {
    const params = { progressToken, progress: ++progress, message: 'Waiting for the browser' };
    // A client that has gone aborts the call by itself.
    notify({ method: 'notifications/progress', params }).catch(() => {});
  }, HEARTBEAT_MS);
}
