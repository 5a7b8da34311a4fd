import { randomUUID } from 'node:crypto';
import { Hono, type Context } from 'hono';
import { OUTSIDE_SESSION } from '../../lib/protocol/mcp.ts';
import {
  createSession,
  MAX_SEARCH_CHARS,
  postMessage,
  sessionChanges,
  sessionInfo,
  type SessionInfo,
} from '../../lib/protocol/sessions.ts';
import { archiveSession, checkedArchive, restoreSession } from '../agent/archive.ts';
import { changeLimits } from '../agent/meter.ts';
import { searchSessions } from '../agent/search.ts';
import type { Hub } from '../hub/hub.ts';
import { Refusal } from '../refusal.ts';
import type { SessionRow } from '../store/schema.ts';
import { refOf, type SessionRef } from '../store/session-ref.ts';
import { readBody, type Authenticated, type Services } from './context.ts';

const MAX_ARCHIVE_KIB = 256 * 1024;

/** The session that the path names, among those of the request's own account. */
export function sessionOf(c: Context<Authenticated>): SessionRef {
  return { account: c.var.account, sessionId: c.req.param('id') ?? '' };
}

function usable(ref: SessionRef): SessionRef {
  const id = ref.sessionId;
  if (id === OUTSIDE_SESSION) throw new Refusal(400, `The session id "${id}" is reserved. Choose another.`);
  if (sessionInfo.shape.id.safeParse(id).success) return ref;
  throw new Refusal(400, 'A session id has at most 64 letters, digits, hyphens and underscores.');
}

export function sessionRoutes({ sessions, agent, hub }: Services): Hono<Authenticated> {
  const routes = new Hono<Authenticated>();
  routes.post('/', async (c) => {
    const { id = randomUUID(), engagementId } = await readBody(c, createSession);
    const row = await sessions.create(usable({ account: c.var.account, sessionId: id }), engagementId);
    return c.json(await describeSession(row, hub));
  });
  routes.get('/', async (c) => {
    const rows = await sessions.list(c.var.account, c.req.query('engagement'));
    const query = c.req.query('q') ?? '';
    if (query.length > MAX_SEARCH_CHARS) throw new Refusal(400, `Search for at most ${MAX_SEARCH_CHARS} characters.`);
    const found = await searchSessions(sessions, rows, query);
    const holderOf = await hub.holders(c.var.account);
    return c.json({ sessions: found.map(({ row, snippet }) => ({ ...infoOf(row, holderOf(row)), snippet })) });
  });
  routes.delete('/', async (c) => {
    const engagementId = c.req.query('engagement');
    if (!engagementId) throw new Refusal(400, 'Say whose sessions to delete, with ?engagement=ID.');
    await agent.delete((await sessions.list(c.var.account, engagementId)).map(refOf));
    return c.json({});
  });
  routes.get('/:id', async (c) => {
    const row = await sessions.require(sessionOf(c));
    return c.json({
      ...(await describeSession(row, hub)),
      sequence: row.sequence,
      events: await sessions.eventsOf(row),
    });
  });
  routes.get('/:id/archive', async (c) => c.json(await archiveSession(sessions, sessionOf(c))));
  routes.put('/:id/archive', async (c) => {
    await restoreSession(sessions, usable(sessionOf(c)), await readBody(c, checkedArchive, MAX_ARCHIVE_KIB));
    return c.json({});
  });
  routes.patch('/:id', async (c) => {
    const { title, archived, limits } = await readBody(c, sessionChanges);
    const row = await sessions.edit(sessionOf(c), (session) => {
      if (title !== undefined) session.rename(title);
      if (archived !== undefined) session.row.archived = archived ? 1 : 0;
      if (limits) changeLimits(session, limits);
      return session.row;
    });
    return c.json(await describeSession(row, hub));
  });
  routes.delete('/:id', async (c) => {
    await agent.delete([sessionOf(c)]);
    return c.json({});
  });
  routes.post('/:id/messages', async (c) => {
    const { id = randomUUID(), masked, replaces, ...content } = await readBody(c, postMessage);
    if (!content.text.trim() && content.attachments.length === 0) {
      throw new Refusal(400, 'The message is empty. Type something, or add an attachment.');
    }
    await agent.post(sessionOf(c), { id, ...content }, { masked, replaces });
    return c.json({ id });
  });
  routes.post('/:id/stop', async (c) => c.json(await describeSession(await agent.stop(sessionOf(c)), hub)));
  routes.post('/:id/resume', async (c) => c.json(await describeSession(await agent.carryOn(sessionOf(c)), hub)));
  return routes;
}

export async function describeSession(row: SessionRow, hub: Hub): Promise<SessionInfo> {
  return infoOf(row, (await hub.holders(row.account))(row));
}

function infoOf(row: SessionRow, connectionId: string | undefined): SessionInfo {
  return {
    id: row.id,
    title: row.title,
    engagementId: row.engagement_id,
    archived: row.archived === 1,
    running: row.run_id !== null,
    connectionId: connectionId ?? null,
    updatedAt: row.updated_at,
  };
}
