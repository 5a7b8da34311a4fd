import { Hono } from 'hono';
import { formatEventId, parseEventId } from '../../lib/protocol/events.ts';
import { Refusal } from '../refusal.ts';
import type { Cursor } from '../store/events.ts';
import type { SessionStore } from '../store/sessions.ts';
import type { Authenticated, Services } from './context.ts';
import { openStream } from './sse.ts';

export function eventRoutes(services: Services): Hono<Authenticated> {
  const routes = new Hono<Authenticated>();
  routes.get('/', async (c) => {
    // The place is fixed before the headers go out, so whatever the client does next is in the stream.
    const cursor = await startingPoint(services.sessions, c.req.query('session'), c.req.header('Last-Event-ID'));
    return openStream(c, services, async (stream, ended) => {
      for await (const { session_id: sessionId, sequence, event } of services.sessions.follow(cursor, ended)) {
        await stream.writeSSE({ id: formatEventId(sessionId, sequence), data: event });
      }
    });
  });
  return routes;
}

async function startingPoint(
  sessions: SessionStore,
  sessionId: string | undefined,
  lastEventId: string | undefined,
): Promise<Cursor> {
  const last = lastEventId ? parseEventId(lastEventId) : undefined;
  if (lastEventId && !last) throw new Refusal(400, 'Last-Event-ID must be an id from this stream: session:sequence.');
  if (sessionId === undefined) return sessions.cursorAt(last);

  await sessions.require(sessionId);
  return last?.sessionId === sessionId ? last : { sessionId, sequence: 0 };
}
