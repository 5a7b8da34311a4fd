import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { gzipSync } from 'node:zlib';
import { LLMock } from '@copilotkit/aimock';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { askModel } from '../../server/models/ask.ts';
import { providers } from '../../server/models/providers.ts';
import { Shortcut } from '../../server/models/shortcut.ts';
import { traitsOf } from '../../server/models/traits.ts';

let respond;
const server = createServer((request, response) => void respond(request, response));
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void server.close());

/** A compressed stream takes no shortcut, so it shows what the SDK alone makes of the same chunks. */
async function ask(id, name, piecesFor, { compressed = false } = {}) {
  respond = async (request, response) => {
    const pieces = await piecesFor(request.url, await readText(request));
    response.writeHead(200, { 'Content-Type': 'text/event-stream', ...(compressed && { 'Content-Encoding': 'gzip' }) });
    if (compressed) return response.end(gzipSync(Buffer.concat(pieces.map((piece) => Buffer.from(piece)))));
    for (const piece of pieces) await sleep(1, response.write(piece));
    return response.end();
  };
  const provider = providers.find((candidate) => candidate.id === id);
  const baseUrl = `http://127.0.0.1:${server.address().port}/${id === 'google' ? 'v1beta' : 'v1'}`;
  const model = { provider, name, baseUrl, key: 'k' };
  const history = [{ role: 'user', content: 'Go' }];
  const question = { instructions: '', context: '', history, tools: [], images: new Map(), traits: traitsOf(model) };
  const streamed = { text: '', reasoning: '' };
  const onDelta = ({ kind, text }) => void (streamed[kind] += text);
  const { parts, finishReason, usage } = await askModel(model, question, onDelta, AbortSignal.timeout(10_000));
  return { streamed, parts, finishReason, usage };
}

test.each([
  ['anthropic', 'claude-sonnet-4-5'],
  ['openai', 'gpt-5'],
  ['google', 'gemini-2.5-pro'],
  ['openai-compatible', 'qwen3'],
])('%s: most chunks go past the SDK, and the reply is the same', async (id, name) => {
  const content = `${'One "two"\\ é\n'.repeat(12)}<b>three</b> ${'four '.repeat(20)}`;
  const mock = new LLMock({ port: 0, chunkSize: 4 });
  mock.on({ predicate: () => true }, { content, reasoning: 'Let me think.' });
  await mock.start();
  onTestFinished(() => mock.stop());
  let stream;
  async function chunks(url, body) {
    stream ??= await (await fetch(mock.url + url, { method: 'POST', body })).text();
    return stream.split(/(?<=\n\n)/);
  }
  const read = vi.spyOn(Shortcut.prototype, 'onChunk');
  onTestFinished(() => read.mockRestore());

  const whole = await ask(id, name, chunks, { compressed: true });
  const all = read.mock.calls.splice(0).length;
  expect(whole.streamed.text).toBe(content);
  expect(await ask(id, name, chunks)).toEqual(whole);
  expect(read.mock.calls.length).toBeLessThan(all * 0.75);
});

test('however chunks repeat, change kind, hide a tag or are cut, the reply is the same', async () => {
  const words = [
    'a',
    'a',
    'a',
    'b',
    '',
    'é😀',
    '"',
    'assistant',
    'content<',
    '<',
    '<think>',
    'think>',
    '</think>',
    '</',
  ];
  const delta = fc
    .tuple(fc.constantFrom('content', 'content', 'content', 'reasoning', 'both'), fc.constantFrom(...words))
    .map(([kind, text]) => ({
      role: 'assistant',
      ...(kind === 'both' ? { content: text, reasoning: 'r' } : { [kind]: text }),
    }));
  const deltas = fc.array(delta, { minLength: 5, maxLength: 25, size: 'max' });
  const property = fc.asyncProperty(deltas, fc.integer({ min: 40, max: 220 }), async (given, size) => {
    const choices = [...given.map((one) => ({ delta: one })), { delta: {}, finish_reason: 'stop' }];
    const frames = choices.map((choice, created) => `data: ${JSON.stringify({ created, choices: [choice] })}\r\n\r\n`);
    const bytes = Buffer.from(frames.join(''));
    const pieces = () =>
      Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
    // The SDK refuses a reply that reasons in a field and inside a tag at once.
    const outcome = (options) => ask('openai-compatible', 'qwen3', pieces, options).catch(String);
    const whole = await outcome({ compressed: true });
    expect(await outcome({})).toEqual(whole);
  });
  await fc.assert(property, { seed: 8, numRuns: 30 });
});

test('a line that never ends fails its reply, and is not kept', async () => {
  const pieces = () => ['data: ', ...Array.from({ length: 5 }).fill(Buffer.alloc(16 * 1024 * 1024, 'a'))];
  const failure = await ask('openai-compatible', 'qwen3', pieces).catch((error) => error);
  expect(inspect(failure, { depth: 5 })).toContain('exceeded max buffer size');
});
