import {
  isJSONRPCRequest,
  type JSONRPCMessage,
  parseJSONRPCMessage,
  Server,
  type Transport,
} from '@modelcontextprotocol/server';
import { Cancelled } from '../../core/errors.ts';
import type { ToolResult } from '../../core/worker-api.ts';
import {
  CALL_META,
  callMeta,
  MASK_METHOD,
  maskParams,
  maskResult,
  OUTCOME_META,
  OUTSIDE_SESSION,
} from '../../protocol/mcp.ts';
import { REPORT_METHOD, reportParams, reportResult } from '../../protocol/report.ts';
import type { Call } from '../dispatch/dispatcher.ts';
import type { Orphans } from './orphans.ts';
import { describeTools } from './tool-list.ts';

export interface ToolService {
  isEnabled(tool: string): boolean;
  call(call: Call): Promise<ToolResult>;
  cancel(callId: string, reason: Cancelled): void;
  report(id: string): string;
  mask(sessionId: string, texts: string[]): Promise<{ engagementId: string; texts: string[] }>;
}

type Post = (message: JSONRPCMessage, sessionId: string) => Promise<void>;

/** The MCP server of one connection. Its messages come down an SSE stream and go up as POSTs. */
export class ToolServer {
  readonly #server = new Server(
    { name: 'sidescope', version: '1' },
    { capabilities: { tools: { listChanged: true } } },
  );
  readonly #transport: Transport;
  readonly #sessions = new Map<string | number, string>();
  #closed = false;

  constructor(service: ToolService, orphans: Orphans, post: Post) {
    this.#transport = {
      start: async () => {},
      close: async () => this.#transport.onclose?.(),
      send: (message) => {
        const id = 'id' in message ? message.id : undefined;
        const sessionId = id === undefined ? undefined : this.#sessions.get(id);
        if (id !== undefined) this.#sessions.delete(id);
        return post(message, sessionId ?? OUTSIDE_SESSION);
      },
    };
    this.#server.setRequestHandler('tools/list', () => ({ tools: describeTools((name) => service.isEnabled(name)) }));
    this.#server.setRequestHandler(MASK_METHOD, { params: maskParams, result: maskResult }, ({ sessionId, texts }) =>
      service.mask(sessionId, texts),
    );
    this.#server.setRequestHandler(REPORT_METHOD, { params: reportParams, result: reportResult }, ({ id }) => ({
      text: service.report(id),
    }));
    this.#server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      const { id: callId, sessionId } = callMeta.parse(mcpReq._meta?.[CALL_META]);
      orphans.delivered(callId);
      mcpReq.signal.addEventListener('abort', () => {
        if (this.#closed) orphans.add(callId);
        else service.cancel(callId, new Cancelled('The caller cancelled it.'));
      });
      const caller = { actor: sessionId === OUTSIDE_SESSION ? 'mcp' : 'agent', sessionId, callId } as const;
      const { outcome, text, image } = await service.call({ caller, tool: params.name, args: params.arguments ?? {} });
      const pictures = image ? [{ type: 'image', data: image, mimeType: 'image/jpeg' } as const] : [];
      return {
        content: [{ type: 'text', text }, ...pictures],
        isError: outcome !== 'done',
        _meta: { [OUTCOME_META]: outcome },
      };
    });
  }

  start(): Promise<void> {
    return this.#server.connect(this.#transport);
  }

  receive(sessionId: string, data: unknown): void {
    const message = parseJSONRPCMessage(data);
    if (isJSONRPCRequest(message)) this.#sessions.set(message.id, sessionId);
    this.#transport.onmessage?.(message);
  }

  announceTools(): Promise<void> {
    return this.#server.sendToolListChanged();
  }

  close(): Promise<void> {
    this.#closed = true;
    return this.#server.close();
  }
}
