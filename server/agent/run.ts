import { BrowserGone } from '../hub/deliver.ts';
import { ModelFailure } from '../models/failure.ts';
import type { ModelTraits } from '../models/traits.ts';
import type { SessionEdit } from '../store/session-edit.ts';
import { MAIN_THREAD } from '../store/session-state.ts';
import { DatabaseAway } from '../store/storage.ts';
import type { PendingCall, ThreadEdit } from '../store/thread-edit.ts';
import { OverBudget } from './budget.ts';
import { runCalls } from './calls.ts';
import { discardReply } from './open-reply.ts';
import { takeStep } from './step.ts';
import { endSubtask } from './subtasks.ts';
import { ThreadEnded, type Thread } from './thread.ts';
import { endRun, halt, haltAtCap, subtaskOf } from './transitions.ts';

export type { RunServices } from './thread.ts';

type Work = { calls: PendingCall[] } | { traits: ModelTraits | undefined };

/**
 * Drives a thread until it ends or has to wait. Each turn of the loop reads what to do next from the store, so a run that
 * a restart interrupted is driven just like a new one. `onChange` is called when a sub-task may have started.
 */
export async function drive(thread: Thread, onChange: () => void): Promise<void> {
  try {
    for (let work = await thread.edit(nextWork); work; work = await thread.edit(nextWork)) {
      await ('calls' in work ? runCalls(thread, work.calls, onChange) : takeStep(thread, work.traits));
    }
  } catch (error) {
    if (thread.signal.aborted || error instanceof ThreadEnded) return;
    // The run is not at fault, so it stays open to be attempted again.
    if (error instanceof DatabaseAway) throw error;
    if (error instanceof OverBudget) return thread.edit((session, { id }) => halt(session, id, error.message));
    thread.services.log.warn({ ...thread.key, error }, 'run failed');
    await thread.edit((session, { id }) => {
      const subtask = subtaskOf(session, id);
      return subtask
        ? endSubtask(session, subtask, explain(error))
        : endRun(session, { type: 'error', ...explain(error) });
    });
  }
}

async function nextWork(session: SessionEdit, thread: ThreadEdit): Promise<Work | undefined> {
  const { state } = session;
  if (thread.id === MAIN_THREAD && state.waiting) return undefined;
  discardReply(session, thread);

  const pending = await thread.pendingCalls();
  const calls = pending.filter(({ id }) => !state.subtasks.some(({ awaitedBy }) => awaitedBy === id));
  if (calls.length > 0) return { calls };
  if (pending.length === 0) return (await haltAtCap(session, thread.id)) ? undefined : { traits: state.traits };
  state.waiting = true;
  return undefined;
}

function explain(error: unknown): { code: string; message: string } {
  if (error instanceof ModelFailure) return { code: error.code, message: error.message };
  if (error instanceof BrowserGone)
    return { code: 'no_browser', message: `${error.message} Send a message to carry on.` };
  const message = 'The agent server hit an unexpected error; its log has the cause. Send a message to carry on.';
  return { code: 'internal', message };
}
