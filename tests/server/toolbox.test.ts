import { countTokens } from 'gpt-tokenizer';
import { expect, test } from 'vitest';
import { lastHistory, ofType, until } from './harness.ts';
import { changing, result } from './peer.ts';
import { call, inTurn, offered, realTools, setUp } from './set-up.ts';

const results = (events) => ofType(events, 'TOOL_CALL_RESULT');

test('the first request has eight tools in 2,000 tokens, and names all the others', async () => {
  const tools = realTools();
  const { model, server, id } = await setUp(inTurn(), tools);
  await server.chat(id, 'Hi');
  const request = JSON.parse(model.requests[0]);
  expect(offered(model.requests[0]).join(' ')).toBe(
    'get_scope search_traffic get_exchange read_body replay_request load_tools load_skill delegate',
  );
  expect(countTokens(JSON.stringify(request.tools))).toBeLessThanOrEqual(2000);
  for (const name of Object.keys(tools)) expect(request.messages[0].content).toContain(name);
});

test('a group loads however it is spelt, stays loaded, and leaves the prefix alone', async () => {
  const script = inTurn(call('load_tools', { groups: ['site_map', 'Nonsense'] }), call('load_tools', { groups: 3 }));
  const { model, server, peer, id } = await setUp(script, realTools());
  expect(results(await server.chat(id, 'Go'))).toMatchObject([
    { content: expect.stringMatching(/^Loaded: get_site_map.*\nNot known: Nonsense.*Findings/) },
    { content: expect.stringMatching(/^Nothing was loaded/), metadata: { outcome: 'failed' } },
  ]);
  await server.chat(id, 'More');
  const [before, after] = model.requests.slice(-2).map((request) => JSON.parse(request));
  expect(offered(model.requests.at(-1))).toContain('describe_endpoint');
  expect(after.tools).toEqual(before.tools);
  expect(after.messages.slice(0, before.messages.length)).toEqual(before.messages);
  expect(peer.calls).toEqual([]);
});

test('a tool that is not loaded runs and loads its group, and a disabled one stays unknown', async () => {
  const { delete_finding: _, ...tools } = realTools();
  const script = inTurn(call('list_findings'), call('load_tools', { groups: ['delete_finding'] }));
  const { model, server, id } = await setUp(script, tools);
  expect(results(await server.chat(id, 'Go')).map(({ metadata }) => metadata.outcome)).toEqual(['done', 'failed']);
  expect(offered(model.requests[1])).toContain('create_finding');
  expect(model.requests[1]).not.toContain('delete_finding');
});

test('the annotations tell reading, adding, destroying and sending apart', () => {
  const tools = realTools();
  const hints = (name) =>
    Object.entries(tools[name].definition.annotations).flatMap(([hint, on]) => (on ? [hint] : []));
  expect(hints('search_traffic')).toEqual(['readOnlyHint', 'idempotentHint']);
  expect(hints('create_finding')).toEqual([]);
  expect(hints('delete_finding')).toEqual(['destructiveHint', 'idempotentHint']);
  expect(hints('save_identity')).toEqual(['destructiveHint']);
  expect(hints('send_request')).toEqual(['destructiveHint', 'openWorldHint']);
});

test('reads run side by side, a change runs alone, and the model gets the results in order', async () => {
  const gates = new Map(['a', 'b', 'c', 'd'].map((name) => [name, Promise.withResolvers()]));
  const wait = ({ text }) => gates.get(text).promise.then(() => result(text));
  const toolCalls = [...gates.keys()].map((text) => ({ name: text === 'c' ? 'write' : 'read', args: { text } }));
  const { model, server, peer, id } = await setUp(inTurn({ toolCalls }), { read: wait, write: changing(wait) });
  const finish = async (name, count) => {
    gates.get(name).resolve();
    await until(async () => results((await server.read(id)).events).length === count);
  };
  await server.post(id, 'Go');
  await until(() => peer.calls.length === 2);
  await finish('b', 1);
  expect(peer.calls).toHaveLength(2);
  await finish('a', 2);
  await until(() => peer.calls.length === 3);
  await server.read(id);
  expect(peer.calls).toHaveLength(3);
  await finish('c', 3);
  await finish('d', 4);
  await server.settle(id);
  expect(
    lastHistory(model)
      .slice(2)
      .map(({ content }) => content),
  ).toEqual(['a', 'b', 'c', 'd']);
});
