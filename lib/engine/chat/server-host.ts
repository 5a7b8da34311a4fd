import { type BaseEvent, EventType } from '@ag-ui/client';
import { z } from 'zod';
import type { ChatSession, SessionChanges, SessionMatch } from '../../core/chat.ts';
import type { Errand, ProfileDb } from '../../platform/storage/profile-db.ts';
import { type ChatMessage, sessionDetail, sessionInfo, sessionList } from '../../protocol/sessions.ts';
import type { Connection, Link } from '../link/link.ts';
import type { Problems } from '../problems.ts';
import type { Archives } from './archives.ts';
import { claim, deliver, unlessMissing } from './courier.ts';
import type { Feed } from './feed.ts';
import type { Host, Posting, Snapshot } from './host.ts';
import { Outbox } from './outbox.ts';
import type { Sessions } from './sessions.ts';

/** Only the type is checked here. The AG-UI client checks the rest. */
export const baseEvent: z.ZodType<BaseEvent> = z.looseObject({ type: z.enum(EventType) });

interface Parts {
  db: ProfileDb;
  sessions: Sessions;
  problems: Problems;
  archives: Archives;
  feed: Feed;
  link: () => Link;
}

/** Conversations on the agent server. A message, a Stop or a deletion is stored here until the server has taken it. */
export class ServerHost implements Host {
  readonly #sessions: Sessions;
  readonly #archives: Archives;
  readonly #link: () => Link;
  readonly #outbox: Outbox;

  constructor(parts: Parts) {
    this.#sessions = parts.sessions;
    this.#archives = parts.archives;
    this.#link = parts.link;
    this.#outbox = new Outbox(parts.db, parts.problems, {
      isOnline: () => parts.link().connection !== undefined,
      deliver: (errand) => this.#deliver(errand),
      changed: (errand) => ('sessionId' in errand ? parts.feed.waitingChanged(errand.sessionId) : undefined),
    });
  }

  restore(): Promise<void> {
    return this.#outbox.restore();
  }

  async connected(connection: Connection): Promise<void> {
    for (const info of await this.#list()) {
      await this.#sessions.adopt(info);
      if (info.connectionId === null) this.#sessions.setElsewhere(info.id, false);
    }
    // A Stop that is still waiting goes first, so that it is not overtaken by the run that it ends.
    await this.#outbox.flush();
    await Promise.all(this.#sessions.runningHere().map((id) => claim(connection, id).catch(unlessMissing)));
  }

  post(posting: Posting): Promise<void> {
    return this.#outbox.add({ kind: 'message', ...posting });
  }

  /** It is not kept for later, since the conversation may have moved on by then. */
  async replace({ engagementId, sessionId, message }: Posting, replaces: string): Promise<void> {
    await this.#outbox.flush();
    await this.claim(sessionId, engagementId);
    await this.#request('POST', `/sessions/${sessionId}/messages`, { ...message, masked: true, replaces });
  }

  async resume(sessionId: string): Promise<void> {
    await this.#outbox.flush();
    await this.claim(sessionId);
    await this.#request('POST', `/sessions/${sessionId}/resume`);
  }

  stop(sessionId: string): Promise<void> {
    return this.#outbox.add({ kind: 'stop', sessionId });
  }

  async stopAll(): Promise<void> {
    const sessionIds = new Set([...this.#sessions.runningHere(), ...this.#sessionsWaiting()]);
    await Promise.all(Array.from(sessionIds, (sessionId) => this.stop(sessionId)));
  }

  async update(sessionId: string, changes: SessionChanges): Promise<void> {
    await this.#sessions.adopt(sessionInfo.parse(await this.#request('PATCH', `/sessions/${sessionId}`, changes)));
  }

  async snapshot(sessionId: string): Promise<Snapshot> {
    const reply = await this.#request('GET', `/sessions/${sessionId}`).catch(unlessMissing);
    if (reply === undefined) return { sequence: 0, events: [] };
    const { sequence, events } = sessionDetail.parse(reply);
    return { sequence, events: z.array(baseEvent).parse(events) };
  }

  async search(engagementId: string, words: string): Promise<SessionMatch[]> {
    if (this.#sessions.of(engagementId).every(({ outside }) => outside)) return [];
    const found = await this.#list({ engagement: engagementId, q: words });
    return found.map(({ id, snippet }) => ({ id, snippet }));
  }

  async delete(sessionId: string): Promise<void> {
    await this.#outbox.discard((errand) => errand.kind === 'message' && errand.sessionId === sessionId);
    await this.#outbox.add({ kind: 'delete-session', sessionId });
  }

  async deleteEngagement(engagementId: string): Promise<void> {
    await this.#outbox.discard((errand) => errand.kind === 'message' && errand.engagementId === engagementId);
    await this.#outbox.add({ kind: 'delete-engagement', engagementId });
  }

  /** Gives the server what it has yet to hear, and says which sessions still have a message waiting. */
  async deliverWaiting(): Promise<Set<string>> {
    await this.#outbox.flush();
    return new Set(this.#sessionsWaiting());
  }

  waiting(sessionId: string): ChatMessage[] {
    return this.#outbox
      .list()
      .flatMap((errand) => (errand.kind === 'message' && errand.sessionId === sessionId ? errand.message : []));
  }

  async otherSessions(): Promise<ChatSession[]> {
    const others = (await this.#list()).filter(({ id }) => !this.#sessions.has(id));
    return others.map(({ id, title, archived, running, updatedAt }) => {
      return { id, title, archived, running, updatedAt, elsewhere: true, outside: false };
    });
  }

  async claim(sessionId: string, engagementId?: string): Promise<void> {
    await this.#sessions.adopt(await claim(this.#link().require(), sessionId, engagementId));
    this.#sessions.setElsewhere(sessionId, false);
  }

  async #deliver(errand: Errand): Promise<void> {
    const takeOver =
      errand.kind === 'message' && (errand.message.kind === 'user' || !this.#sessions.isElsewhere(errand.sessionId));
    // Otherwise the message would start an empty session under the id of one that is still to be restored.
    if (errand.kind === 'message') await this.#archives.deliver(errand.sessionId);
    await deliver(this.#link().require(), errand, takeOver);
    if (takeOver) this.#sessions.setElsewhere(errand.sessionId, false);
  }

  #sessionsWaiting(): string[] {
    return this.#outbox.list().flatMap((errand) => (errand.kind === 'message' ? [errand.sessionId] : []));
  }

  async #list(query: Record<string, string> = {}): Promise<z.infer<typeof sessionList>['sessions']> {
    const search = new URLSearchParams(query).toString();
    return sessionList.parse(await this.#request('GET', `/sessions${search && `?${search}`}`)).sessions;
  }

  async #request(method: string, path: string, body?: unknown): Promise<unknown> {
    return this.#link().require().client.request(method, path, { body });
  }
}
