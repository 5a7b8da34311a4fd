import { ServerRefusal } from '../../platform/server-client.ts';
import type { Errand } from '../../platform/storage/profile-db.ts';
import { CONNECTION_HEADER } from '../../protocol/mcp.ts';
import { type SessionInfo, sessionInfo } from '../../protocol/sessions.ts';
import type { Connection } from '../link/link.ts';

/** For a request about a session that the server may never have heard of. */
export function unlessMissing(error: unknown): undefined {
  if (error instanceof ServerRefusal && error.status === 404) return undefined;
  throw error;
}

export async function claim(
  { id, client }: Connection,
  sessionId: string,
  engagementId?: string,
): Promise<SessionInfo> {
  const headers = { [CONNECTION_HEADER]: id };
  return sessionInfo.parse(
    await client.request('POST', `/mcp/sessions/${sessionId}/claim`, { body: { engagementId }, headers }),
  );
}

/** `takeOver` routes the session's tool calls to this browser before a message is posted. */
export async function deliver(connection: Connection, errand: Errand, takeOver: boolean): Promise<void> {
  const { client } = connection;
  switch (errand.kind) {
    case 'message': {
      const { sessionId, engagementId, message } = errand;
      await client.request('POST', '/sessions', { body: { id: sessionId, engagementId } });
      if (takeOver) await claim(connection, sessionId, engagementId);
      await client.request('POST', `/sessions/${sessionId}/messages`, { body: { ...message, masked: true } });
      return;
    }
    case 'stop':
      await client.request('POST', `/sessions/${errand.sessionId}/stop`).catch(unlessMissing);
      return;
    case 'delete-session':
      await client.request('DELETE', `/sessions/${errand.sessionId}`).catch(unlessMissing);
      return;
    case 'delete-engagement':
      await client.request('DELETE', `/sessions?engagement=${errand.engagementId}`);
  }
}
