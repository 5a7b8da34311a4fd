import { Hono } from 'hono';
import { formatEventId, parseEventId } from '../../lib/protocol/events.ts';
import { Refusal } from '../refusal.ts';
import type { Cursor, EventRow } from '../store/events.ts';
import { idIn } from '../store/session-ref.ts';
import type { SessionStore } from '../store/sessions.ts';
import type { Authenticated, Services } from './context.ts';
import { openStream } from './sse.ts';

export function eventRoutes(services: Services): Hono<Authenticated> {
  const routes = new Hono<Authenticated>();
  routes.get('/', async (c) => {
    // The place is fixed before the headers go out, so whatever the client does next is in the stream.
    const cursor = await startingPoint(
      services.sessions,
      c.var.account,
      c.req.query('session'),
      c.req.header('Last-Event-ID'),
    );
    return openStream(c, services, async (write, ended) => {
      for await (const page of services.sessions.feed.follow(cursor, ended)) await write(page.map(toFrame).join(''));
    });
  });
  return routes;
}

/** An event is JSON, so it is one line. */
function toFrame({ session_key: key, sequence, event }: EventRow): string {
  return `id: ${formatEventId(idIn(key), sequence)}\ndata: ${event}\n\n`;
}

async function startingPoint(
  sessions: SessionStore,
  account: string,
  sessionId: string | undefined,
  lastEventId: string | undefined,
): Promise<Cursor> {
  const last = lastEventId ? parseEventId(lastEventId) : undefined;
  if (lastEventId && !last) throw new Refusal(400, 'Last-Event-ID must be an id from this stream: session:sequence.');
  if (sessionId === undefined) return sessions.cursorAt(account, last);

  const { key } = await sessions.require({ account, sessionId });
  return { account, sessionKey: key, after: last?.sessionId === sessionId ? last.sequence : 0 };
}
