/** Every user turn of the main thread comes in through here, so those turns and the chat's messages match one to one. */
import { randomUUID } from 'node:crypto';
import { EventType } from '@ag-ui/core';
import { textForAgent, titleFor } from '../../lib/protocol/message-text.ts';
import { MAX_MESSAGE_CHARS, type ChatMessage } from '../../lib/protocol/sessions.ts';
import { Refusal } from '../refusal.ts';
import type { SessionEdit } from '../store/session-edit.ts';
import { renewAllowance } from './meter.ts';

export async function acceptMessage(session: SessionEdit, message: ChatMessage): Promise<void> {
  session.main.announce({ name: 'sidescope.user_message_persisted', value: message });
  await session.enqueue(message.id, { role: 'user', content: textForAgent(message) });
  session.state.waiting = false;
  if (message.kind === 'user') {
    renewAllowance(session);
    const title = session.row.title === '' && titleFor(message);
    if (title) session.rename(title);
  }
  if (session.state.paused) await session.takeUpQueue();
  else if (session.row.run_id === null) startRun(session);
}

export function addNotice(session: SessionEdit, text: string): Promise<void> {
  const notice = { id: randomUUID(), text: text.slice(0, MAX_MESSAGE_CHARS), attachments: [] };
  return acceptMessage(session, { ...notice, kind: 'notice' });
}

export function startRun(session: SessionEdit): void {
  const runId = randomUUID();
  session.row.run_id = runId;
  session.state.waiting = false;
  session.emit({ type: EventType.RUN_STARTED, threadId: session.row.id, runId });
}

/** Starts a run from where the conversation stands. */
export async function carryOn(session: SessionEdit): Promise<void> {
  if (session.row.run_id !== null) return;
  const { through } = await session.main.memory();
  const last = (await session.main.turnsAfter(through - 1)).at(-1);
  if (!last) throw new Refusal(409, 'There is nothing to carry on with yet. Send a message.');
  renewAllowance(session);
  // Not every model can be asked to go on from its own words.
  if (last.message.role === 'assistant') await addNotice(session, 'Carry on from where you stopped.');
  else startRun(session);
}
