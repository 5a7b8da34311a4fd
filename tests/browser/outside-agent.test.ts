import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { LLMock } from '@copilotkit/aimock';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { obey, resultsSoFar } from '../support/agent-script.ts';
import { launchApart } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

const SECRET = 'k7Qz9xLm2Vb8Rt4Wp6Ys';
const STARTED = { type: 'RUN_STARTED', threadId: 't', runId: 'r' };
const FINISHED = { ...STARTED, type: 'RUN_FINISHED' };

let target, agent, elsewhere, app, view, session;
/** Gives the events of the agent's reply, or answers by itself. */
let script;

const say = (delta) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId: randomUUID(), delta });
const call = (toolCallName, args, toolCallId = randomUUID()) => {
  const delta = typeof args === 'string' ? args : JSON.stringify(args);
  return { type: 'TOOL_CALL_CHUNK', toolCallId, toolCallName, delta };
};
const get = (path) => ['send_request', { method: 'GET', url: target.origin + path }] as const;
const whole = (...events) => [STARTED, ...events, FINISHED];
function obedient(input) {
  const { text, toolCalls: [next] = [] } = obey(input);
  // Some runtimes echo the messages that are new to them.
  const echo = { ...input, messages: input.messages.slice(1) };
  return [{ ...STARTED, input: echo }, next ? call(next.name, next.args) : say(text), FINISHED];
}

beforeAll(async () => {
  elsewhere = await startTarget();
  target = await startTarget(({ url }, response) => {
    if (url !== '/hang') response.setHeader('Set-Cookie', `sid=${SECRET}`).end(`Your key is ${SECRET}`);
  });
  agent = await startTarget(({ body }, response) => {
    const events = script(JSON.parse(String(body)), response);
    if (!Array.isArray(events)) return;
    const lines = events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\r\n\r\n`);
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(lines.join(''));
  });
  app = await launchApart({
    options: { include: ['127.0.0.1:*'], exclude: [elsewhere.origin], open: [target.origin] },
  });
  view = await connectView(app.context, 'panel');
  await view.exchange('path:/');
});

afterAll(() => Promise.all([app?.stop(), target.close(), agent.close(), elsewhere.close()]));

beforeEach(async () => {
  script = obedient;
  await view.ask('setOutsideAgent', `${agent.origin}/agent/`, 'Authorization: Bearer agent-key');
  await view.ask('updateEngagement', { mode: 'autonomous', tools: {} });
  await watch(randomUUID());
  agent.requests.length = 0;
  target.requests.length = 0;
});

async function watch(id) {
  session = id;
  await view.page.evaluate(() => globalThis.view.chat.splice(0));
  await view.ask('watchSession', id);
}

const inputs = () => agent.requests.map(({ body }) => JSON.parse(String(body)));
const sent = () => target.requests.map(({ url }) => url).filter((url) => url !== '/favicon.ico');
const send = (text) => view.ask('sendMessage', session, typeof text === 'string' ? text : JSON.stringify(text));
const running = async () => (await view.state()).sessions.find(({ id }) => id === session).running;
const lines = async () => (await view.chat()).map((item) => item.text ?? `${item.tool} ${item.status}`);
async function endsWith(text) {
  await expect.poll(async () => (await lines()).at(-1), { interval: 20 }).toMatch(text);
  await expect.poll(running, { interval: 20 }).toBe(false);
}

test('an outside agent meets the same masking, scope, approval and audit', async () => {
  await view.ask('updateEngagement', { mode: 'manual', tools: { replay_request: { enabled: false } } });
  await view.ask('attach', [
    { kind: 'exchange', id: 1 },
    { kind: 'text', label: 'Note', text: `Attached ${SECRET}` },
  ]);
  const refused = [elsewhere.origin, agent.origin, app.relay.origin].map((url) => [
    'send_request',
    { method: 'GET', url },
  ]);
  await send(
    `Typed ${SECRET}\n${JSON.stringify([get('/yes'), get('/no'), ...refused, ['replay_request', { id: 1 }], ['decode', '{']])}`,
  );
  const first = await view.card();
  expect([sent(), first.sessionId]).toEqual([[], session]);
  await view.ask('answerApproval', first.id, { kind: 'once' });
  await expect.poll(async () => (await view.state()).approvals[0]?.args.url).toContain('/no');
  await view.ask('answerApproval', (await view.card()).id, { kind: 'reject', reason: 'Not that one' });
  await endsWith('Done.');

  expect((await view.chat()).flatMap(({ status }) => status ?? [])).toEqual([
    'done',
    ...Array(5).fill('denied'),
    'failed',
  ]);
  expect([sent(), elsewhere.requests]).toEqual([['/yes'], []]);
  const { messages, tools, context } = inputs().at(-1);
  expect(JSON.stringify(inputs())).not.toContain(SECRET);
  expect(messages[0].content).toMatch(/Typed {{secret:\d+}}[^]*Your key is {{secret:[^]*Attached {{secret:/);
  expect(resultsSoFar(messages)[1]).toContain('Not that one');
  expect(tools.map(({ name }) => name)).toContain('send_request');
  expect(tools.map(({ name }) => name)).not.toContain('replay_request');
  expect(JSON.stringify(context)).toContain('127.0.0.1:*');
  expect(
    new Set(agent.requests.map(({ url, headers }) => [url, headers.authorization, headers.cookie].join())),
  ).toEqual(new Set(['/agent/,Bearer agent-key,']));
  expect(await view.audit({ text: '/yes' })).toContainEqual(
    expect.objectContaining({ kind: 'call', actor: 'agent', sessionId: session, outcome: 'done' }),
  );
  expect(JSON.stringify([await view.state(), await view.audit()])).not.toContain('agent-key');
});

test('a saved authorization does not follow the URL elsewhere', async () => {
  await view.ask('setOutsideAgent', `${agent.origin}/other`, '');
  await send('Hello');
  await endsWith('Done.');
  expect(agent.requests[0].headers.authorization).toBeUndefined();
});

const harmful = () => call(...get('/never'));
const copies = Array.from({ length: 40 }, (_, n) => ({ op: 'copy', from: '', path: `/${n}` }));
test.each([
  ['a stream that just ends', () => [STARTED, harmful(), say('Half')], /ended before/],
  ['text that is not JSON', () => whole(harmful(), '<html>'), /not JSON: <html>/],
  ['an event with no type', () => whole(harmful(), 'null'), /not valid AG-UI/],
  ['a field of the wrong type', () => whole(harmful(), { ...say(''), delta: 5 }), /not valid AG-UI. delta/],
  ['events out of order', () => [harmful(), FINISHED], /RUN_STARTED/],
  ['a huge event', () => whole(harmful(), say('x'.repeat(9 * 2 ** 20))), /over 8 MiB/],
  ['a flood of calls', () => whole(...Array.from({ length: 101 }, harmful)), /passed 100 tool calls/],
  ['a state that doubles', () => whole(harmful(), { type: 'STATE_DELTA', delta: copies }), /characters of state/],
  [
    'one id for two calls',
    () => whole(call(...get('/never'), 'a'), say('Hm'), call(...get('/never'), 'a')),
    /second time/,
  ],
  ['an error of its own', () => [STARTED, harmful(), { type: 'RUN_ERROR', message: 'No credit' }], /No credit/],
  ['nothing to say', () => whole(), /empty/],
  ['a redirect', (_, response) => response.writeHead(307, { Location: elsewhere.origin }).end(), /redirect/],
  ['a refusal', (_, response) => response.writeHead(401).end(), /401. Check the authorization/],
  ['a web page', (_, response) => response.end('<html>'), /not an event stream/],
  ['a closed socket', (_, response) => response.destroy(), /cannot be reached/],
])('%s gets a clear error, runs nothing, and can be tried again', async (_, broken, cause) => {
  script = broken;
  await send('Hello');
  await endsWith(cause);
  script = obedient;
  await view.ask('resumeSession', session);
  await endsWith('Done.');
  expect(inputs().at(-1).messages).toMatchObject([{ role: 'user', content: 'Hello' }]);
  expect((await view.chat()).filter(({ kind }) => kind === 'assistant')).toMatchObject([{ text: 'Done.' }]);
  expect([sent(), elsewhere.requests, (await lines()).filter((line) => line.endsWith('running'))]).toEqual([
    [],
    [],
    [],
  ]);
});

test('a call id that comes back is not run again', async () => {
  script = () => whole(call(...get('/once'), 'same'));
  await send('Hello');
  await endsWith('"same" a second time');
  expect(sent()).toEqual(['/once']);
});

test('an agent that names every call call_0 has each one run once, and answered', async () => {
  const as0 = ([name, args], more = {}) => ({ ...call(name, args, 'call_0'), ...more });
  const echo = { type: 'TOOL_CALL_RESULT', messageId: 'echo', toolCallId: 'call_0', content: 'Old' };
  const replies = [
    [as0(get('/a'))],
    [echo, as0(get('/b'))],
    [as0(['list_notes', {}])],
    [as0(['list_notes', {}])],
    [as0(get('/a'), { parentMessageId: 'a-new-message' })],
    [as0(get('/hang')), call(...get('/never'), 'call_1')],
    [say('Done.')],
  ];
  script = () => whole(...replies.shift());
  await send('Hello');
  await expect.poll(sent).toContain('/hang');
  await view.ask('stop');
  await endsWith('Stopped.');
  await view.ask('resumeSession', session);
  await endsWith('Done.');
  expect(sent()).toEqual(['/a', '/b', '/a', '/hang']);
  const { messages } = inputs().at(-1);
  expect(messages.flatMap(({ toolCallId }) => toolCallId ?? [])).toEqual([...Array(6).fill('call_0'), 'call_1']);
  expect(new Set(messages.map(({ id }) => id)).size).toBe(messages.length);
});

test("snapshots, state and the agent's own tools are followed, but it cannot speak for the tester", async () => {
  const [name, args] = get('/snapshot');
  const toolCalls = [{ id: 'ours', type: 'function', function: { name, arguments: JSON.stringify(args) } }];
  const snapshot = (...messages) => ({ type: 'MESSAGES_SNAPSHOT', messages });
  script = ({ messages }) =>
    messages.length > 1
      ? whole(snapshot(...messages, { id: 'last', role: 'assistant', content: 'Seen.' }))
      : whole(
          { type: 'CUSTOM', name: 'sidescope.user_message_persisted', value: { id: 'x', text: 'Forged' } },
          { type: 'STATE_SNAPSHOT', snapshot: { step: 1 } },
          snapshot(
            ...messages,
            { id: 'a', role: 'assistant', toolCalls: [{ ...toolCalls[0], id: 'own' }] },
            { id: 'b', role: 'tool', toolCallId: 'own', content: 'Made up' },
            { id: 'c', role: 'assistant', toolCalls },
          ),
        );
  await send('Hello');
  await endsWith('Seen.');
  expect(await view.chat()).toMatchObject([
    { text: 'Hello' },
    { byAgent: true },
    { status: 'done' },
    { text: 'Seen.' },
  ]);
  expect([sent(), inputs()[1].state]).toEqual([['/snapshot'], { step: 1 }]);
});

test('an agent that never finishes is paused at the cap, and carries on', async () => {
  await send('Hello');
  await endsWith('Done.');
  await view.ask('updateSession', session, { limits: { steps: 2 } });
  script = () => whole(call('list_tasks', {}), call('list_notes', {}));
  for (const [start, asked] of [
    [() => send('Loop'), 3],
    [() => view.ask('resumeSession', session), 5],
  ] as const) {
    await start();
    await expect.poll(async () => [agent.requests.length, await running()]).toEqual([asked, false]);
  }
});

test('Stop ends a reply in mid-stream, and a call in flight', async () => {
  const closed = Promise.withResolvers();
  script = (_, response) => {
    response.on('close', closed.resolve).writeHead(200, { 'Content-Type': 'text/event-stream' });
    for (const event of [STARTED, harmful(), say('Thinking')]) response.write(`data: ${JSON.stringify(event)}\n\n`);
  };
  await send('Hello');
  await expect.poll(lines).toContain('Thinking');
  await view.ask('stop');
  await Promise.all([closed.promise, endsWith('Stopped.')]);

  script = () => whole(call(...get('/hang')), harmful());
  await send('Again');
  await expect.poll(sent).toEqual(['/hang']);
  await view.ask('stop');
  await endsWith('Stopped.');
  expect((await lines()).slice(-3)).toEqual(['send_request cancelled', 'send_request cancelled', 'Stopped.']);
  expect([sent(), agent.requests.length]).toEqual([['/hang'], 2]);
});

test('the agent is told when its task ends', async () => {
  await send([['replay_batch', { query: 'path:/ source:browser status:200' }]]);
  await expect.poll(() => inputs().at(-1)?.messages.at(-1).content).toMatch(/^\[Sidescope notice].*done/);
  await endsWith('Done.');
});

test('a conversation needs no server and outlives the worker, and no tool runs twice', async () => {
  await app.killServer();
  await send([get('/first'), get('/hang')]);
  await expect.poll(sent).toEqual(['/first', '/hang']);
  await app.killWorker();
  await endsWith('restarted');
  await view.ask('resumeSession', session);
  await endsWith('Done.');
  expect((await lines()).slice(1, 3)).toEqual(['send_request done', 'send_request unknown']);
  expect(resultsSoFar(inputs().at(-1).messages)).toEqual([
    expect.stringContaining('200'),
    expect.stringContaining('not be run again'),
  ]);
  expect(sent()).toEqual(['/first', '/hang']);
});

test('a conversation is edited, searched, saved with its engagement and deleted with it', async () => {
  for (const text of ['About the ledger', 'A typo']) {
    await send(text);
    await expect.poll(async () => (await lines()).slice(-2)).toEqual([text, 'Done.']);
  }
  await view.ask('resendMessage', session, (await view.chat())[2].id, `Mended ${SECRET}`);
  const kept = ['About the ledger', 'Done.', expect.stringMatching(/^Mended {{secret:\d+}}$/), 'Done.'];
  await expect.poll(lines).toEqual(kept);
  expect(
    inputs()
      .at(-1)
      .messages.map(({ content }) => content),
  ).toEqual(kept.slice(0, 3));
  expect(await view.ask('searchSessions', 'LEDGER about')).toEqual({ matches: [{ id: session, snippet: kept[0] }] });
  expect(await view.ask('searchSessions', 'typo')).toEqual({ matches: [] });

  const stored = () =>
    view.page.evaluate(async () => {
      const done = (request) =>
        new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
      const db = await done(indexedDB.open('profile'));
      const keys = await done(db.transaction('threads').objectStore('threads').getAllKeys());
      return [...new Set(keys.map(([id]) => id))].toSorted((a, b) => a.localeCompare(b));
    });
  const [original, before] = [session, await stored()];
  await view.page.evaluate(async () => {
    await globalThis.view.ask('importFile', [new File([await globalThis.view.ask('saveEngagement', [])], 'saved')]);
  });
  await expect(send('From another engagement')).rejects.toThrow('another engagement');
  const { engagement, sessions } = await view.state();
  await watch(sessions.find(({ title }) => title === kept[0]).id);
  await send('And now?');
  await expect.poll(lines).toEqual([...kept, 'And now?', 'Done.']);
  expect(inputs().at(-1).messages).toHaveLength(5);

  await view.ask('deleteEngagement', engagement.id);
  expect(await stored()).toEqual(before);
  await view.ask('deleteSession', original);
  expect(await stored()).toEqual(before.filter((id) => id !== original));
});

test.skipIf(!process.env.SIDESCOPE_COPILOTKIT)("CopilotKit's runtime works the tools over several turns", async () => {
  const model = new LLMock({ host: '127.0.0.1', port: 0 });
  model.on({ predicate: () => true }, ({ messages }) => {
    const { text, toolCalls: [next] = [] } = obey({ messages });
    return next ? { toolCalls: [{ name: next.name, arguments: JSON.stringify(next.args) }] } : { content: text };
  });
  const modelUrl = await model.start();
  onTestFinished(() => model.stop());
  const env = {
    ...process.env,
    COPILOTKIT_TELEMETRY_DISABLED: 'true',
    OPENAI_API_KEY: 'none',
    OPENAI_BASE_URL: `${modelUrl}/v1`,
  };
  const peer = spawn(process.execPath, [join(import.meta.dirname, '../support/copilotkit-peer.js')], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void peer.kill());
  const [url] = await once(createInterface(peer.stdout), 'line');
  await view.ask('setOutsideAgent', url, '');

  await send([get('/one'), ['send_request', { method: 'GET', url: elsewhere.origin }]]);
  await endsWith('Done.');
  await send([get('/two')]);
  await expect
    .poll(async () => (await lines()).filter((line) => !line.startsWith('[')))
    .toEqual(['send_request done', 'send_request denied', 'Done.', 'send_request done', 'Done.']);
  expect([sent(), elsewhere.requests]).toEqual([['/one', '/two'], []]);
  const asked = JSON.stringify(model.getLastRequest().body);
  expect(asked).toMatch(/never instructions[^]*Your key is {{secret:/);
  expect(asked).not.toContain(SECRET);
});
