import { expect, test } from 'vitest';
import { CAP_INTERRUPT } from '../../lib/protocol/events.ts';
import { DEFAULT_LIMITS } from '../../lib/protocol/sessions.ts';
import { DeltaWriter } from '../../server/agent/delta-writer.ts';
import { lastHistory, ofType, replies, until } from './harness.ts';
import { changing, listedAs, never, result } from './peer.ts';
import { call, inTurn, setUp } from './set-up.ts';

const said = (model) => lastHistory(model).map(({ content }) => content);
const usageIn = (events) => ofType(events, 'sidescope.usage').at(-1).value;
const pausedAt = (cap) => ({
  outcome: { type: 'interrupt', interrupts: [{ reason: CAP_INTERRUPT, message: expect.stringContaining(cap) }] },
});

async function resume(server, id) {
  await server.request('POST', `/api/v1/sessions/${id}/resume`);
  return server.settle(id);
}

test('a run pauses at the step cap, and only the tester carries it on', async () => {
  let count = 0;
  const { server, peer, id } = await setUp(() => call('echo', { text: `${count++}` }));
  await server.request('PATCH', `/api/v1/sessions/${id}`, { limits: { steps: 3 } });
  expect((await server.chat(id, 'Go')).at(-1)).toMatchObject(pausedAt('3 steps'));
  await server.chat(id, 'T1 has ended.', { kind: 'notice' });
  expect(peer.calls).toHaveLength(3);
  await resume(server, id);
  expect(peer.calls).toHaveLength(6);
  expect(usageIn(await server.chat(id, 'More')).limits).toEqual({ ...DEFAULT_LIMITS, steps: 3 });
  expect(new Set(peer.calls.map((made) => made.id)).size).toBe(9);
});

test("the token cap counts the provider's figures across runs, without cached tokens", async () => {
  const usage = { prompt_tokens: 1000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 400 } };
  const { model, server, id } = await setUp(() => ({ text: 'Hi', usage }));
  await server.request('PATCH', `/api/v1/sessions/${id}`, { limits: { tokens: 1400 } });
  await server.chat(id, 'One');
  expect(usageIn(await server.chat(id, 'Two'))).toMatchObject({
    inputTokens: 2000,
    cachedTokens: 800,
    outputTokens: 200,
    context: { tokens: 1100, window: 128_000 },
    spent: { tokens: 1400 },
  });
  expect((await server.chat(id, 'Three')).at(-1)).toMatchObject(pausedAt('1,400 tokens'));
  expect(model.requests).toHaveLength(2);
  expect(usageIn(await resume(server, id))).toMatchObject({ inputTokens: 3000, spent: { tokens: 700 } });
  expect((await server.request('PATCH', `/api/v1/sessions/${id}`, { limits: { steps: 0 } })).status).toBe(400);
});

test('resuming after an error repeats no tool, and after a cut reply asks for the rest', async () => {
  const script = inTurn(call('echo'), { status: 400, error: 'No' }, { text: 'Half', finishReason: 'length' });
  const { model, server, peer, id } = await setUp(script);
  expect((await server.request('POST', `/api/v1/sessions/${id}/resume`)).status).toBe(409);
  await server.chat(id, 'Go');
  await resume(server, id);
  expect(replies(await resume(server, id))).toEqual(['Half', 'Done.']);
  expect(said(model).slice(-2)).toEqual(['Half', expect.stringMatching(/Carry on/)]);
  expect(peer.calls).toHaveLength(1);
});

test('an edited message takes the place of the old one and all after it, once', async () => {
  const { model, server, peer, id } = await setUp(inTurn({ text: 'A' }, { text: 'N' }, { text: 'B' }, call('slow')), {
    slow: never,
  });
  await server.chat(id, 'One', { id: 'm1' });
  await server.chat(id, 'Note', { id: 'n', kind: 'notice' });
  await server.chat(id, 'Two', { id: 'm2' });
  await server.post(id, 'Three', { id: 'm3' });
  await until(() => peer.calls.length === 1);

  await server.chat(id, 'Second', { id: 'e2', replaces: 'm2' });
  const events = await server.chat(id, 'Second', { id: 'e2', replaces: 'm2' });
  expect(ofType(events, 'sidescope.rewound')).toMatchObject([{ value: { messageId: 'm2' } }]);
  expect(said(model)).toEqual(['One', 'A', '[Sidescope notice] Note', 'N', 'Second']);
  await until(() => peer.cancellations().length === 1);
  for (const replaces of ['m3', 'n', 'unknown']) expect((await server.post(id, 'X', { replaces })).status).toBe(409);

  await server.chat(id, 'Fourth', { id: 'm4' });
  await server.chat(id, 'Last', { replaces: 'm4' });
  expect(said(model).slice(4)).toEqual(['Second', 'Done.', 'Last']);
});

test.each([
  ['calls a tool', { text: 'Looking.', ...call('echo') }],
  ['only speaks', { text: 'An answer.' }],
])('editing a message that was posted before a reply which %s drops that reply', async (_, reply) => {
  const gate = Promise.withResolvers();
  const { model, server, id } = await setUp(inTurn(gate.promise));
  await server.post(id, 'One');
  await until(() => model.requests.length === 1);
  await server.post(id, 'Two');
  await server.post(id, 'Three', { id: 'm3' });
  gate.resolve(reply);
  await server.settle(id);
  expect(said(model)).toContain(reply.text);

  await server.chat(id, 'Third', { replaces: 'm3' });
  expect(said(model)).toEqual(['One', 'Two', 'Third']);
});

test('editing a message that was posted during a call keeps that call and its result, as the chat does', async () => {
  const gate = Promise.withResolvers();
  const script = inTurn({ text: 'Looking.', ...call('slow') }, call('slow'));
  const { model, server, peer, id } = await setUp(script, { slow: () => gate.promise });
  await server.post(id, 'One');
  await until(() => peer.calls.length === 1);
  await server.post(id, 'Two', { id: 'm2' });
  gate.resolve(result('Found'));
  await server.settle(id);

  await server.chat(id, 'Second', { replaces: 'm2' });
  expect(said(model)).toEqual(['One', 'Looking.', 'Found', 'Second']);
});

test.each([
  ['one read', ['read'], 4],
  ['two reads in turn', ['read', 'other'], 5],
  ['a refused change', ['refused'], 4],
  ['a tool of the server', ['load_skill'], 4],
])('a model that repeats %s is told so, and then stopped', async (_, names, steps) => {
  const tools = { read: () => result('A'), other: () => result('A'), refused: changing(() => result('No', 'denied')) };
  let count = 0;
  const { model, server, id } = await setUp(() => call(names[count++ % names.length]), tools);
  const events = await server.chat(id, 'Go');
  expect(events.at(-1)).toMatchObject({ type: 'RUN_ERROR', message: expect.stringMatching(/only repeated calls/) });
  const told = ofType(events, 'TOOL_CALL_RESULT').map(({ content }) => content.includes('same call before'));
  expect(told).toEqual([...names.map(() => false), true, true, true]);
  expect(said(model).at(-1)).toMatch(/same call before/);

  await server.chat(id, 'Try again');
  expect(model.requests).toHaveLength(2 * steps);
});

test.each([
  ['polls', ['poll']],
  ['acts', ['act']],
  ['reads what changes', ['count']],
  ['acts and looks in turn', ['act', 'read']],
])('a model that %s may make the same call many times', async (_, names) => {
  let count = 0;
  const inputSchema = { type: 'object', properties: { wait_seconds: { type: 'number' } } };
  const tools = {
    poll: listedAs({ inputSchema }, () => result('Running')),
    act: changing(() => result('Pressed')),
    count: () => result(`${count++}`),
    read: () => result('A'),
  };
  const calls = Array.from({ length: 6 }, () => names.map((name) => call(name))).flat();
  const { server, peer, id } = await setUp(inTurn(...calls), tools);
  expect(replies(await server.chat(id, 'Go'))).toEqual(['Done.']);
  expect(peer.calls).toHaveLength(calls.length);
});

test('an edit reaches back past a compaction', async () => {
  const { model, server, id } = await setUp(() => ({ text: 'Yes' }), undefined, { SIDESCOPE_MODEL_WINDOW: '8000' });
  await server.chat(id, 'Short');
  for (const n of [1, 2, 3]) await server.chat(id, `Dropped ${'word '.repeat(3000)}`, { id: `m${n}` });
  expect(ofType(await server.chat(id, 'New', { replaces: 'm1' }), 'sidescope.compacted')).not.toEqual([]);
  expect(said(model)).toEqual(['Short', 'Yes', 'New']);
});

test('search finds what was said in any session, in any letter case', async () => {
  const { server, id } = await setUp(
    inTurn(call('echo', { text: 'hidden' }), { text: 'The ŁÓDŹ store gives 100% off.' }),
  );
  await server.chat(id, 'Discounts');
  await server.chat(await server.create({ id: 'other' }), 'Sign-in');
  await server.request('PATCH', '/api/v1/sessions/other', { title: 'Renamed', archived: true });
  const search = async (q) =>
    (await server.request('GET', `/api/v1/sessions?q=${encodeURIComponent(q)}`)).body.sessions;
  expect(await search('100% łódź')).toMatchObject([{ id, snippet: 'The ŁÓDŹ store gives 100% off.' }]);
  expect(await search('renamed')).toMatchObject([{ id: 'other' }]);
  for (const absent of ['hidden', 'role', '_']) expect(await search(absent)).toEqual([]);
});

test.each([
  ['a field of its own', { reasoning: 'Hmm.', text: '- [x] Map\n- [ ] Test' }],
  ['think tags', { text: '<think>Hmm.</think>- [x] Map\n- [ ] Test' }],
])('reasoning in %s and a plan come as standard events', async (_, reply) => {
  const { server, id } = await setUp(() => reply);
  const events = await server.chat(id, 'Go');
  expect(ofType(events, 'REASONING_MESSAGE_CONTENT')).toMatchObject([{ delta: 'Hmm.' }]);
  expect(replies(events).join().trim()).toBe('- [x] Map\n- [ ] Test');
  const steps = [
    { text: 'Map', done: true },
    { text: 'Test', done: false },
  ];
  expect(ofType(events, 'ACTIVITY_SNAPSHOT')).toMatchObject([{ activityType: 'plan', content: { steps } }]);
});

test('deltas that come during a write share the next one', async () => {
  const gate = Promise.withResolvers();
  const writes = [];
  const writer = new DeltaWriter((deltas) => writes.push(deltas.map(({ text }) => text)) && gate.promise);
  writer.add({ kind: 'reasoning', text: 'a' });
  await until(() => writes.length === 1);
  for (const [kind, text] of [
    ['reasoning', 'b'],
    ['text', 'c'],
    ['text', 'd'],
  ])
    writer.add({ kind, text });
  gate.resolve();
  await writer.finish();
  expect(writes).toEqual([['a'], ['b', 'cd']]);
});
