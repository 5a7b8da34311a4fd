/** The text and reasoning of a reply, while it is being streamed. */
import { randomUUID } from 'node:crypto';
import { EventType, type AGUIEvent } from '@ag-ui/core';
import type { Delta } from '../models/ask.ts';
import type { SessionEdit } from '../store/session-edit.ts';
import type { OpenReply } from '../store/session-state.ts';
import type { ThreadEdit } from '../store/thread-edit.ts';

export type Message = OpenReply['messages'][number];

/** Gives the message that is now open. */
export function appendDelta(session: SessionEdit, thread: ThreadEdit, { kind, text }: Delta): Message {
  const { messages } = (session.state.replies[thread.id] ??= { after: session.row.sequence, messages: [] });
  let open = messages.at(-1);
  if (open?.kind !== kind) {
    if (open) endMessage(thread, open);
    open = { id: randomUUID(), kind };
    messages.push(open);
    startMessage(thread, open);
  }
  thread.emit(contentEvent(open, text));
  return open;
}

export function contentEvent({ id: messageId, kind }: Message, delta: string): AGUIEvent {
  const type = kind === 'text' ? EventType.TEXT_MESSAGE_CONTENT : EventType.REASONING_MESSAGE_CONTENT;
  return { type, messageId, delta };
}

/** Gives the reply's messages. */
export function closeReply({ state }: SessionEdit, thread: ThreadEdit): Message[] {
  const messages = state.replies[thread.id]?.messages ?? [];
  state.replies[thread.id] = undefined;
  const open = messages.at(-1);
  if (open) endMessage(thread, open);
  return messages;
}

/** Withdraws what was streamed of a reply, or only its messages of one kind. */
export function discardReply(session: SessionEdit, thread: ThreadEdit, only?: Message['kind']): void {
  for (const { id: messageId, kind } of closeReply(session, thread)) {
    if (kind === (only ?? kind)) thread.announce({ name: 'sidescope.message_discarded', value: { messageId } });
  }
}

/** The tester has read the start of this reply, so the model keeps it too. */
export async function keepReply(session: SessionEdit, thread: ThreadEdit): Promise<void> {
  const after = session.state.replies[thread.id]?.after;
  if (after === undefined) return;
  const ids = closeReply(session, thread).map(({ id }) => id);
  const text = (await session.storedEvents(after))
    .map((event) => (event.type === EventType.TEXT_MESSAGE_CONTENT && ids.includes(event.messageId) ? event.delta : ''))
    .join('');
  if (text.trim()) await thread.addTurn({ role: 'assistant', content: text });
}

function startMessage(thread: ThreadEdit, { id: messageId, kind }: Message): void {
  if (kind === 'text') return thread.emit({ type: EventType.TEXT_MESSAGE_START, messageId, role: 'assistant' });
  thread.emit({ type: EventType.REASONING_START, messageId });
  thread.emit({ type: EventType.REASONING_MESSAGE_START, messageId, role: 'reasoning' });
}

function endMessage(thread: ThreadEdit, { id: messageId, kind }: Message): void {
  if (kind === 'text') return thread.emit({ type: EventType.TEXT_MESSAGE_END, messageId });
  thread.emit({ type: EventType.REASONING_MESSAGE_END, messageId });
  thread.emit({ type: EventType.REASONING_END, messageId });
}
