import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { LLMock } from '@copilotkit/aimock';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ofType, replies, serve } from './harness.ts';
import { connectPeer, result } from './peer.ts';
import { call, inTurn, setUp } from './set-up.ts';

const JPEG = Buffer.from('\xFF\xD8\xFF\xE0 some pixels', 'latin1').toString('base64');
const tools = {
  shot: () => ({ content: [...result('A page').content, { type: 'image', data: JPEG, mimeType: 'image/jpeg' }] }),
};

/** A provider in its own wire format, which calls `shot` once, and whose streams `tamper` may change. */
async function talkTo(spec, tamper = (stream, _index) => stream) {
  const mock = new LLMock({ port: 0 });
  mock.on({ predicate: () => true }, ({ messages }) =>
    messages.some(({ role }) => role === 'tool')
      ? { content: 'Done.', finishReason: 'stop' }
      : { toolCalls: [{ name: 'shot', arguments: '{}' }] },
  );
  await mock.start();
  onTestFinished(() => mock.stop());

  const requests = [];
  async function relay(request, response) {
    const body = await readText(request);
    const index = requests.push(body) - 1;
    const stream = await (await fetch(mock.url + request.url, { method: 'POST', body })).text();
    response.writeHead(200, { 'Content-Type': 'text/event-stream', Connection: 'close' });
    const changed = tamper(stream, index);
    if (typeof changed === 'string') response.end(changed);
    else response.write(changed.thenDrop, () => response.destroy());
  }
  const front = createServer((request, response) => void relay(request, response));
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void front.close());

  const keys = { ANTHROPIC_API_KEY: 'k', OPENAI_API_KEY: 'k', GEMINI_API_KEY: 'k' };
  const url = `http://127.0.0.1:${front.address().port}`;
  const server = await serve({ env: { ...keys, SIDESCOPE_MODEL: spec, SIDESCOPE_MODEL_URL: url } });
  const peer = await connectPeer(server, tools);
  const id = await server.create();
  return { requests, server, peer, id, events: await server.chat(id, 'Look') };
}

const ENDING = /message_delta|response\.completed|"finishReason"|"finish_reason":"/;
const unfinished = (stream) => {
  const chunks = stream.split(/(?<=\n\n)/);
  return chunks
    .slice(
      0,
      chunks.findIndex((chunk) => ENDING.test(chunk)),
    )
    .join('');
};

describe.each([
  [
    'anthropic:claude-sonnet-4-5',
    /"tool_result".*"type":"image","source":\{"type":"base64"/,
    /"thinking":\{"type":"enabled"/,
  ],
  ['openai:gpt-5', /"function_call_output".*"input_image"/, /"prompt_cache_key":"[\w-]+".*"summary":"auto"/],
  ['google:gemini-2.5-pro', /"functionResponse".*"inlineData":\{"mimeType":"image\/jpeg"/, /"includeThoughts":true/],
  ['ollama:qwen3-vl', /"content":"A page"\},\{"role":"user".*"image_url"/, /"include_usage":true/],
])('%s', (spec, imageForm, options) => {
  test('is given an image once, in its own form, and no event holds it', async () => {
    const { requests, server, id } = await talkTo(spec);
    const events = await server.chat(id, 'Again');
    expect(requests[0]).toMatch(options);
    expect(requests[1]).toMatch(imageForm);
    expect(requests.map((request) => request.includes(JPEG))).toEqual([false, true, false]);
    expect(ofType(events, 'TOOL_CALL_RESULT')).toMatchObject([{ content: 'A page', metadata: { image: true } }]);
    expect(JSON.stringify(events)).not.toContain(JPEG);
  });

  test('is asked again when a stream ends early or is dropped', async () => {
    const faults = [unfinished, undefined, (stream) => ({ thenDrop: unfinished(stream) || ':\n\n' })];
    const { peer, events } = await talkTo(spec, (stream, index) => faults[index]?.(stream) ?? stream);
    expect(ofType(events, 'sidescope.retrying')).toHaveLength(2);
    expect(replies(events)).toEqual(['Done.']);
    expect(peer.calls).toHaveLength(1);
  });
});

test("Anthropic's requests mark what to cache, and its overload in mid-stream is retried", async () => {
  const overload =
    'event: error\ndata: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}\n\n';
  const { requests, events } = await talkTo('anthropic:claude-sonnet-4-5', (stream, index) =>
    index === 1 ? unfinished(stream) + overload : stream,
  );
  expect(ofType(events, 'sidescope.retrying')).toMatchObject([{ value: { cause: 'The model is busy (Overloaded).' } }]);
  expect(replies(events)).toEqual(['Done.']);
  const { system, messages } = JSON.parse(requests[2]);
  const marked = [...system, ...messages.map(({ content }) => content.at(-1))].map((block) => 'cache_control' in block);
  expect(marked).toEqual([true, false, true, false, true]);
});

test('a model that refuses an image gets a note, and is sent no other', async () => {
  const refusal = { status: 500, error: 'image input is not supported - hint: you may need to provide the mmproj' };
  const { model, server, id } = await setUp(inTurn(call('shot'), refusal, call('shot')), tools);
  expect(replies(await server.chat(id, 'Look'))).toEqual(['Done.']);
  expect(model.requests.map((request) => request.includes(JPEG))).toEqual([false, true, false, false]);
  expect(model.requests[3]).toContain('cannot take images');
});
