import { randomUUID } from 'node:crypto';
import {
  createMcpHandler,
  isInitializeRequest,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import type { RequestId, ServerContext } from '@modelcontextprotocol/server';
import { HEARTBEAT_MS } from '../../lib/protocol/mcp.ts';
import type { RunServices } from '../agent/run.ts';
import type { Topic } from '../cluster/cluster.ts';
import { outsideRoute, WAIT_TOOL, type OutsideCalls } from './outside-calls.ts';
import { createOutsideServer } from './outside-server.ts';

const CLIENT_HEADER = 'Mcp-Session-Id';

/** Safely under the 60 s for which the official SDKs wait. */
export const PATIENCE_SECONDS = 50;
const MAX_PATIENCE_SECONDS = 24 * 60 * 60;
/** Lets a tool that was asked to wait give its own answer. */
const WAIT_MARGIN_SECONDS = 5;

/** It may land on another replica than its request did. */
export interface Cancellation {
  account: string;
  key: string;
}

interface Parts extends RunServices {
  calls: OutsideCalls;
  cancellations: Topic<Cancellation>;
}

export interface OutsideEndpoint {
  fetch(request: Request, parsedBody: unknown): Promise<Response>;
  cancel(key: string): void;
  toolsChanged(): void;
  close(): Promise<void>;
}

/**
 * Serves the connected browser's tools to outside MCP clients. Each HTTP request gets a server of its own. A client
 * of a 2025 revision cancels in a separate request, so it is given an id at the handshake by which to find its calls.
 */
export function createOutsideEndpoint(
  account: string,
  { hub, log, skills, calls, cancellations }: Parts,
): OutsideEndpoint {
  const inFlight = new Map<string, AbortController>();
  const listeners = new Set<WebStandardStreamableHTTPServerTransport>();
  const onerror = (error: unknown): void => log.warn({ error }, 'outside MCP request failed');

  const handler = createMcpHandler(
    ({ requestInfo }) => {
      const client = requestInfo?.headers.get(CLIENT_HEADER) ?? '';
      const sender = client || randomUUID();
      const keyOf = (requestId: RequestId | undefined): string => JSON.stringify([sender, requestId]);
      const server = createOutsideServer(skills);
      server.setRequestHandler('tools/list', async (_, { mcpReq }) => ({
        tools: [
          ...(await hub.ask(outsideRoute(account), (connection) => connection.tools(), mcpReq.signal)),
          WAIT_TOOL,
        ],
      }));
      // The caller's own `_meta` stays behind, so that it cannot pose as a chat session or reuse a call's id.
      server.setRequestHandler('tools/call', async ({ params: { name, arguments: args = {} } }, { mcpReq }) => {
        const cancel = new AbortController();
        inFlight.set(keyOf(mcpReq.id), cancel);
        const progress = reportProgress(mcpReq);
        const signal = AbortSignal.any([mcpReq.signal, cancel.signal]);
        try {
          return await calls.answer({ account, client, name, args, patienceMs: patienceMs(requestInfo, args) }, signal);
        } finally {
          clearInterval(progress);
          inFlight.delete(keyOf(mcpReq.id));
        }
      });
      server.setNotificationHandler('notifications/cancelled', ({ params }) => {
        cancellations.publish({ account, key: keyOf(params.requestId) });
      });
      return server;
    },
    { responseMode: 'sse', keepAliveMs: HEARTBEAT_MS, onerror },
  );

  /** A client of a 2025 revision hears of changes on a GET stream, which the SDK's handler does not offer. */
  async function listen(request: Request): Promise<Response> {
    const listener = new WebStandardStreamableHTTPServerTransport({ keepAliveMs: HEARTBEAT_MS });
    const response = await listener.handleRequest(request);
    if (response.ok && !request.signal.aborted) listeners.add(listener);
    request.signal.addEventListener('abort', () => {
      listeners.delete(listener);
      listener.close().catch(onerror);
    });
    return response;
  }

  function toolsChanged(): void {
    handler.notify.toolsChanged();
    for (const listener of listeners) {
      listener.send({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' }).catch(onerror);
    }
  }

  return {
    toolsChanged,
    cancel: (key) => inFlight.get(key)?.abort(),
    async fetch(request, parsedBody) {
      if (request.method === 'GET') return listen(request);
      const response = await handler.fetch(request, { parsedBody });
      if (isInitializeRequest(parsedBody)) response.headers.set(CLIENT_HEADER, randomUUID());
      return response;
    },
    async close() {
      await Promise.all([handler.close(), ...listeners.values().map((listener) => listener.close())]);
    },
  };
}

/** A client says that it waits for longer with `Prefer: wait=SECONDS` (RFC 7240), or by asking a tool to wait. */
function patienceMs(request: Request | undefined, { wait_seconds: asked }: Record<string, unknown>): number {
  const preferred = /\bwait *= *(\d+)/i.exec(request?.headers.get('Prefer') ?? '')?.[1];
  const seconds = Math.max(
    Number(preferred ?? PATIENCE_SECONDS),
    typeof asked === 'number' ? asked + WAIT_MARGIN_SECONDS : 0,
  );
  return Math.min(seconds, MAX_PATIENCE_SECONDS) * 1000;
}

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
