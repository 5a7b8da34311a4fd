import type { Tool } from '@modelcontextprotocol/client';
import type { Logger } from 'pino';
import { CONTEXT_TOOL } from '../../lib/protocol/mcp.ts';
import {
  attempt,
  BrowserGone,
  deliver,
  errorResult,
  newCallId,
  readResult,
  RECONNECT_WAIT_MS,
} from '../hub/deliver.ts';
import type { Hub } from '../hub/hub.ts';
import { askModel } from '../models/ask.ts';
import { ModelFailure, requireModel } from '../models/failure.ts';
import type { ModelSettings } from '../models/settings.ts';
import type { SkillLibrary } from '../skills/library.ts';
import type { SessionRow } from '../store/schema.ts';
import type { PendingCall, SessionEdit } from '../store/session-edit.ts';
import type { SessionStore } from '../store/sessions.ts';
import { instructionsFor } from './prompt.ts';
import { readReply } from './reply.ts';
import { appendText, discardOpenReply, endRun, saveReply, saveResult, type Ending } from './transitions.ts';

const MAX_STEPS = 50;

export interface RunServices {
  sessions: SessionStore;
  hub: Hub;
  models: ModelSettings;
  skills?: SkillLibrary;
  log: Logger;
}

/**
 * Drives one run to its end. Each turn of the loop reads what to do next from the store, so a run that a restart
 * interrupted is driven just like a new one.
 */
export class Run {
  readonly #services: RunServices;
  readonly #sessionId: string;
  readonly #id: string;
  readonly #signal: AbortSignal;
  #context: string | undefined;

  /** Once `signal` aborts, the run cancels its call and writes nothing more. */
  constructor(services: RunServices, sessionId: string, id: string, signal: AbortSignal) {
    this.#services = services;
    this.#sessionId = sessionId;
    this.#id = id;
    this.#signal = signal;
  }

  async drive(): Promise<void> {
    try {
      while (await this.#advance());
    } catch (error) {
      if (this.#signal.aborted) return;
      this.#services.log.warn({ sessionId: this.#sessionId, runId: this.#id, error }, 'run failed');
      await this.#edit((session) => endRun(session, endingFor(error)));
    }
  }

  /** Says whether there is more to do. */
  async #advance(): Promise<boolean> {
    const { row, call } = await this.#edit(async (session) => {
      discardOpenReply(session);
      return { row: session.row, call: (await session.pendingCalls())[0] };
    });
    if (call) {
      await this.#runCall(call);
      return true;
    }
    if (row.steps >= MAX_STEPS) {
      const cause = `The agent paused after ${MAX_STEPS} steps without finishing.`;
      throw new ModelFailure(`${cause} Send a message to let it carry on.`, 'step_limit');
    }
    return this.#askModel(row);
  }

  async #runCall(call: PendingCall): Promise<void> {
    const result = call.fault
      ? errorResult('failed', call.fault)
      : await deliver(this.#services.hub, { ...call, sessionId: this.#sessionId }, call.device, this.#signal);
    await this.#edit((session) => saveResult(session, call, readResult(result)));
  }

  /** Says whether the reply calls tools. */
  async #askModel(row: SessionRow): Promise<boolean> {
    const model = requireModel(this.#services.models.current);
    const { device, tools, context } = await this.#consultBrowser();
    const history = await this.#edit(async (session) => {
      await session.takeUpQueue();
      return session.history();
    });
    const question = { instructions: instructionsFor(context), history, tools };
    const onText = (delta: string): Promise<void> => this.#edit((session) => appendText(session, delta));
    const reply = readReply(await askModel(model, question, onText, this.#signal), device);
    if (!reply.message && row.steps === 0) {
      throw new ModelFailure('The model gave an empty reply. Send a message to try again, or choose another model.');
    }
    await this.#edit((session) => saveReply(session, reply));
    return reply.calls.length > 0;
  }

  async #consultBrowser(): Promise<{ device: string; tools: Tool[]; context: string }> {
    const { hub, sessions } = this.#services;
    const sessionId = this.#sessionId;
    for (;;) {
      const { holder } = await sessions.require(sessionId);
      const connection = await hub.wait({ sessionId, device: holder }, RECONNECT_WAIT_MS, this.#signal);
      if (!connection) throw new BrowserGone();

      if (this.#context === undefined) {
        // It only reads, so after a drop it is asked afresh: its old id might be answered with "outcome unknown".
        const call = { id: newCallId(), sessionId, name: CONTEXT_TOOL, args: {} };
        const result = await attempt(hub, connection, call, this.#signal);
        if (!result) continue;
        this.#context = readResult(result).text;
      }
      try {
        return { device: connection.device, tools: await connection.tools(), context: this.#context };
      } catch (error) {
        if (connection.ready) throw error;
      }
    }
  }

  /** A run that was stopped or replaced cannot write, however late its work comes back. */
  async #edit<T>(change: (session: SessionEdit) => T | Promise<T>): Promise<T> {
    this.#signal.throwIfAborted();
    return this.#services.sessions.edit(this.#sessionId, (session) => {
      if (session.row.run_id !== this.#id) throw new Error('This run has ended.');
      return change(session);
    });
  }
}

function endingFor(error: unknown): Ending {
  if (error instanceof ModelFailure) return { type: 'error', code: error.code, message: error.message };
  if (error instanceof BrowserGone) {
    return { type: 'error', code: 'no_browser', message: `${error.message} Send a message to carry on.` };
  }
  const message =
    'The agent server hit an unexpected error; see server.log in its data folder. Send a message to carry on.';
  return { type: 'error', code: 'internal', message };
}
