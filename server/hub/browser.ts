import { setTimeout as sleep } from 'node:timers/promises';
import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import { OUTSIDE_SESSION } from '../../lib/protocol/mcp.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { Dropped, serveRequests } from '../cluster/requests.ts';
import type { Connection, ToolCall } from './connection.ts';
import type { Listing } from './directory.ts';
import type { ToolLists } from './tool-lists.ts';

/** A connected browser, on whichever replica. A request rejects with `Dropped` if the connection ends under it. */
export interface Browser {
  id: string;
  device: string;
  tools(): Promise<Tool[]>;
  call(call: ToolCall, signal: AbortSignal): Promise<CallToolResult>;
  mask: Connection['mask'];
  report: Connection['report'];
}

/** A connection that has dropped may be listed for a moment longer, and should not be asked again and again. */
const SETTLE_MS = 50;

/** Answers for the connections that `local` finds, and gives the means to reach any. */
export function serveBrowsers(
  cluster: Cluster,
  lists: ToolLists,
  local: (id: string) => Connection,
): (listing: Listing) => Browser {
  function offer<Input, Answer>(
    name: string,
    act: (connection: Connection, input: Input, signal: AbortSignal) => Promise<Answer>,
    outlivesAsker: (input: Input) => boolean = () => false,
  ): (listing: Listing, input: Input, signal?: AbortSignal) => Promise<Answer> {
    async function answer({ id, input }: { id: string; input: Input }, signal: AbortSignal): Promise<Answer> {
      const connection = local(id);
      return act(connection, input, signal).catch((error: unknown) => {
        throw connection.ready ? error : new Dropped();
      });
    }
    const ask = serveRequests(cluster, name, answer, ({ input }) => outlivesAsker(input));
    return ({ id, replica }, input, signal) =>
      ask(replica, { id, input }, signal).catch(async (error: unknown) => {
        if (error instanceof Dropped) await sleep(SETTLE_MS);
        throw error;
      });
  }

  const digest = offer('tool digest', async (connection, _: null) => (await connection.tools()).digest);
  const list = offer('tool list', async (connection, _: null) => (await connection.tools()).tools);
  // Another replica takes a chat's run up and delivers its call again. Nobody does that for an outside client.
  const call = offer(
    'call',
    (connection, input: ToolCall, signal) => connection.call(input, signal),
    ({ sessionId }) => sessionId !== OUTSIDE_SESSION,
  );
  const mask = offer('mask', (connection, input: Parameters<Connection['mask']>) => connection.mask(...input));
  const report = offer('report', (connection, id: string, signal) => connection.report(id, signal));

  return (listing) => ({
    id: listing.id,
    device: listing.device,
    tools: async () => (lists.get(await digest(listing, null)) ?? lists.share(await list(listing, null))).tools,
    call: (input, signal) => call(listing, input, signal),
    mask: (...input) => mask(listing, input),
    report: (id, signal) => report(listing, id, signal),
  });
}
