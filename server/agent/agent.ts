import type { ChatMessage } from '../../lib/protocol/sessions.ts';
import type { SessionRow } from '../store/schema.ts';
import { maskMessage } from './mask.ts';
import { Run, type RunServices } from './run.ts';
import { acceptMessage, endRun } from './transitions.ts';

/** Takes messages in, and keeps one driver going for each open run. */
export class Agent {
  readonly #services: RunServices;
  /** By run id. */
  readonly #drivers = new Map<string, { sessionId: string; controller: AbortController }>();
  #closed = false;

  constructor(services: RunServices) {
    this.#services = services;
  }

  async resume(): Promise<void> {
    for (const session of await this.#services.sessions.listRunning()) this.#drive(session);
  }

  /** Resolves once the message is stored. */
  async post(sessionId: string, message: ChatMessage, alreadyMasked: boolean): Promise<void> {
    const { sessions, hub } = this.#services;
    let masked: { message: ChatMessage; engagementId?: string } = { message };
    if (!alreadyMasked) {
      if (await sessions.edit(sessionId, (session) => session.hasMessage(message.id))) return;
      masked = await maskMessage(hub, await sessions.require(sessionId), message);
    }
    const row = await sessions.edit(sessionId, async (session) => {
      session.row.engagement_id = masked.engagementId ?? session.row.engagement_id;
      await acceptMessage(session, masked.message);
      return session.row;
    });
    this.#drive(row);
  }

  async stop(sessionId: string): Promise<SessionRow> {
    return this.#services.sessions.edit(sessionId, async (session) => {
      this.#abort(sessionId);
      await endRun(session, { type: 'cancelled' });
      return session.row;
    });
  }

  async delete(sessionIds: readonly string[]): Promise<void> {
    for (const id of sessionIds) {
      this.#abort(id);
      this.#services.hub.forget(id);
    }
    await this.#services.sessions.wipe(sessionIds);
  }

  /** Leaves the runs open in the store, for the next start to resume. */
  close(): void {
    this.#closed = true;
    for (const { controller } of this.#drivers.values()) controller.abort();
  }

  #abort(sessionId: string): void {
    for (const driver of this.#drivers.values()) if (driver.sessionId === sessionId) driver.controller.abort();
  }

  #drive({ id: sessionId, run_id: runId }: SessionRow): void {
    if (runId === null || this.#closed || this.#drivers.has(runId)) return;
    const { sessions, log } = this.#services;
    const controller = new AbortController();
    this.#drivers.set(runId, { sessionId, controller });
    log.info({ sessionId, runId }, 'driving run');

    new Run(this.#services, sessionId, runId, controller.signal)
      .drive()
      .then(async () => {
        const next = controller.signal.aborted ? undefined : await sessions.find(sessionId);
        if (next) this.#drive(next);
      })
      .catch((error: unknown) => log.error({ sessionId, runId, error }, 'run could not be ended'))
      .finally(() => this.#drivers.delete(runId));
  }
}
