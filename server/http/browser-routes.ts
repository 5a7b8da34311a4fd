import { parseJSONRPCMessage, type JSONRPCMessage } from '@modelcontextprotocol/client';
import { Hono, type Context } from 'hono';
import { CONNECTION_HEADER } from '../../lib/protocol/mcp.ts';
import { claimRequest } from '../../lib/protocol/sessions.ts';
import type { SendDown } from '../hub/connection.ts';
import { Refusal } from '../refusal.ts';
import { readBody, readJson, type Authenticated, type Services } from './context.ts';
import { describeSession, sessionOf } from './session-routes.ts';
import { openStream } from './sse.ts';

/** The browser's end of MCP: one stream down, a POST for each message up, and claims. */
export function browserRoutes(services: Services): Hono<Authenticated> {
  const { hub, sessions } = services;
  const { switchboard } = hub;

  const routes = new Hono<Authenticated>();
  routes.get('/', (c) =>
    openStream(c, services, (write, ended) => {
      const send: SendDown = (event, data) => void write(`event: ${event}\ndata: ${JSON.stringify(data)}\n\n`);
      return switchboard.serve(c.var, send, ended);
    }),
  );
  routes.post('/', async (c) => {
    const body = await readJson(c);
    await switchboard.post(await switchboard.require(connectionIdOf(c), c.var), toMessage(body));
    return c.body(null, 202);
  });
  routes.post('/sessions/:id/claim', async (c) => {
    const { engagementId } = await readBody(c, claimRequest);
    const { id } = await switchboard.require(connectionIdOf(c), c.var);
    const { row, earlier } = await sessions.edit(sessionOf(c), (session) => {
      const claim = { row: session.row, earlier: session.row.connection_id };
      session.row.holder = c.var.device;
      session.row.connection_id = id;
      session.row.engagement_id = engagementId ?? session.row.engagement_id;
      return claim;
    });
    if (earlier !== id) hub.claimed(sessionOf(c), earlier);
    return c.json(await describeSession(row, hub));
  });
  return routes;
}

function connectionIdOf(c: Context<Authenticated>): string {
  const id = c.req.header(CONNECTION_HEADER);
  if (id) return id;
  throw new Refusal(400, `Send the ${CONNECTION_HEADER} header, from the first event of GET /api/v1/mcp.`);
}

function toMessage(body: unknown): JSONRPCMessage {
  try {
    return parseJSONRPCMessage(body);
  } catch {
    throw new Refusal(400, 'The request body must be one JSON-RPC message.');
  }
}
