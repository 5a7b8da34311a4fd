import 'fake-indexeddb/auto';
import { EventType } from '@ag-ui/client';
import { expect, test } from 'vitest';
import { Conversation } from '../../../lib/engine/chat/conversation.ts';
import { Thread } from '../../../lib/engine/chat/outside/thread.ts';
import { openProfileDb } from '../../../lib/platform/storage/profile-db.ts';
import { ThreadStore } from '../../../lib/platform/storage/thread-store.ts';

const store = new ThreadStore(await openProfileDb());
const open = (id) => Thread.open(id, store, () => {});
const shown = ({ events }) => Conversation.itemsOf(events).map(({ kind, text }) => (kind === 'error' ? kind : text));

async function inSecondReply() {
  const thread = await open(crypto.randomUUID());
  thread.emit(
    { type: EventType.RUN_STARTED, threadId: thread.id, runId: 'run' },
    { type: EventType.TEXT_MESSAGE_CHUNK, messageId: 'whole', delta: 'Whole' },
  );
  thread.addTurn({ messages: [{ id: 'theirs', role: 'assistant', content: 'Whole' }] });
  thread.emit(
    { type: EventType.REASONING_MESSAGE_CHUNK, messageId: 'thought', delta: 'Hm' },
    { type: EventType.TEXT_MESSAGE_CHUNK, messageId: 'half', delta: 'Half' },
  );
  return thread;
}

test('an error withdraws only the reply that broke off', async () => {
  const thread = await inSecondReply();
  thread.endRun({ type: 'error', message: 'It broke.' });
  await thread.save();
  expect([shown(thread), shown(await open(thread.id))]).toEqual([
    ['Whole', 'error'],
    ['Whole', 'error'],
  ]);
});

test('so does a restart', async () => {
  const thread = await inSecondReply();
  await thread.save();
  expect(shown(await open(thread.id))).toEqual(['Whole', 'error']);
});

test('what the tester read before a Stop stays, also when the next run fails', async () => {
  const thread = await inSecondReply();
  thread.endRun({ type: 'cancelled' });
  thread.emit({ type: EventType.RUN_STARTED, threadId: thread.id, runId: 'next' });
  thread.endRun({ type: 'error', message: 'It broke.' });
  expect(shown(thread)).toEqual(['Whole', 'Hm', 'Half', 'Stopped.', 'error']);
});
