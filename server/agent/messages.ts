/** Every user turn of the main thread comes in through here, so those turns and the chat's messages match one to one. */
import { randomUUID } from 'node:crypto';
import { EventType } from '@ag-ui/core';
import { customEvent } from '../../lib/protocol/events.ts';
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

/** How many of the messages that still count come before this one of the tester's. */
export async function placeOfMessage(session: SessionEdit, id: string): Promise<number> {
  const messages: ChatMessage[] = [];
  const placeOf = (wanted: string): number => messages.findIndex((message) => message.id === wanted);
  for (const event of await session.storedEvents(0)) {
    const custom = event.type === EventType.CUSTOM ? customEvent.safeParse(event).data : undefined;
    if (custom?.name === 'sidescope.user_message_persisted') messages.push(custom.value);
    if (custom?.name === 'sidescope.rewound') messages.splice(placeOf(custom.value.messageId));
  }
  const place = placeOf(id);
  if (messages[place]?.kind === 'user') return place;
  throw new Refusal(409, 'The message to replace is no longer part of this conversation. Send yours as a new one.');
}

/** Takes the model's history back to just before a message. The events stay. No run may be open. */
export async function rewind(session: SessionEdit, messageId: string, place: number): Promise<void> {
  const { main } = session;
  const ordinal = (await main.userOrdinals())[place];
  if (ordinal !== undefined) {
    await main.dropTurnsFrom(ordinal);
    if (ordinal <= (await main.memory()).through) await main.remember({ through: 0, digest: undefined });
  }
  main.announce({ name: 'sidescope.rewound', value: { messageId } });
}
