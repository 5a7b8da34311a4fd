import type { AGUIEvent } from '@ag-ui/core';
import type { Tool } from '@modelcontextprotocol/client';
import type { Logger } from 'pino';
import { CONTEXT_TOOL } from '../../lib/protocol/mcp.ts';
import { Dropped } from '../cluster/requests.ts';
import { attempt, BrowserGone, newCallId, readResult, RECONNECT_WAIT_MS } from '../hub/deliver.ts';
import type { Hub } from '../hub/hub.ts';
import type { ModelSettings } from '../models/settings.ts';
import type { SkillLibrary } from '../skills/library.ts';
import type { SessionEdit } from '../store/session-edit.ts';
import type { RunAttempt } from '../store/session-ref.ts';
import { MAIN_THREAD } from '../store/session-state.ts';
import type { SessionStore } from '../store/sessions.ts';
import { inThread, type ThreadEdit } from '../store/thread-edit.ts';
import type { Budget } from './budget.ts';

export interface RunServices {
  sessions: SessionStore;
  hub: Hub;
  models: ModelSettings;
  skills: SkillLibrary;
  budget: Budget;
  log: Logger;
}

export interface ThreadKey extends RunAttempt {
  threadId: string;
}

interface Browser {
  device: string;
  catalog: Tool[];
  context: string;
}

export class ThreadEnded extends Error {}

/** One thread of an open run: its way to the store and to the browser. It holds nothing that a restart would miss. */
export class Thread {
  readonly services: RunServices;
  readonly key: ThreadKey;
  /** Once it aborts, the thread cancels its calls and writes nothing more. */
  readonly signal: AbortSignal;
  #context: string | undefined;

  constructor(services: RunServices, key: ThreadKey, signal: AbortSignal) {
    this.services = services;
    this.key = key;
    this.signal = signal;
  }

  /** A thread that was stopped, replaced or taken over cannot write, however late its work comes back. */
  async edit<T>(change: (session: SessionEdit, thread: ThreadEdit) => T | Promise<T>): Promise<T> {
    const { runId, threadId } = this.key;
    this.signal.throwIfAborted();
    return this.services.sessions.edit(this.key, (session) => {
      const alive = threadId === MAIN_THREAD || session.state.subtasks.some(({ id }) => id === threadId);
      const held = session.row.run_id === runId && session.row.run_attempt === this.key.attempt;
      if (!held || !alive) throw new ThreadEnded();
      return change(session, session.thread(threadId));
    });
  }

  /** Stores an event that changes nothing else. */
  async emit(event: AGUIEvent): Promise<void> {
    this.signal.throwIfAborted();
    if (await this.services.sessions.append(this.key, inThread(this.key.threadId, event))) return;
    await this.edit((_, thread) => thread.emit(event));
  }

  async consultBrowser(): Promise<Browser> {
    const { hub, sessions } = this.services;
    const { account, sessionId } = this.key;
    for (;;) {
      const { holder } = await sessions.require(this.key);
      const connection = await hub.wait({ account, sessionId, device: holder }, RECONNECT_WAIT_MS, this.signal);
      if (!connection) throw new BrowserGone();

      if (this.#context === undefined) {
        // It only reads, so after a drop it is asked afresh: its old id might be answered with "outcome unknown".
        const call = { id: newCallId(), account, sessionId, name: CONTEXT_TOOL, args: {} };
        const result = await attempt(hub, connection, call, this.signal);
        if (!result) continue;
        this.#context = readResult(result).text;
      }
      try {
        return { device: connection.device, catalog: await connection.tools(), context: this.#context };
      } catch (error) {
        if (!(error instanceof Dropped)) throw error;
      }
    }
  }
}
