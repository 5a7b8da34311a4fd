import { setTimeout as sleep } from 'node:timers/promises';
import type { ChatMessage } from '../../lib/protocol/sessions.ts';
import { Changes } from '../changes.ts';
import type { Backend } from '../cluster/backend.ts';
import type { Topic } from '../cluster/cluster.ts';
import type { Jobs } from '../cluster/jobs.ts';
import type { SessionRow } from '../store/schema.ts';
import type { SessionEdit } from '../store/session-edit.ts';
import { keyOf, type RunAttempt, type SessionRef } from '../store/session-ref.ts';
import { holdRun } from './held-run.ts';
import { maskMessage } from './mask.ts';
import { acceptMessage, carryOn } from './messages.ts';
import { rewind } from './rewind.ts';
import type { RunServices } from './thread.ts';
import { endRun } from './transitions.ts';

/** Takes messages in for any run, and drives the runs that this replica is given. */
export class Agent {
  /** On this replica. */
  runCount = 0;
  readonly #services: RunServices;
  readonly #jobs: Jobs;
  /** Names a session whose run may have ended, moved, or been given more to do. */
  readonly #stirred: Topic<string>;
  readonly #changes = new Changes();
  readonly #closing = new AbortController();

  constructor(services: RunServices, { cluster, jobs }: Backend) {
    this.#services = services;
    this.#jobs = jobs;
    this.#stirred = cluster.topic('runs');
    this.#stirred.subscribe((key) => this.#changes.notify(key));
    cluster.onGap(() => this.#changes.notifyAll());
  }

  resume(): Promise<void> {
    return this.#jobs.takeRuns((run) => this.#hold(run));
  }

  /** Resolves once the message is stored. */
  async post(
    ref: SessionRef,
    given: ChatMessage,
    { masked, replaces }: { masked: boolean; replaces?: string },
  ): Promise<void> {
    const { sessions, hub } = this.#services;
    if (!masked && (await sessions.edit(ref, (session) => session.hasMessage(given.id)))) return;
    const { message, engagementId } = masked
      ? { message: given, engagementId: undefined }
      : await maskMessage(hub, await sessions.require(ref), given);

    await this.#steer(ref, async (session) => {
      session.row.engagement_id = engagementId ?? session.row.engagement_id;
      if (await session.hasMessage(message.id)) return;
      if (replaces !== undefined) await rewind(session, replaces);
      await acceptMessage(session, message);
    });
  }

  carryOn(ref: SessionRef): Promise<SessionRow> {
    return this.#steer(ref, carryOn);
  }

  stop(ref: SessionRef): Promise<SessionRow> {
    return this.#steer(ref, (session) => endRun(session, { type: 'cancelled' }));
  }

  async delete(refs: readonly SessionRef[]): Promise<void> {
    await this.#services.sessions.wipe(refs);
    for (const ref of refs) this.#stirred.publish(keyOf(ref));
  }

  /** Takes no more runs, and gives those that are here some time to finish. */
  async drain(graceMs: number): Promise<void> {
    await Promise.race([this.#jobs.stopTakingRuns(), sleep(graceMs, undefined, { ref: false })]);
  }

  /** Leaves the runs open in the store, for another replica or the next start. Their calls are not cancelled. */
  close(): Promise<void> {
    this.#closing.abort();
    return this.#jobs.stopTakingRuns();
  }

  /** Changes a session from outside its run, and tells the replica that has the run. */
  async #steer(ref: SessionRef, change: (session: SessionEdit) => Promise<void>): Promise<SessionRow> {
    try {
      return await this.#services.sessions.edit(ref, async (session) => {
        await change(session);
        return session.row;
      });
    } finally {
      this.#stirred.publish(keyOf(ref));
    }
  }

  async #hold(run: RunAttempt): Promise<void> {
    const { sessions, log } = this.#services;
    this.runCount++;
    try {
      if (run.attempt > 0) {
        await sessions.takeOver(run);
        this.#stirred.publish(keyOf(run));
      }
      await holdRun(this.#services, run, this.#changes, this.#closing.signal);
    } catch (error) {
      if (!this.#closing.signal.aborted) log.warn({ ...run, error }, 'run interrupted');
      throw error;
    } finally {
      this.runCount--;
    }
  }
}
