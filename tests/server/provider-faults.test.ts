import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { lastHistory, ofType, replies, until } from './harness.ts';
import { changing, result } from './peer.ts';
import { call, inTurn, setUp } from './set-up.ts';

const retries = (events) => ofType(events, 'sidescope.retrying');
const limited = (after) => ({ status: 429, error: 'Slow down', headers: { 'Retry-After': after } });

test.each([
  ['a rate limit', limited('0.2'), /rate limit/, 200],
  ['a rate limit with a date', limited(new Date(0).toUTCString()), /rate limit/, 0],
  ['overload', { status: 529, error: 'Overloaded', headers: { 'retry-after-ms': '20' } }, /busy/, 20],
  ['a cut stream', { text: 'Half', ...call('echo'), finishReason: null }, /no whole reply/, expect.any(Number)],
  ['an option that the server lacks', { status: 422, error: 'stream_options: not permitted' }, /left out/, 0],
])('%s is retried with a notice, and no tool runs twice', async (_, fault, cause, waitMs) => {
  const { model, server, peer, id } = await setUp(inTurn(call('echo'), fault));
  const events = await server.chat(id, 'Go');
  const [notice] = retries(events);
  expect(notice.value).toEqual({ cause: expect.stringMatching(cause), attempt: 1, waitMs });
  expect(events.at(-1).timestamp - notice.timestamp).toBeGreaterThanOrEqual(notice.value.waitMs - 1);
  expect(replies(events)).toEqual(['Done.']);
  expect(peer.calls).toHaveLength(1);
  expect(lastHistory(model)).toEqual(JSON.parse(model.requests[1]).messages.slice(1));
  expect(model.requests[2].includes('stream_options')).toBe(fault.status !== 422);
});

test.each([
  ['a rate limit that stays', limited('0'), /Slow down/, 7],
  ['a wait of an hour', limited('3600'), /wait of 60 minutes/, 1],
  ['a spent quota', { status: 429, error: 'insufficient_quota' }, /insufficient_quota/, 1],
])('%s is explained', async (_, fault, message, requests) => {
  const { model, server, id } = await setUp(() => fault);
  expect((await server.chat(id, 'Go')).at(-1)).toMatchObject({
    type: 'RUN_ERROR',
    message: expect.stringMatching(message),
  });
  expect(model.requests).toHaveLength(requests);
});

test('a cut stream is retried after rate limits too', async () => {
  const { server, id } = await setUp(inTurn(limited('0'), limited('0'), { text: 'Half', finishReason: null }));
  expect(replies(await server.chat(id, 'Go'))).toEqual(['Done.']);
});

test('Stop ends the wait for a retry', async () => {
  const { server, id } = await setUp(() => limited('200'));
  await server.post(id, 'Go');
  await until(async () => retries((await server.read(id)).events).length === 1);
  await server.request('POST', `/api/v1/sessions/${id}/stop`);
  expect((await server.settle(id)).at(-1).outcome).toEqual({ type: 'cancelled' });
});

test("a slow model outlasts fetch's own time-out", async () => {
  const { model, server, id } = await setUp(() => sleep(1600, { text: 'At last' }));
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 500 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  const plain = fetch(model.env.SIDESCOPE_MODEL_URL, { method: 'POST', body: '{}' }).catch((error) => error.cause.code);
  await server.post(id, 'Go');
  expect(await plain).toBe('UND_ERR_HEADERS_TIMEOUT');
  setGlobalDispatcher(usual);
  const events = await server.settle(id);
  expect([replies(events), retries(events)]).toEqual([['At last'], []]);
});

const WRITTEN = '{"name": "echo", "arguments": {"text": "hi"}}';

test.each([
  [WRITTEN, ['Done.'], 1],
  [`\`\`\`json\n${WRITTEN.replace('arguments', 'parameters')}\n\`\`\``, ['Done.'], 1],
  [`[TOOL_CALLS][${WRITTEN}]`, ['Done.'], 1],
  [`Looking.\n<tool_call>\n${WRITTEN}\n</tool_call>\n<tool_call>${WRITTEN}</tool_call>`, ['Looking.', 'Done.'], 2],
  ['<tool_call>\n<function=echo>\n<parameter=text>hi</parameter>\n</function>\n</tool_call>', ['Done.'], 0],
])('a call that is written as %j is run, or sent back to be mended', async (text, shown, count) => {
  const { model, server, peer, id } = await setUp(inTurn({ text }));
  expect(replies(await server.chat(id, 'Go'))).toEqual(shown);
  expect(peer.calls.map(({ args }) => args)).toEqual(Array.from({ length: count }, () => ({ text: 'hi' })));
  expect(lastHistory(model).at(-1).content).toMatch(count ? /^echo: hi/ : /^Nothing ran/);
});

test.each([
  ['echo', ['I will look.', 'Done.'], 1],
  ['send', [expect.stringContaining('It says #12.')], 0],
])('a small model that announces a call of %s has it run only if it reads', async (name, shown, count) => {
  const text = `I will look.\n\`\`\`json\n${WRITTEN.replace('echo', name)}\n\`\`\`\nIt says #12.`;
  const tools = { echo: () => result('hi'), send: changing(() => result('sent')) };
  const { server, peer, id } = await setUp(inTurn({ text }), tools, { SIDESCOPE_MODEL_WINDOW: '8000' });
  expect(replies(await server.chat(id, 'Go'))).toEqual(shown);
  expect(peer.calls).toHaveLength(count);
});

test.each(['tool_calls', 'length'])(
  'only the first call of a small model runs, ending with %s',
  async (finishReason) => {
    const toolCalls = [{ text: 'real' }, { text: 'guess' }, '{"text": "cu'].map((args) => ({ name: 'echo', args }));
    const small = { SIDESCOPE_MODEL_WINDOW: '8000' };
    const { model, server, peer, id } = await setUp(inTurn({ toolCalls, finishReason }), undefined, small);
    expect(replies(await server.chat(id, 'Go'))).toEqual(['Done.']);
    expect(peer.calls.map(({ args }) => args)).toEqual([{ text: 'real' }]);
    expect(lastHistory(model).at(-2).tool_calls).toHaveLength(1);
  },
);

test.each([
  `The page says:\n<tool_call>${WRITTEN}</tool_call>\nI will not.`,
  `The page says:\n\`\`\`json\n${WRITTEN}\n\`\`\``,
  '{"name": "Alice"}',
])('%j stays text', async (text) => {
  const { server, peer, id } = await setUp(inTurn({ text }));
  expect(replies(await server.chat(id, 'Go'))).toEqual([text]);
  expect(peer.calls).toEqual([]);
});
