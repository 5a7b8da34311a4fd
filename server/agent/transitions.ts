/**
 * The ways in which a run's stored state changes. Each runs in one transaction, and keeps these true:
 * a queued message, a pending call, a sub-task or an open reply exists only inside a run; the calls of a reply are
 * followed directly by their results or are still pending; and the events so far are a valid AG-UI sequence.
 */
import { randomUUID } from 'node:crypto';
import { EventType, type AGUIEvent } from '@ag-ui/core';
import { CAP_INTERRUPT, PLAN_ACTIVITY } from '../../lib/protocol/events.ts';
import type { SessionEdit } from '../store/session-edit.ts';
import { MAIN_THREAD, type Subtask } from '../store/session-state.ts';
import type { ThreadEdit } from '../store/thread-edit.ts';
import { textOf } from './context/turn-text.ts';
import { startRun } from './messages.ts';
import { reachedCap } from './meter.ts';
import { appendDelta, closeReply, discardReply, keepReply } from './open-reply.ts';
import { readPlan } from './plan.ts';
import type { Reply } from './reply.ts';
import { abandonCalls } from './results.ts';
import { endSubtask, MAX_SUBTASK_STEPS } from './subtasks.ts';

export type Ending =
  | { type: 'success' | 'cancelled' }
  | { type: 'paused'; message: string }
  | { type: 'error'; message: string; code: string };

export function subtaskOf({ state }: SessionEdit, threadId: string): Subtask | undefined {
  return state.subtasks.find(({ id }) => id === threadId);
}

/** Calls are announced only here, whole and under their stored ids, so a cut reply never leaves half of one. */
export async function saveReply(
  session: SessionEdit,
  thread: ThreadEdit,
  { message, calls, rewritten }: Reply,
): Promise<void> {
  const text = message ? textOf(message) : '';
  if (rewritten) {
    discardReply(session, thread, 'text');
    if (text) appendDelta(session, thread, { kind: 'text', text });
  }
  const parentMessageId = closeReply(session, thread).findLast(({ kind }) => kind === 'text')?.id ?? randomUUID();
  if (message) await thread.addTurn(message);
  const plan = thread.id === MAIN_THREAD && readPlan(text);
  if (plan)
    thread.emit({
      type: EventType.ACTIVITY_SNAPSHOT,
      messageId: randomUUID(),
      activityType: PLAN_ACTIVITY,
      content: plan,
    });

  for (const call of calls) {
    const toolCallId = call.id;
    thread.emit({ type: EventType.TOOL_CALL_START, toolCallId, toolCallName: call.name, parentMessageId });
    thread.emit({ type: EventType.TOOL_CALL_ARGS, toolCallId, delta: JSON.stringify(call.args) });
    thread.emit({ type: EventType.TOOL_CALL_END, toolCallId });
    await thread.addCall(call);
  }
  if (calls.length > 0) return;

  const subtask = subtaskOf(session, thread.id);
  if (subtask)
    await endSubtask(
      session,
      subtask,
      message ? { report: text } : { code: 'no_report', message: 'It gave no report.' },
    );
  else if (session.state.subtasks.length > 0) session.state.waiting = (await session.queue()).length === 0;
  else await endRun(session, { type: 'success' });
}

/** Keeps a thread from asking the model if a cap has been reached, and says whether it did. */
export async function haltAtCap(session: SessionEdit, threadId: string): Promise<boolean> {
  const subtask = subtaskOf(session, threadId);
  const tooLong = subtask && subtask.steps >= MAX_SUBTASK_STEPS;
  const cause = tooLong ? `A sub-task may take ${MAX_SUBTASK_STEPS} steps.` : reachedCap(session);
  if (cause) await halt(session, threadId, cause);
  return cause !== undefined;
}

/** Ends a sub-task, or pauses the run, in place of the thread's next request to the model. */
export async function halt(session: SessionEdit, threadId: string, cause: string): Promise<void> {
  const subtask = subtaskOf(session, threadId);
  if (subtask) await endSubtask(session, subtask, { code: 'cap', message: cause });
  // The sub-tasks get to finish their calls, and each then comes here too.
  else if (session.state.subtasks.length > 0) session.state.waiting = true;
  else await endRun(session, { type: 'paused', message: `${cause} The agent has paused until you let it carry on.` });
}

/** Queued messages start the next run, except after Stop or at a cap: then they join the history and wait. */
export async function endRun(session: SessionEdit, ending: Ending): Promise<void> {
  const { id: threadId, run_id: runId } = session.row;
  if (runId === null) return;
  const stopped = ending.type === 'cancelled';
  const goesOn = !stopped && ending.type !== 'paused' && (await session.queue()).length > 0;

  await keepReply(session, session.main);
  const cause = stopped
    ? { code: 'cancelled', message: 'The tester stopped the run.' }
    : { code: 'run_ended', message: 'The run ended.' };
  for (const subtask of session.state.subtasks) await endSubtask(session, subtask, cause);
  await abandonCalls(session.main, stopped);
  await session.takeUpQueue();

  session.emit(lastEvent(threadId, runId, ending));
  session.row.run_id = null;
  session.state.paused = ending.type === 'paused';
  // The tester may mend the model's server now, so what was learnt of it no longer holds.
  if (ending.type === 'error') session.state.traits = undefined;
  if (goesOn) startRun(session);
}

function lastEvent(threadId: string, runId: string, ending: Ending): AGUIEvent {
  if (ending.type === 'error') return { type: EventType.RUN_ERROR, message: ending.message, code: ending.code };
  if (ending.type !== 'paused')
    return { type: EventType.RUN_FINISHED, threadId, runId, outcome: { type: ending.type } };
  const interrupt = { id: randomUUID(), reason: CAP_INTERRUPT, message: ending.message };
  return { type: EventType.RUN_FINISHED, threadId, runId, outcome: { type: 'interrupt', interrupts: [interrupt] } };
}
