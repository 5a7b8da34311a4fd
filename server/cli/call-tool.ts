import { Client } from '@modelcontextprotocol/client';
import { outcome, OUTCOME_META, type Outcome } from '../../lib/protocol/mcp.ts';
import { IMPLEMENTATION, NO_TIMEOUT_MS } from '../hub/implementation.ts';
import type { Instance } from './instance.ts';
import { transportTo } from './mcp-transport.ts';

interface ToolReply {
  text: string;
  isError: boolean;
  outcome: Outcome | undefined;
}

/** Calls one tool over `/mcp`, as any outside MCP client would. */
export async function callTool(
  instance: Instance,
  call: { name: string; arguments: Record<string, unknown> },
  signal?: AbortSignal,
): Promise<ToolReply> {
  const client = new Client(IMPLEMENTATION);
  // The client would otherwise wait for ever on a stream that has broken.
  const broken = Promise.withResolvers<never>();
  try {
    await client.connect(transportTo(instance, { Prefer: `wait=${Math.floor(NO_TIMEOUT_MS / 1000)}` }), { signal });
    // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the client has no such method
    client.onerror = broken.reject;
    const result = await Promise.race([broken.promise, client.callTool(call, { timeout: NO_TIMEOUT_MS, signal })]);
    return {
      text: result.content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n'),
      isError: result.isError ?? false,
      outcome: outcome.safeParse(result._meta?.[OUTCOME_META]).data,
    };
  } finally {
    await client.close();
  }
}
