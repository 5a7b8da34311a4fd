import { expect, test } from 'vitest';
import { titleFor } from '../../lib/protocol/message-text.ts';
import { MAX_MESSAGE_CHARS, sessionList } from '../../lib/protocol/sessions.ts';
import { calling, ofType, scripted, serve, storedBy, until } from './harness.ts';
import { connectPeer, never } from './peer.ts';

const filesHolding = async (server, text) =>
  Object.entries(await storedBy(server)).flatMap(([name, content]) => (content.includes(text) ? name : []));

test('sessions are created once, listed by engagement, renamed and archived', async () => {
  const server = await serve();
  await server.create({ id: 'a', engagementId: 'e1' });
  await server.create({ id: 'b', engagementId: 'e2' });
  await server.create({ id: 'a', engagementId: 'e2' });
  await server.request('PATCH', '/api/v1/sessions/a', { title: 'Orders', archived: true });

  const { sessions } = sessionList.parse((await server.request('GET', '/api/v1/sessions?engagement=e1')).body);
  expect(sessions).toMatchObject([{ id: 'a', title: 'Orders', archived: true, running: false, connectionId: null }]);
  expect(ofType(await server.chat('a', 'Hello'), 'sidescope.session_renamed')).toMatchObject([
    { value: { title: 'Orders' } },
  ]);
  expect((await server.request('GET', '/api/v1/sessions')).body.sessions.map(({ id }) => id)).toEqual(['a', 'b']);
});

test.each([
  ['\n## Check the  **cart**\nand more', 'Check the cart'],
  [
    'Can I read the orders of other customers by changing the id, or is it checked?',
    'Can I read the orders of other customers by changing the id…',
  ],
  ['😀'.repeat(40), `${'😀'.repeat(29)}…`],
  ['', '#3 GET /cart'],
])('the title of %j', (text, title) => {
  const attachments = text ? [] : [{ label: '#3 GET /cart', text: '' }];
  expect(titleFor({ id: 'm', kind: 'user', text, attachments })).toBe(title);
});

test('a message from outside is masked before it is stored, logged or shown to the model', async () => {
  const model = await scripted(() => ({ text: 'Noted' }));
  const server = await serve(model);
  await connectPeer(server);
  const id = await server.create();
  const attachments = [{ label: 'about hunter2', text: 'password=hunter2', exchangeId: 4 }];
  const events = await server.chat(id, 'Try hunter2', { masked: false, attachments });

  expect(events[0].value).toMatchObject({
    text: 'Try {{secret:1}}',
    attachments: [{ label: 'about {{secret:1}}', text: 'password={{secret:1}}', exchangeId: 4 }],
  });
  expect(await server.read(id)).toMatchObject({ engagementId: 'acme', title: 'Try {{secret:1}}' });
  expect(model.requests.join()).not.toContain('hunter2');
  expect(await filesHolding(server, 'hunter2')).toEqual([]);
  expect(await filesHolding(server, 'Try {{secret:1}}')).not.toContain('server.log');
});

test.each([
  ['no browser is connected', undefined, 503, /No browser is connected/],
  ['masking fails', () => Promise.reject(new Error('Storage is full')), 503, /Storage is full/],
  ['masking is incomplete', () => ({ engagementId: 'acme', texts: [] }), 502, /only part/],
])('a message from outside is refused if %s', async (_, onMask, status, error) => {
  const server = await serve();
  if (onMask) await connectPeer(server, {}, onMask);
  const id = await server.create();
  const reply = await server.post(id, 'Try hunter2', { masked: false });
  expect(reply).toEqual({ status, body: { error: expect.stringMatching(error) } });
  expect((await server.read(id)).events).toEqual([]);
});

test('deleting an engagement stops its runs and leaves nothing of it on disk', async () => {
  const server = await serve(await scripted(calling({ name: 'slow', args: { text: 'client-marker' } })));
  const peer = await connectPeer(server, { slow: never });
  const id = await server.create({ engagementId: 'e1' });
  const kept = await server.create({ engagementId: 'e2' });
  await server.post(id, 'client-marker '.repeat(2000));
  await until(() => peer.calls.length === 1);
  const watcher = await server.watch(`?session=${id}`);
  expect(await filesHolding(server, 'client-marker')).not.toEqual([]);

  expect((await server.request('DELETE', '/api/v1/sessions?engagement=e1')).status).toBe(200);
  expect(await filesHolding(server, 'client-marker')).toEqual([]);
  expect((await server.request('GET', '/api/v1/sessions')).body.sessions).toMatchObject([{ id: kept }]);
  expect(await watcher.ended).toBe('ended');
  await until(() => peer.cancellations().length === 1);
});

test('bad requests are refused with their cause', async () => {
  const server = await serve();
  const id = await server.create();
  const refusals = await Promise.all([
    server.post('missing', 'Hi'),
    server.post(id, '  '),
    server.post(id, 'x'.repeat(MAX_MESSAGE_CHARS + 1)),
    server.request('POST', '/api/v1/sessions', { id: 'outside' }),
    server.request('DELETE', '/api/v1/sessions'),
    server.request('GET', '/api/v1/events', undefined, { 'Last-Event-ID': 'nonsense' }),
    server.request('GET', '/api/v2'),
  ]);
  expect(refusals.map(({ status, body }) => `${status} ${body.error}`)).toEqual(
    [
      /^404 .*no such session/,
      /^400 .*empty/,
      /^400 .*text: Too big/,
      /^400 .*reserved/,
      /^400 .*engagement=ID/,
      /^400 Last-Event-ID/,
      /^404 .*route/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});
