import type { AGUIEvent } from '@ag-ui/client';
import type { DBSchema, IDBPDatabase } from 'idb';
import type { Engagement } from '../../core/engagement.ts';
import type { ChatMessage } from '../../protocol/sessions.ts';
import { openDatabase } from './open-database.ts';

export interface Pairing {
  serverUrl: string;
  token: string;
}

/** An AG-UI endpoint that new sessions use in place of the agent server. */
export interface OutsideEndpoint {
  url: string;
  /** The whole value of the `Authorization` header. */
  authorization?: string;
}

/** The extension's own record of a chat session. The server is not trusted to say which engagement it belongs to. */
export interface SessionRecord {
  id: string;
  engagementId: string;
  title: string;
  archived: boolean;
  updatedAt: number;
  /** It is with an outside agent, and is kept in `threads`. */
  outside?: boolean;
}

/** Something that the server has yet to acknowledge. */
export type Errand =
  | { kind: 'message'; engagementId: string; sessionId: string; message: ChatMessage }
  | { kind: 'stop'; sessionId: string }
  | { kind: 'delete-session'; sessionId: string }
  | { kind: 'delete-engagement'; engagementId: string };

interface Schema extends DBSchema {
  engagements: { key: string; value: Engagement };
  active: { key: 'engagement'; value: string };
  pairing: { key: 'server'; value: Pairing };
  sessions: { key: string; value: SessionRecord };
  outbox: { key: number; value: { order: number; errand: Errand } };
  outsideAgent: { key: 'endpoint'; value: OutsideEndpoint };
  /** A session's events, in the batches in which they were written. */
  threads: { key: [sessionId: string, batch: number]; value: AGUIEvent[] };
}

/** What belongs to the browser profile as a whole. */
export type ProfileDb = IDBPDatabase<Schema>;

export function openProfileDb(): Promise<ProfileDb> {
  return openDatabase<Schema>('profile', [
    (db): void => {
      db.createObjectStore('engagements', { keyPath: 'id' });
      db.createObjectStore('active');
      db.createObjectStore('pairing');
      db.createObjectStore('sessions', { keyPath: 'id' });
      db.createObjectStore('outbox', { keyPath: 'order' });
    },
    (db): void => {
      db.createObjectStore('outsideAgent');
      db.createObjectStore('threads');
    },
  ]);
}
