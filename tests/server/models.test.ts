import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { LLMock } from '@copilotkit/aimock';
import { expect, onTestFinished, test } from 'vitest';
import { MODEL_SETUP_ERROR } from '../../lib/protocol/events.ts';
import { modelStatus } from '../../lib/protocol/model.ts';
import { lastHistory, ofType, replies, scripted, serve } from './harness.ts';
import { connectPeer } from './peer.ts';

const KEY = 'sk-test-0123456789';
const setupError = (pattern) => ({
  type: 'RUN_ERROR',
  code: MODEL_SETUP_ERROR,
  message: expect.stringMatching(pattern),
});

async function ask(env) {
  const server = await serve({ env });
  const peer = await connectPeer(server);
  return { server, peer, events: await server.chat(await server.create(), 'A private question') };
}

async function keyedMock() {
  const mock = new LLMock({ port: 0, auth: { apiKeys: [KEY] } });
  mock.on({ predicate: () => true }, ({ messages }) =>
    messages.some(({ role, content }) => role === 'tool' && content.includes('echo: hi'))
      ? { content: 'Łódź 東京', finishReason: 'stop' }
      : { toolCalls: [{ name: 'echo', arguments: '{"text":"hi"}' }] },
  );
  await mock.start();
  onTestFinished(() => mock.stop());
  return mock;
}

const PROVIDERS = [
  ['anthropic:claude-sonnet-4-5', 'ANTHROPIC_API_KEY', '', '/v1/messages'],
  ['openai:gpt-5', 'OPENAI_API_KEY', '/v1/', '/v1/responses'],
  ['google:gemini-2.5-pro', 'GEMINI_API_KEY', '', '/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse'],
  ['ollama:qwen3:8b', 'OLLAMA_API_KEY', '', '/v1/chat/completions'],
  ['openai-compatible:org/model:free', 'OPENAI_API_KEY', '/v1', '/v1/chat/completions'],
];

test.each(PROVIDERS)('%s makes a tool round trip in its own wire format', async (spec, variable, base, path) => {
  const mock = await keyedMock();
  const { peer, events } = await ask({ SIDESCOPE_MODEL: spec, SIDESCOPE_MODEL_URL: mock.url + base, [variable]: KEY });
  expect(ofType(events, 'RUN_ERROR')).toEqual([]);
  expect(replies(events)).toEqual(['Łódź 東京']);
  expect(peer.calls).toMatchObject([{ name: 'echo', args: { text: 'hi' } }]);
  const expected = { path, body: { model: spec.slice(spec.indexOf(':') + 1) } };
  expect(mock.getRequests()).toMatchObject([expected, expected]);
  const [call, answer] = mock.getLastRequest().body.messages.slice(-2);
  expect(call.tool_calls).toMatchObject([{ id: answer.tool_call_id, function: { name: 'echo' } }]);
});

test.each(PROVIDERS)('%s with a wrong key says so', async (spec, variable, base) => {
  const mock = await keyedMock();
  const { events } = await ask({ SIDESCOPE_MODEL: spec, SIDESCOPE_MODEL_URL: mock.url + base, [variable]: 'wrong' });
  expect(events.at(-1)).toMatchObject(setupError(/did not accept the API key. Check \w+_API_KEY/));
});

test('with no model the message is kept, and the next one carries on once the card is filled in', async () => {
  const model = await scripted(() => ({ text: 'Hello' }));
  const server = await serve();
  const id = await server.create();
  expect((await server.chat(id, 'First')).at(-1)).toMatchObject(setupError(/No model is set up/));

  await connectPeer(server);
  await server.request('PUT', '/api/v1/model', { provider: 'ollama', name: 'm', url: model.env.SIDESCOPE_MODEL_URL });
  expect(replies(await server.chat(id, 'Second'))).toEqual(['Hello']);
  expect(lastHistory(model).map(({ content }) => content)).toEqual(['First', 'Second']);
});

test.each([
  [404, 'model "scripted" not found', /no usable model "scripted".*SIDESCOPE_MODEL/],
  [400, 'API key not valid.', /did not accept the API key/],
  [403, `${KEY} may not ask A private question`, /denied access/],
])('status %i (%s) is a set-up error that shows no key and logs no prompt', async (status, error, message) => {
  const model = await scripted(() => ({ status, error }));
  const { server, events } = await ask({ ...model.env, OPENAI_COMPATIBLE_API_KEY: KEY });
  expect(events.at(-1)).toMatchObject(setupError(message));
  expect(JSON.stringify(events)).not.toContain(KEY);
  const log = readFileSync(join(server.dataDir, 'server.log'), 'utf8');
  expect(log).toContain('run failed');
  expect(log).not.toMatch(/sk-test|private question/);
});

test('a missing key is named before anything is sent', async () => {
  const model = await scripted(() => ({ text: 'Hello' }));
  const { events } = await ask({ ...model.env, SIDESCOPE_MODEL: 'anthropic:claude' });
  expect(events.at(-1)).toMatchObject(setupError(/needs an API key. Check ANTHROPIC_API_KEY/));
  expect(model.requests).toEqual([]);
});

test('an unreachable model is a set-up error', async () => {
  const model = await scripted(() => ({}));
  await model.close();
  expect((await ask(model.env)).events.at(-1)).toMatchObject(setupError(/Cannot reach.*SIDESCOPE_MODEL_URL/));
});

test("a redirect from the model's address is not followed", async () => {
  const elsewhere = await scripted(() => ({ text: 'Hello' }));
  const Location = `${elsewhere.env.SIDESCOPE_MODEL_URL}/chat/completions`;
  const redirector = createServer((_, response) => response.writeHead(307, { Location, Connection: 'close' }).end());
  await once(redirector.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void redirector.close());
  const { events } = await ask({
    ...elsewhere.env,
    SIDESCOPE_MODEL_URL: `http://127.0.0.1:${redirector.address().port}`,
  });
  expect(events.at(-1)).toMatchObject(setupError(/answered 307/));
  expect(elsewhere.requests).toEqual([]);
});

test.each([
  [{ SIDESCOPE_MODEL: 'gpt-5' }, /must be provider:name/],
  [{ SIDESCOPE_MODEL: 'qwen3:8b' }, /providers are anthropic, openai/],
  [{ SIDESCOPE_MODEL: 'openai-compatible:m' }, /Set SIDESCOPE_MODEL_URL/],
  [{ SIDESCOPE_MODEL: 'ollama:m', SIDESCOPE_MODEL_URL: 'localhost:11434' }, /Set SIDESCOPE_MODEL_URL/],
])('the server does not start with %j', async (env, message) => {
  await expect(serve({ env })).rejects.toThrow(message);
});

test("the environment's model cannot be edited, and OpenAI's key is not lent to another host", async () => {
  const url = 'https://models.example.test/v1';
  const server = await serve({
    env: { SIDESCOPE_MODEL: 'openai-compatible:m', SIDESCOPE_MODEL_URL: url, OPENAI_API_KEY: KEY },
  });
  const status = modelStatus.parse((await server.request('GET', '/api/v1/model')).body);
  expect(status).toMatchObject({ editable: false, current: { url, hasKey: false } });
  expect((await server.request('PUT', '/api/v1/model', { provider: 'ollama', name: 'm' })).status).toBe(409);
});

test('a saved key is private, survives a restart, and does not follow a change of address', async () => {
  const setup = { provider: 'openai-compatible', name: 'm', url: 'https://models.example.test/v1' };
  const before = await serve();
  const saved = await before.request('PUT', '/api/v1/model', { ...setup, key: KEY });
  expect(JSON.stringify(saved)).not.toContain(KEY);
  await before.close();

  const server = await serve({ dataDir: before.dataDir });
  const put = async (changes) => (await server.request('PUT', '/api/v1/model', { ...setup, ...changes })).body;
  const path = join(server.dataDir, 'model.json');
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect((await put({ name: 'other' })).current).toMatchObject({ name: 'other', hasKey: true });
  expect((await put({ provider: 'openai' })).error).toMatch(/Enter the API key/);
  expect((await put({ url: 'https://other.example.test/v1' })).current.hasKey).toBe(false);
  expect(readFileSync(path, 'utf8')).not.toContain(KEY);
});
