/**
 * The ways in which a session's stored state changes. Each runs in one transaction, and keeps these true:
 * a queued message, a pending call or an open reply exists only inside a run; every call in the history is followed
 * directly by its result or is still pending; and the events so far are a valid AG-UI sequence.
 */
import { randomUUID } from 'node:crypto';
import { EventType } from '@ag-ui/core';
import type { Outcome } from '../../lib/protocol/mcp.ts';
import type { ChatMessage } from '../../lib/protocol/sessions.ts';
import { CHECK_FIRST } from '../hub/deliver.ts';
import type { PendingCall, SessionEdit } from '../store/session-edit.ts';
import { toModelMessage } from './prompt.ts';
import type { Reply } from './reply.ts';
import { titleFor } from './title.ts';

export type Ending = { type: 'success' | 'cancelled' } | { type: 'error'; message: string; code: string };

export async function acceptMessage(session: SessionEdit, message: ChatMessage): Promise<void> {
  if (await session.hasMessage(message.id)) return;
  session.announce({ name: 'sidescope.user_message_persisted', value: message });
  await session.enqueue(message.id, toModelMessage(message));

  const title = session.row.title === '' && message.kind === 'user' && titleFor(message);
  if (title) session.rename(title);
  if (session.row.run_id === null) startRun(session);
}

export function appendText(session: SessionEdit, delta: string): void {
  const { row } = session;
  if (row.reply_id === null) {
    row.reply_id = randomUUID();
    row.reply_after = row.sequence;
    session.emit({ type: EventType.TEXT_MESSAGE_START, messageId: row.reply_id, role: 'assistant' });
  }
  session.emit({ type: EventType.TEXT_MESSAGE_CONTENT, messageId: row.reply_id, delta });
}

/** Withdraws what was streamed of a reply that will be asked for again. */
export function discardOpenReply(session: SessionEdit): void {
  const messageId = closeReply(session);
  if (messageId) session.announce({ name: 'sidescope.message_discarded', value: { messageId } });
}

/** Calls are announced only here, whole and under their stored ids, so a cut reply never leaves half of one. */
export async function saveReply(session: SessionEdit, { message, calls }: Reply): Promise<void> {
  const parentMessageId = closeReply(session) ?? randomUUID();
  session.row.steps++;
  if (message) await session.addTurn(message);
  for (const call of calls) {
    const toolCallId = call.id;
    session.emit({ type: EventType.TOOL_CALL_START, toolCallId, toolCallName: call.name, parentMessageId });
    session.emit({ type: EventType.TOOL_CALL_ARGS, toolCallId, delta: JSON.stringify(call.args) });
    session.emit({ type: EventType.TOOL_CALL_END, toolCallId });
    await session.addCall(call);
  }
  if (calls.length === 0) await endRun(session, { type: 'success' });
}

export async function saveResult(
  session: SessionEdit,
  { id: toolCallId, name: toolName }: PendingCall,
  { text, outcome }: { text: string; outcome: Outcome },
): Promise<void> {
  const output = { type: outcome === 'done' ? 'text' : 'error-text', value: text } as const;
  await session.removeCall(toolCallId);
  await session.addTurn({ role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] });
  session.emit({
    type: EventType.TOOL_CALL_RESULT,
    messageId: randomUUID(),
    toolCallId,
    role: 'tool',
    content: text,
    metadata: { outcome },
  });
}

/** Queued messages start the next run, except after Stop: then they join the history and wait for the tester. */
export async function endRun(session: SessionEdit, ending: Ending): Promise<void> {
  const { id: threadId, run_id: runId } = session.row;
  if (runId === null) return;

  await keepOpenReply(session);
  const stopped = ending.type === 'cancelled';
  for (const call of await session.pendingCalls()) {
    const text = `${stopped ? 'The tester stopped the run' : 'The run ended'} before this call answered. ${CHECK_FIRST}`;
    await saveResult(session, call, { text, outcome: stopped ? 'cancelled' : 'unknown' });
  }
  session.emit(
    ending.type === 'error'
      ? { type: EventType.RUN_ERROR, message: ending.message, code: ending.code }
      : { type: EventType.RUN_FINISHED, threadId, runId, outcome: { type: ending.type } },
  );
  session.row.run_id = null;
  if ((await session.takeUpQueue()) && !stopped) startRun(session);
}

function startRun(session: SessionEdit): void {
  const runId = randomUUID();
  session.row.run_id = runId;
  session.row.steps = 0;
  session.emit({ type: EventType.RUN_STARTED, threadId: session.row.id, runId });
}

/** The tester has read the start of this reply, so the model keeps it too. */
async function keepOpenReply(session: SessionEdit): Promise<void> {
  if (!closeReply(session)) return;
  const events = await session.storedEvents(session.row.reply_after);
  const text = events.map((event) => (event.type === EventType.TEXT_MESSAGE_CONTENT ? event.delta : '')).join('');
  if (text.trim()) await session.addTurn({ role: 'assistant', content: text });
}

function closeReply(session: SessionEdit): string | null {
  const messageId = session.row.reply_id;
  if (messageId) session.emit({ type: EventType.TEXT_MESSAGE_END, messageId });
  session.row.reply_id = null;
  return messageId;
}
