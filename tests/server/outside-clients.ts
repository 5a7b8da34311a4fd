import { join } from 'node:path';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OldStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OldHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { onTestFinished } from 'vitest';

const BINARY = join(import.meta.dirname, '../../scripts/sidescope.js');
const INFO = { name: 'outside', version: '1' };

/** One face for both lines of the official SDK. `line` is 1 or 2; the second speaks the newest revision. */
export async function connectClient(line, transport: 'http' | 'stdio', { url, token, dataDir }, headers = {}) {
  const [Http, Stdio] = line === 1 ? [OldHttp, OldStdio] : [StreamableHTTPClientTransport, StdioClientTransport];
  const client = line === 1 ? new OldClient(INFO) : new Client(INFO, { versionNegotiation: { mode: 'auto' } });
  const heard = { changes: 0, errors: [] };
  const changed = line === 1 ? ToolListChangedNotificationSchema : 'notifications/tools/list_changed';
  client.setNotificationHandler(changed, () => {
    heard.changes++;
  });
  // A line on standard output that is no protocol message arrives here.
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- the client has no such method
  client.onerror = (error) => heard.errors.push(error);

  const requestInit = { headers: { Authorization: `Bearer ${token}`, ...headers } };
  await client.connect(
    transport === 'http'
      ? new Http(new URL('/mcp', url), { requestInit })
      : new Stdio({ command: process.execPath, args: [BINARY, 'mcp', '--data-dir', dataDir] }),
  );
  onTestFinished(() => client.close());
  if (line === 2) await client.listen({ toolsListChanged: true });

  return {
    client,
    heard,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    call: (name, args = {}, options = {}) =>
      line === 1
        ? client.callTool({ name, arguments: args }, undefined, options)
        : client.callTool({ name, arguments: args }, options),
  };
}

export const callIdOf = ({ content }) => /^call_id: (\S+)/.exec(content[0].text)[1];
