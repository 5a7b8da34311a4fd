import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { Instance } from './instance.ts';

/** The way to an instance's `/mcp`, as any outside MCP client takes it. */
export function transportTo({ url, token }: Instance, headers?: Record<string, string>): StreamableHTTPClientTransport {
  const requestInit = { headers: { Authorization: `Bearer ${token}`, ...headers } };
  return new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit });
}
