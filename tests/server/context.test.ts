import * as fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { citationsWithRanges, gist } from '../../server/agent/context/citations.ts';
import { lastUserText, resultsSoFar } from '../support/agent-script.ts';
import { LONG } from '../support/long.ts';
import { lastHistory, ofType, replies, scripted, serve, until } from './harness.ts';
import { connectPeer, result } from './peer.ts';
import { call, inTurn, offered, realTools, setUp } from './set-up.ts';

const OVERFLOWS = {
  anthropic: (size, window) => `prompt is too long: ${size} tokens > ${window} maximum`,
  openai: () => 'Your input exceeds the context window of this model. Please adjust your input and try again.',
  google: (size, window) => `The input token count (${size}) exceeds the maximum number of tokens allowed (${window}).`,
  vllm: (size, window) =>
    `This model's maximum context length is ${window} tokens. However, you requested ${size} tokens.`,
  llama: (size, window) =>
    `request (${size} tokens) exceeds the available context size (${window} tokens), try increasing it`,
};

const sizes = new Map();
function sizeOf(part) {
  const text = JSON.stringify(part);
  if (!sizes.has(text)) sizes.set(text, countTokens(text));
  return sizes.get(text);
}

/** Refuses what a provider would: a request that is too large, or calls and results that do not pair up. */
const within = (window, overflow, script) => (request) => {
  const { messages, tools } = request;
  const size = [tools, ...messages].reduce((total, part) => total + sizeOf(part), 0);
  if (size > window) return { status: 400, error: overflow(size, window) };
  const calls = messages.flatMap((message) => message.tool_calls ?? []).map(({ id }) => id);
  if (calls.join() !== messages.flatMap((message) => message.tool_call_id ?? []).join()) throw new Error('Unpaired.');
  return script(request);
};

const body = (id, rows = 40) =>
  `#${id} GET /orders/${id} 200\n${Array.from({ length: rows }, (_, row) => `{"item":${row},"note":"left at the door"}`).join()}`;

/** Cites the exchange that the tester names. It reads the first 20, and then every tenth, which keeps the test short. */
function reader({ messages }) {
  const id = Number(/(\d+)\.$/.exec(lastUserText(messages))[1]);
  if (resultsSoFar(messages).length === 0 && (id <= 20 || id % 10 === 0)) return call('get_exchange', { id });
  return { text: `Order #${id} is its owner's.${id === 3 ? ' See F3 and T7.' : ''}` };
}

async function converse({ server, id }, turns) {
  const { events } = await server.watch();
  const ended = () => events.filter(({ type }) => type === 'RUN_FINISHED' || type === 'RUN_ERROR').length;
  for (let turn = 1; turn <= turns; turn++) {
    await server.post(id, turn === 1 ? 'Never touch the payroll. Read 1.' : `Read ${turn}.`);
    await until(() => ended() === turn);
  }
  return server.settle(id);
}

test.each([...(LONG ? [[500, 32_000, 68]] : []), [40, 8000, 22]])(
  '%i turns fit a window of %i tokens, and keep their citations',
  { timeout: 240_000 },
  async (turns, window, reads) => {
    const tools = realTools((_, { id }) => result(body(id)));
    const script = within(window, OVERFLOWS.llama, reader);
    const session = await setUp(script, tools, { SIDESCOPE_MODEL_WINDOW: `${window / 1000}k` });
    const { model, server, peer, id } = session;
    await server.request('PATCH', `/api/v1/sessions/${id}`, { limits: { tokens: 100_000_000 } });
    const events = await converse(session, turns);

    expect([...ofType(events, 'RUN_ERROR'), ...ofType(events, 'sidescope.retrying')]).toEqual([]);
    expect(peer.calls).toHaveLength(reads);
    const history = lastHistory(model);
    const cited = citationsWithRanges(history.map(({ content }) => content).join('\n'));
    expect(cited).toEqual(
      expect.arrayContaining(['F3', 'T7', ...Array.from({ length: turns }, (_, n) => `#${n + 1}`)]),
    );
    expect(history[0].content).toContain('Never touch the payroll');
    expect(ofType(events, 'sidescope.compacted').at(-1).value.summary).toBe(history[0].content);
    expect(model.requests.join()).toContain('[folded]');
    expect(history.at(-1).content).toBe(body(turns));
    expect(offered(model.requests[0]).includes('delegate')).toBe(window > 8000);

    const extending = model.requests.slice(1).filter((request, index) => {
      const before = model.requests[index];
      return request.startsWith(before.slice(0, before.indexOf('],"tools":')));
    });
    expect(extending.length / model.requests.length).toBeGreaterThan(window > 8000 ? 0.9 : 0.7);
    const { turns: stored } = (await server.request('GET', `/api/v1/sessions/${id}/archive`)).body;
    expect(stored).toHaveLength((turns + reads) * 2);
    expect(stored[2].content[0].output.value).toBe(body(1));
  },
);

test.each(Object.entries(OVERFLOWS))(
  "%s's overflow error shrinks the window, and no tool runs again",
  async (_, overflow) => {
    const tools = realTools((_name, { id }) => result(body(id, 250)));
    const session = await setUp(within(8000, overflow, reader), tools);
    const events = await converse(session, 4);
    expect(replies(events)).toHaveLength(4);
    expect(session.peer.calls).toHaveLength(4);
    expect(ofType(events, 'sidescope.retrying')).toMatchObject([
      { value: { cause: expect.stringMatching(/context window/) } },
    ]);
  },
);

test('one long run keeps its task, however many tools it loads and whatever they answer', async () => {
  const tools = realTools((_, { id }) => result(body(id, 2000)));
  const names = Object.keys(tools).filter((_, index) => index % 5 === 0);
  const many = { toolCalls: Array.from({ length: 60 }, (_, id) => ({ name: 'get_exchange', args: { id } })) };
  const script = inTurn(...names.map((name, id) => call(name, { id })), many);
  const { model, server, id } = await setUp(within(8000, OVERFLOWS.llama, script), tools, {
    SIDESCOPE_MODEL_WINDOW: '8000',
  });
  const events = await server.chat(id, 'Find the refund flaw');
  expect(replies(events)).toEqual(['Done.']);
  expect(model.requests[1]).toMatch(/Cut: \d+ more characters/);
  const [{ value: shown }] = ofType(events, 'sidescope.cut');
  expect(JSON.parse(model.requests[1]).messages.at(-1)).toMatchObject({
    tool_call_id: shown.toolCallId,
    content: shown.text,
  });
  for (const request of model.requests) expect(request).toContain('Find the refund flaw');
});

test('a window that cannot hold the instructions is explained', async () => {
  const { server, id } = await setUp(within(1000, OVERFLOWS.openai, inTurn()), realTools());
  expect((await server.chat(id, 'Hi')).at(-1).message).toMatch(/too small.*8,000 tokens/);
});

test('Ollama, which cuts prompts without a word, is asked for its window', async () => {
  let window = 2048;
  const model = await scripted(inTurn(call('get_scope')), { ollamaWindow: () => window });
  const server = await serve(model);
  await connectPeer(server, realTools());
  const id = await server.create();
  expect((await server.chat(id, 'Go')).at(-1).message).toMatch(/too small.*OLLAMA_CONTEXT_LENGTH/);
  window = 32_768;
  const events = await server.chat(id, 'Mended');
  expect(replies(events)).toEqual(['Done.']);
  expect(ofType(events, 'sidescope.usage').at(-1).value.context.window).toBe(32_768);
});

test('a gist cites what its text cites, and nothing else', async () => {
  const word = fc.oneof(
    fc.constantFrom('order', 'at', '\n'),
    fc.tuple(fc.constantFrom('#', 'F', 'T'), fc.integer({ min: 1, max: 999_999 })).map((parts) => parts.join('')),
  );
  const property = fc.property(fc.array(word, { maxLength: 15 }), fc.integer({ min: 20, max: 40 }), (words, tokens) => {
    const text = words.join(' ');
    expect(new Set(citationsWithRanges(gist(text, tokens)))).toEqual(new Set(citationsWithRanges(text)));
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});
