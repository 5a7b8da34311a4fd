import { expect, test } from 'vitest';
import { lastUserText } from '../support/agent-script.ts';
import { lastHistory, ofType, replies, serve, until } from './harness.ts';
import { connectPeer, never, result } from './peer.ts';
import { call, inTurn, offered, setUp } from './set-up.ts';

const split = (main, sub) => (request) => (request.messages[0].content.includes('one sub-task') ? sub : main)(request);
const once =
  (first, then) =>
  ({ messages }) =>
    messages.at(-1).role === 'tool' ? then : first;
const worker = once(call('echo', { text: 'private #12' }), { text: 'Report on #12' });
const ofMain = (events) => events.filter(({ subagentRunId }) => !subagentRunId);

test("a sub-task has a context of its own, uses the parent's session, and reports as the call's result", async () => {
  const { model, server, peer, id } = await setUp(split(inTurn(call('delegate', { task: 'Check orders' })), worker));
  const events = await server.chat(id, 'A word for the parent');

  const [started] = ofType(events, 'SUBAGENT_STARTED');
  const [parentCall, ownCall] = ofType(events, 'TOOL_CALL_START');
  expect(started).toMatchObject({ name: 'Check orders', parentToolCallId: parentCall.toolCallId });
  expect(ownCall.subagentRunId).toBe(started.subagentRunId);
  expect(peer.calls).toMatchObject([{ name: 'echo', sessionId: id }]);
  expect(model.requests[2]).not.toContain('A word for the parent');
  expect(offered(model.requests[1])).not.toContain('delegate');
  expect(lastHistory(model).map(({ content }) => content)).toEqual(['A word for the parent', null, 'Report on #12']);
  expect(replies(ofMain(events))).toEqual(['Done.']);
  expect(ofType(events, 'sidescope.usage').at(-1).value.spent.steps).toBe(4);
});

test('the tester can talk to the agent while a background sub-task works, and its report wakes the agent', async () => {
  const gate = Promise.withResolvers();
  const main = inTurn(call('delegate', { task: 'Check', background: true }), { text: 'Started' }, { text: 'Not yet' });
  const { model, server, id } = await setUp(split(main, worker), { echo: () => gate.promise });
  const said = async () => replies(ofMain((await server.read(id)).events)).join();
  await server.post(id, 'Go');
  await until(async () => (await said()) === 'Started');
  await server.post(id, 'Any news?');
  await until(async () => (await said()) === 'Started,Not yet');
  gate.resolve(result('ok'));

  expect(ofType(await server.settle(id), 'RUN_STARTED')).toHaveLength(1);
  expect(await said()).toBe('Started,Not yet,Done.');
  expect(lastUserText(lastHistory(model))).toMatch(/^\[Sidescope notice\].*"Check".*\nReport on #12$/);
});

test('four run at once, none nests, and Stop ends them all', async () => {
  const toolCalls = [1, 2, 3, 4, 5].map((n) => ({
    name: 'delegate',
    args: { task: `Part ${n}`, background: n === 1 },
  }));
  const nesting = once(call('delegate', { task: 'Deeper' }), call('echo'));
  const { model, server, peer, id } = await setUp(split(inTurn({ toolCalls }), nesting), { echo: never });
  await server.post(id, 'Go');
  await until(() => peer.calls.length === 4);
  const { body: archive } = await server.request('GET', `/api/v1/sessions/${id}/archive`);
  await server.request('POST', `/api/v1/sessions/${id}/stop`);

  const events = await server.settle(id);
  expect(ofType(events, 'SUBAGENT_STARTED')).toHaveLength(4);
  expect(ofType(events, 'SUBAGENT_ERROR').map(({ code }) => code)).toEqual(Array(4).fill('cancelled'));
  await until(() => peer.cancellations().length === 4);

  await server.request('PUT', '/api/v1/sessions/copy/archive', { ...archive, engagementId: 'acme' });
  for (const session of [id, 'copy']) {
    await server.chat(session, 'Well?');
    expect(
      lastHistory(model)
        .slice(2)
        .map(({ content }) => content.slice(0, 18)),
    ).toEqual([
      'The sub-task has s',
      ...Array(3).fill('It did not finish.'),
      'Nothing started, b',
      '[Sidescope notice]',
      'Well?',
    ]);
  }
});

test.each([
  ["the session's cap", () => call('echo', { text: '#12' }), /cap of 3 steps/, 'interrupt'],
  ['a failing model', once(call('echo', { text: '#12' }), { status: 400, error: 'No' }), /The model failed/, 'success'],
])('a sub-task that meets %s hands over what it had done', async (_, sub, cause, ending) => {
  const { server, id } = await setUp(split(inTurn(call('delegate', { task: 'Check' })), sub));
  await server.request('PATCH', `/api/v1/sessions/${id}`, { limits: { steps: 3 } });
  const events = await server.chat(id, 'Go');
  const [{ content }] = ofType(ofMain(events), 'TOOL_CALL_RESULT');
  expect(content).toMatch(cause);
  expect(content).toContain('echo: #12');
  expect(events.at(-1).outcome.type).toBe(ending);
});

test('a sub-task carries on after a restart, and its call keeps its id', async () => {
  const script = split(inTurn(call('delegate', { task: 'Check' })), worker);
  const { model, server, peer, id } = await setUp(script, { echo: never });
  await server.post(id, 'Go');
  await until(() => peer.calls.length === 1);
  await server.close();

  const after = await serve({ env: model.env, dataDir: server.dataDir });
  const second = await connectPeer(after);
  expect(replies(await after.settle(id))).toEqual(['Report on #12', 'Done.']);
  expect(second.calls).toEqual(peer.calls);
});
