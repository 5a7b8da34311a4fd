import { randomUUID } from 'node:crypto';
import { Client } from '@modelcontextprotocol/client';
import type { CallToolResult, JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import type { z } from 'zod';
import { CALL_META, MASK_METHOD, maskResult, OUTSIDE_SESSION } from '../../lib/protocol/mcp.ts';
import type { CallMeta, mcpStreamEvents } from '../../lib/protocol/mcp.ts';
import { REPORT_METHOD, reportResult } from '../../lib/protocol/report.ts';
import { IMPLEMENTATION, NO_TIMEOUT_MS } from './implementation.ts';
import type { ToolList, ToolLists } from './tool-lists.ts';

type StreamEvents = typeof mcpStreamEvents;
export type SendDown = <Name extends keyof StreamEvents>(name: Name, data: z.infer<StreamEvents[Name]>) => void;

export interface Caller {
  account: string;
  device: string;
}

export interface ToolCall extends CallMeta {
  account: string;
  name: string;
  args: Record<string, unknown>;
}

/** One browser's dial-out stream, and the MCP client that speaks over it. */
export class Connection {
  readonly id = randomUUID();
  readonly send: SendDown;
  readonly #lists: ToolLists;
  readonly #closed = Promise.withResolvers<void>();
  readonly #client = new Client(IMPLEMENTATION);
  readonly #transport: Transport;
  #state: 'opening' | 'ready' | 'closed' = 'opening';
  #tools: Promise<ToolList> | undefined;

  constructor(send: SendDown, lists: ToolLists, onToolsChanged: () => void) {
    this.#lists = lists;
    this.send = (name, data) => {
      if (this.#state !== 'closed') send(name, data);
    };
    this.#transport = {
      start: async () => {},
      // The SDK hands `relatedRequestId` on with a request and with its cancellation, so it carries the session id.
      send: async (message, options) =>
        this.send('message', { sessionId: String(options?.relatedRequestId ?? OUTSIDE_SESSION), message }),
      close: async () => this.close(),
    };
    this.#client.setNotificationHandler('notifications/tools/list_changed', () => {
      this.#tools = undefined;
      onToolsChanged();
    });
  }

  get ready(): boolean {
    return this.#state === 'ready';
  }

  get closed(): Promise<void> {
    return this.#closed.promise;
  }

  /** Resolves once the MCP handshake is done. */
  async open(redeliveryMs: number | undefined): Promise<void> {
    if (this.#state === 'closed') return;
    this.send('connection', { connectionId: this.id, redeliveryMs });
    await this.#client.connect(this.#transport);
    if (this.#state === 'opening') this.#state = 'ready';
  }

  receive(message: JSONRPCMessage): void {
    this.#transport.onmessage?.(message);
  }

  /** Rejects the requests in flight. Nothing more is sent, so the browser never takes a drop for a cancellation. */
  close(): void {
    if (this.#state === 'closed') return;
    this.#state = 'closed';
    this.#closed.resolve();
    this.#transport.onclose?.();
  }

  tools(): Promise<ToolList> {
    this.#tools ??= this.#client.listTools(undefined, { cacheMode: 'bypass' }).then(
      ({ tools }) => this.#lists.share(tools),
      (error: unknown) => {
        this.#tools = undefined;
        throw error;
      },
    );
    return this.#tools;
  }

  call({ id, sessionId, name, args }: ToolCall, signal: AbortSignal): Promise<CallToolResult> {
    const params = { name, arguments: args, _meta: { [CALL_META]: { id, sessionId } } };
    const options = { signal, timeout: NO_TIMEOUT_MS, relatedRequestId: sessionId };
    return this.#client.request({ method: 'tools/call', params }, options);
  }

  mask(sessionId: string, texts: string[]): Promise<z.infer<typeof maskResult>> {
    const request = { method: MASK_METHOD, params: { sessionId, texts } };
    return this.#client.request(request, maskResult, { relatedRequestId: sessionId });
  }

  report(id: string, signal: AbortSignal): Promise<z.infer<typeof reportResult>> {
    return this.#client.request({ method: REPORT_METHOD, params: { id } }, reportResult, { signal });
  }
}
