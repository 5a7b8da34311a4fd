import { once } from 'node:events';
import { parseJSONRPCMessage, type JSONRPCMessage } from '@modelcontextprotocol/client';
import { Hono, type Context } from 'hono';
import { CONNECTION_HEADER } from '../../lib/protocol/mcp.ts';
import { claimRequest } from '../../lib/protocol/sessions.ts';
import { Connection } from '../hub/connection.ts';
import { Refusal } from '../refusal.ts';
import { readBody, readJson, type Authenticated, type Services } from './context.ts';
import { describeSession } from './session-routes.ts';
import { openStream } from './sse.ts';

/** The browser's end of MCP: one stream down, a POST for each message up, and claims. */
export function browserRoutes(services: Services): Hono<Authenticated> {
  const { hub, sessions, log } = services;

  function connectionOf(c: Context<Authenticated>): Connection {
    const id = c.req.header(CONNECTION_HEADER);
    if (!id) throw new Refusal(400, `Send the ${CONNECTION_HEADER} header, from the first event of GET /api/v1/mcp.`);
    return hub.require(id, c.get('device'));
  }

  const routes = new Hono<Authenticated>();
  routes.get('/', (c) =>
    openStream(c, services, async (stream, ended) => {
      if (ended.aborted) return;
      const connection = new Connection(c.get('device'), (event, data) => {
        void stream.writeSSE({ event, data: JSON.stringify(data) });
      });
      const dropped = once(ended, 'abort');
      log.info({ connectionId: connection.id, device: connection.device }, 'browser connected');
      try {
        await Promise.race([dropped, hub.add(connection).then(() => dropped)]);
      } finally {
        hub.remove(connection);
        log.info({ connectionId: connection.id }, 'browser disconnected');
      }
    }),
  );
  routes.post('/', async (c) => {
    const body = await readJson(c);
    connectionOf(c).receive(toMessage(body));
    return c.body(null, 202);
  });
  routes.post('/sessions/:id/claim', async (c) => {
    const { engagementId } = await readBody(c, claimRequest);
    const connection = connectionOf(c);
    const session = await sessions.edit(c.req.param('id'), ({ row }) => {
      row.holder = connection.device;
      row.engagement_id = engagementId ?? row.engagement_id;
      return row;
    });
    hub.claim(session.id, connection);
    return c.json(describeSession(session, hub));
  });
  return routes;
}

function toMessage(body: unknown): JSONRPCMessage {
  try {
    return parseJSONRPCMessage(body);
  } catch {
    throw new Refusal(400, 'The request body must be one JSON-RPC message.');
  }
}
