import type { ChatMessage } from '../../lib/protocol/sessions.ts';
import type { SessionRow } from '../store/schema.ts';
import { MAIN_THREAD, readState } from '../store/session-state.ts';
import { maskMessage } from './mask.ts';
import { acceptMessage, carryOn, placeOfMessage, rewind } from './messages.ts';
import { drive } from './run.ts';
import { Thread, type RunServices, type ThreadKey } from './thread.ts';
import { endRun } from './transitions.ts';

/** Takes messages in, and keeps one driver going for each thread that has work to do. */
export class Agent {
  readonly #services: RunServices;
  /** By run and thread. */
  readonly #drivers = new Map<string, { key: ThreadKey; controller: AbortController }>();
  #closed = false;

  constructor(services: RunServices) {
    this.#services = services;
  }

  async resume(): Promise<void> {
    for (const session of await this.#services.sessions.listRunning()) this.#driveAll(session);
  }

  /** Resolves once the message is stored. */
  async post(
    sessionId: string,
    given: ChatMessage,
    { masked, replaces }: { masked: boolean; replaces?: string },
  ): Promise<void> {
    const { sessions, hub } = this.#services;
    if (!masked && (await sessions.edit(sessionId, (session) => session.hasMessage(given.id)))) return;
    const { message, engagementId } = masked
      ? { message: given, engagementId: undefined }
      : await maskMessage(hub, await sessions.require(sessionId), given);

    const row = await sessions.edit(sessionId, async (session) => {
      session.row.engagement_id = engagementId ?? session.row.engagement_id;
      if (await session.hasMessage(message.id)) return session.row;
      if (replaces !== undefined) {
        const place = await placeOfMessage(session, replaces);
        this.#abort((key) => key.sessionId === sessionId);
        await endRun(session, { type: 'cancelled' });
        await rewind(session, replaces, place);
      }
      await acceptMessage(session, message);
      return session.row;
    });
    this.#driveAll(row);
  }

  async carryOn(sessionId: string): Promise<SessionRow> {
    const row = await this.#services.sessions.edit(sessionId, async (session) => {
      await carryOn(session);
      return session.row;
    });
    this.#driveAll(row);
    return row;
  }

  async stop(sessionId: string): Promise<SessionRow> {
    return this.#services.sessions.edit(sessionId, async (session) => {
      this.#abort((key) => key.sessionId === sessionId);
      await endRun(session, { type: 'cancelled' });
      return session.row;
    });
  }

  async delete(sessionIds: readonly string[]): Promise<void> {
    this.#abort((key) => sessionIds.includes(key.sessionId));
    for (const id of sessionIds) this.#services.hub.forget(id);
    await this.#services.sessions.wipe(sessionIds);
  }

  /** Leaves the runs open in the store, for the next start to resume. */
  close(): void {
    this.#closed = true;
    this.#abort(() => true);
  }

  #abort(matches: (key: ThreadKey) => boolean): void {
    for (const { key, controller } of this.#drivers.values()) if (matches(key)) controller.abort();
  }

  /** A row that is out of date does no harm, because a driver first checks that its thread has work. */
  #driveAll(row: SessionRow): void {
    const { id: sessionId, run_id: runId } = row;
    if (runId === null) return;
    const { waiting, subtasks } = readState(row);
    for (const threadId of [...(waiting ? [] : [MAIN_THREAD]), ...subtasks.map(({ id }) => id)]) {
      const key = { sessionId, runId, threadId };
      this.#drive(key).catch((error: unknown) => this.#services.log.error({ ...key, error }, 'run could not be ended'));
    }
  }

  async #drive(key: ThreadKey): Promise<void> {
    const name = `${key.runId} ${key.threadId}`;
    if (this.#closed || this.#drivers.has(name)) return;
    const controller = new AbortController();
    this.#drivers.set(name, { key, controller });
    this.#services.log.info(key, 'driving run');
    try {
      await drive(new Thread(this.#services, key, controller.signal), () => this.#follow(key));
    } finally {
      this.#drivers.delete(name);
    }
    if (!controller.signal.aborted) await this.#follow(key);
  }

  /** Brings the drivers into line with what a thread has just done. */
  async #follow({ sessionId, runId }: ThreadKey): Promise<void> {
    const row = await this.#services.sessions.find(sessionId);
    if (row?.run_id !== runId) this.#abort((key) => key.runId === runId);
    if (row) this.#driveAll(row);
  }
}
