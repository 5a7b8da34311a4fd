/** Editing a message takes the chat back to just before it. The model's history must lose just what the chat loses. */
import { EventType, type AGUIEvent } from '@ag-ui/core';
import { customEvent } from '../../lib/protocol/events.ts';
import type { ChatMessage } from '../../lib/protocol/sessions.ts';
import { Refusal } from '../refusal.ts';
import type { SessionEdit } from '../store/session-edit.ts';
import type { ThreadEdit } from '../store/thread-edit.ts';
import { callsOf, textOf } from './context/turn-text.ts';
import { endRun } from './transitions.ts';

/** Ends any open run. The events stay. */
export async function rewind(session: SessionEdit, messageId: string): Promise<void> {
  const { main } = session;
  const events = await session.storedEvents(0);
  const { place, postedAt } = findMessage(events, messageId);
  await endRun(session, { type: 'cancelled' });
  const ordinal = (await main.userOrdinals())[place];
  if (ordinal !== undefined) {
    await dropFrom(main, ordinal);
    await dropOvertakingReply(main, events, postedAt);
  }
  main.announce({ name: 'sidescope.rewound', value: { messageId } });
}

/** `place` is how many of the messages that still count come before it, and `postedAt` the index of its event. */
function findMessage(events: readonly AGUIEvent[], id: string): { place: number; postedAt: number } {
  const messages: (ChatMessage & { postedAt: number })[] = [];
  const placeOf = (wanted: string): number => messages.findIndex((message) => message.id === wanted);
  for (const [postedAt, event] of events.entries()) {
    const custom = event.type === EventType.CUSTOM ? customEvent.safeParse(event).data : undefined;
    if (custom?.name === 'sidescope.user_message_persisted') messages.push({ ...custom.value, postedAt });
    if (custom?.name === 'sidescope.rewound') messages.splice(placeOf(custom.value.messageId));
  }
  const place = placeOf(id);
  const message = messages[place];
  if (message?.kind === 'user') return { place, postedAt: message.postedAt };
  throw new Refusal(409, 'The message to replace is no longer part of this conversation. Send yours as a new one.');
}

async function dropFrom(thread: ThreadEdit, ordinal: number): Promise<void> {
  await thread.dropTurnsFrom(ordinal);
  if (ordinal <= (await thread.memory()).through) await thread.remember({ through: 0, digest: undefined });
}

/**
 * A message that is posted while the model replies joins the history after that reply and its results, but stands
 * before them in the chat. Only text that had already begun is before it there too.
 */
async function dropOvertakingReply(thread: ThreadEdit, events: readonly AGUIEvent[], postedAt: number): Promise<void> {
  const turns = await thread.turnsAfter(0);
  const reply = turns.findLast(({ message }) => message.role === 'assistant');
  if (!reply) return;
  const text = textOf(reply.message);
  const callId = callsOf(reply.message)[0]?.toolCallId;
  const textIsLater = firstSaidAt(events, text) > postedAt;
  const calledAt = events.findIndex((event) => event.type === EventType.TOOL_CALL_START && event.toolCallId === callId);
  if (callId === undefined ? !textIsLater : calledAt < postedAt) return;

  await dropFrom(thread, reply.ordinal);
  if (text.trim() && !textIsLater) await thread.addTurn({ role: 'assistant', content: text });
  for (const { ordinal, message } of turns) {
    if (ordinal > reply.ordinal && message.role === 'user') await thread.addTurn(message);
  }
}

/** The index of the event with which the agent first began to say this, or -1. A turn does not record its message's id. */
function firstSaidAt(events: readonly AGUIEvent[], text: string): number {
  const said = new Map<string, { at: number; text: string }>();
  for (const [at, event] of events.entries()) {
    if (event.type !== EventType.TEXT_MESSAGE_CONTENT) continue;
    const message = said.get(event.messageId) ?? { at, text: '' };
    said.set(event.messageId, { at: message.at, text: message.text + event.delta });
  }
  return said.values().find((message) => message.text.trim() === text.trim())?.at ?? -1;
}
