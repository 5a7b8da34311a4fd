import { expect, test } from 'vitest';
import { interleave, nest } from '../../../lib/client/transcript.ts';
import { Conversation } from '../../../lib/engine/chat/conversation.ts';

const custom = (name, value) => ({ type: 'CUSTOM', name: `sidescope.${name}`, value });
const user = (id) => custom('user_message_persisted', { id, text: id });
const STARTED = { type: 'RUN_STARTED', threadId: 's', runId: 'r' };
const finished = (outcome?) => ({ ...STARTED, type: 'RUN_FINISHED', ...(outcome && { outcome }) });
const say = (messageId, delta, more = {}) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId, delta, ...more });
const call = (toolCallId, more = {}) => ({
  type: 'TOOL_CALL_CHUNK',
  toolCallId,
  toolCallName: 'x',
  delta: '{}',
  ...more,
});
const plan = (text) => ({
  type: 'ACTIVITY_SNAPSHOT',
  messageId: text,
  activityType: 'plan',
  content: { steps: [{ text, done: false }] },
});

function fold(events, conversation = new Conversation()) {
  for (const event of events) conversation.apply(event);
  return conversation;
}
const ids = ({ list }) => list.items.map(({ id }) => id);

test('going back drops later items and plans, and their ids can be used again', () => {
  const turn = (name) => [user(name), STARTED, say(`${name}!`, 'Hi'), plan(name), finished({ type: 'cancelled' })];
  const conversation = fold([...turn('a'), ...turn('b'), custom('rewound', { messageId: 'b' }), user('c'), user('b')]);
  expect(ids(conversation)).toEqual(['a', 'a!', 'notice:0', 'c', 'b']);
  expect(conversation.status).toEqual({ plan: { steps: [{ text: 'a', done: false }] } });
});

test('a withdrawn reply leaves the items after it in working order', () => {
  const conversation = fold([
    STARTED,
    say('cut', 'Half'),
    call('c'),
    custom('message_discarded', { messageId: 'cut' }),
    { type: 'TOOL_CALL_RESULT', messageId: 'm', toolCallId: 'c', content: 'No', metadata: { outcome: 'denied' } },
  ]);
  expect(conversation.list.items).toMatchObject([{ id: 'c', status: 'denied', result: 'No' }]);
});

test("a sub-task's delta changes only the end of the list, and is drawn under its call", () => {
  const inner = { subagentRunId: 'sub' };
  const changes = [];
  const conversation = fold(
    [STARTED, call('d'), { type: 'SUBAGENT_STARTED', ...inner, name: 'Map', parentToolCallId: 'd' }, say('main', 'Hi')],
    new Conversation((from) => changes.push(from)),
  );
  changes.length = 0;
  fold([say('in', 'One ', inner), say('in', 'two', inner)], conversation);
  expect(changes).toEqual([2, 2]);

  fold([{ type: 'RUN_ERROR', message: 'Broke' }], conversation);
  expect(nest(interleave(conversation.list.items, []))).toMatchObject([
    { item: { id: 'd', subtask: { name: 'Map', status: 'failed' } }, nested: [{ item: { text: 'One two' } }] },
    { item: { id: 'main' } },
    { item: { kind: 'error' } },
  ]);
  expect(nest(interleave(conversation.list.items, [], 2))[0].item.id).toBe('in');
});

test('a compaction is noted, and the messages that it stands for stay', () => {
  const { list } = fold([user('a'), STARTED, custom('compacted', { summary: 'So far: #12' })]);
  expect(list.items).toMatchObject([{ id: 'a' }, { kind: 'compaction', text: 'So far: #12' }]);
});

test('a run that breaks the protocol says so, and the next one is shown', () => {
  const stray = { type: 'TEXT_MESSAGE_CONTENT', messageId: 'never-started', delta: 'x' };
  const { list } = fold([STARTED, stray, user('next'), finished(), STARTED, say('m', 'Fine'), finished()]);
  expect(list.items.map(({ text }) => text)).toEqual([expect.stringContaining('cannot be shown'), 'next', 'Fine']);
});

test('what was cut to fit is shown as the model got it, and the whole is kept', () => {
  const conversation = fold([
    STARTED,
    custom('cut', { text: 'A long mes [Cut]' }),
    call('c'),
    { type: 'TOOL_CALL_RESULT', messageId: 'm', toolCallId: 'c', content: 'One two three' },
    custom('cut', { toolCallId: 'c', text: 'One two [Cut]' }),
    custom('cut', { toolCallId: 'c', text: 'One [Cut]' }),
  ]);
  expect(conversation.list.items).toMatchObject([
    { kind: 'cut', text: 'A long mes [Cut]' },
    { result: 'One [Cut]', uncut: 'One two three' },
  ]);
});
