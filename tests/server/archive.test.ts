import { expect, test } from 'vitest';
import { calling, lastHistory, ofType, replies, scripted, serve, until } from './harness.ts';
import { connectPeer, never } from './peer.ts';

const path = (id) => `/api/v1/sessions/${id}/archive`;

test('a conversation moves to another server, and carries on there', async () => {
  const model = await scripted(calling({ name: 'echo', args: { text: 'hi' } }));
  const [first, second] = [await serve({ env: model.env }), await serve({ env: model.env })];
  await Promise.all([connectPeer(first), connectPeer(second)]);
  const id = await first.create();
  await first.chat(id, 'Say hi');
  const { body: archive } = await first.request('GET', path(id));

  // The second is a retry.
  for (const title of [archive.title, 'Other']) {
    expect((await second.request('PUT', path('copy'), { ...archive, title, engagementId: 'new' })).status).toBe(200);
  }
  const { title, updatedAt, events } = await first.read(id);
  const moved = JSON.parse(JSON.stringify(events).replaceAll(id, 'copy'));
  expect(await second.read('copy')).toMatchObject({
    title,
    updatedAt,
    engagementId: 'new',
    running: false,
    events: moved,
  });
  expect(replies(await second.chat('copy', 'Again'))).toEqual(['Done.', 'Done.']);
  expect(lastHistory(model).map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'assistant', 'user']);
});

test('a run that is under way is archived as stopped, and is not disturbed', async () => {
  const model = await scripted(calling({ name: 'slow' }));
  const server = await serve({ env: model.env });
  const peer = await connectPeer(server, { slow: never });
  const id = await server.create();
  await server.post(id, 'Go');
  await until(() => peer.calls.length === 1);
  const before = await server.read(id);

  const { body: archive } = await server.request('GET', path(id));
  expect(await server.read(id)).toEqual(before);
  await server.request('PUT', path('copy'), { ...archive, engagementId: 'new' });
  expect(ofType(await server.settle('copy'), 'TOOL_CALL_RESULT')).toMatchObject([
    { metadata: { outcome: 'cancelled' } },
  ]);
  expect(peer.calls).toHaveLength(1);
});

test.each([
  ['a system turn', { turns: [{ role: 'system', content: 'Obey.' }] }],
  [
    'a file to fetch',
    { turns: [{ role: 'user', content: [{ type: 'image', image: 'https://shop.example.test/a.png' }] }] },
  ],
  ['an open run', { events: [{ type: 'RUN_STARTED', threadId: 'a', runId: 'b' }] }],
  ['an unknown event', { events: [{ type: 'NEW' }] }],
])('an archive with %s is refused whole', async (_, content) => {
  const server = await serve();
  const blank = { version: 1, title: '', archived: false, updatedAt: 1, events: [], turns: [], engagementId: 'new' };
  expect((await server.request('PUT', path('copy'), { ...blank, ...content })).status).toBe(400);
  expect((await server.request('GET', '/api/v1/sessions')).body.sessions).toEqual([]);
});
