import type { Client, Progress } from '@modelcontextprotocol/client';
import type { CallToolRequest, CallToolResult, Server, ServerContext, Tool } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { errorMessage } from '../error-message.ts';
import { CHECK_FIRST, errorResult } from '../hub/deliver.ts';
import { createOutsideServer } from '../hub/outside-server.ts';
import { SkillLibrary } from '../skills/library.ts';
import { Upstream } from './mcp-upstream.ts';
import { tell, watchForStop } from './terminal.ts';

/** Codex gives a server 10 s to start and list its tools. */
const LIST_TIMEOUT_MS = 7000;
/** The instance answers in time by itself, so this only has to outlast the longest wait that a tool takes. */
const CALL_TIMEOUT_MS = 15 * 60_000;

/** A client drops a server whose listing fails, so this is listed until the real tools can be. */
const STATUS_TOOL: Tool = {
  name: 'connect_to_sidescope',
  description: 'Sidescope is not ready, so its tools are missing. This tries again, and says what is wrong.',
  inputSchema: { type: 'object', properties: {} },
  annotations: { readOnlyHint: true, openWorldHint: false },
};

/** Serves one MCP client over standard input and output, until it goes. */
export async function bridge(dataDir: string): Promise<void> {
  const gone = new AbortController();
  process.stdin.once('close', () => gone.abort()).once('end', () => gone.abort());
  let listedBy: Server | undefined;
  let lastListed = [STATUS_TOOL];
  const announce = (): void => void listedBy?.sendToolListChanged().catch(() => {});
  const upstream = new Upstream(dataDir, announce, AbortSignal.any([gone.signal, watchForStop().signal]));

  async function listTools(): Promise<Tool[]> {
    const client = await upstream.client();
    ({ tools: lastListed } = await client.listTools(undefined, { cacheMode: 'bypass', timeout: LIST_TIMEOUT_MS }));
    return lastListed;
  }

  async function callTool({ params }: CallToolRequest, { mcpReq }: ServerContext): Promise<CallToolResult> {
    if (params.name !== STATUS_TOOL.name) return relay(await upstream.client(), params, mcpReq);
    await listTools();
    announce();
    const text = 'Sidescope is ready. If its tools do not appear, ask the tester to reconnect this MCP server.';
    return { content: [{ type: 'text', text }] };
  }

  const skills = new SkillLibrary(dataDir);
  const serving = serveStdio(
    () => {
      const server = createOutsideServer(skills);
      server.setRequestHandler('tools/list', async () => {
        listedBy = server;
        return { tools: await listTools().catch(() => lastListed) };
      });
      server.setRequestHandler('tools/call', (request, context) =>
        callTool(request, context).catch((error: unknown) => errorResult('failed', errorMessage(error))),
      );
      return server;
    },
    { onerror: (error) => tell(error.message) },
  );
  await upstream.keep();
  await serving.close();
}

/** A call is sent once. If the link breaks under it, nobody knows how far it got. */
async function relay(
  client: Client,
  { name, arguments: args }: CallToolRequest['params'],
  { _meta: meta, notify, signal }: ServerContext['mcpReq'],
): Promise<CallToolResult> {
  const progressToken = meta?.progressToken;
  const onprogress = (progress: Progress): void => {
    if (progressToken === undefined) return;
    notify({ method: 'notifications/progress', params: { ...progress, progressToken } }).catch(() => {});
  };
  try {
    const request = { method: 'tools/call', params: { name, arguments: args } } as const;
    return await client.request(request, { signal, onprogress, timeout: CALL_TIMEOUT_MS });
  } catch (error) {
    return errorResult(
      'unknown',
      `Sidescope stopped answering during the call (${errorMessage(error)}). ${CHECK_FIRST}`,
    );
  }
}
