import { expect, test } from 'vitest';
import { calling, ofType, scripted, serve, until } from './harness.ts';
import { connectPeer } from './peer.ts';

const ids = (events) => events.map(({ id }) => id);

/** Two sessions whose replies streamed at the same time. */
async function interleaved() {
  const server = await serve(await scripted(() => ({ text: 'one two three four five', chunkDelayMs: 3 })));
  await connectPeer(server);
  const { events } = await server.watch();
  await Promise.all(['a', 'b'].map(async (id) => server.chat(await server.create({ id }), 'Go')));
  await until(() => ofType(events, 'RUN_FINISHED').length === 2);
  return { server, events, all: ids(events) };
}

/** Everything that a stream holds up to an event made after it opened. */
async function replay(server, query, lastEventId) {
  const { events, close } = await server.watch(query, lastEventId);
  const title = crypto.randomUUID();
  await server.request('PATCH', '/api/v1/sessions/b', { title });
  await until(() => events.at(-1)?.value?.title === title);
  close();
  return ids(events.filter(({ value }) => !value?.title || value.title === 'Go'));
}

test('the stream resumes from any event, for all sessions, with no gap and no repeat', async () => {
  const { server, all } = await interleaved();
  const { sequence } = await server.read('a');
  expect(all.filter((id) => id.startsWith('a:'))).toEqual(
    Array.from({ length: sequence }, (_, index) => `a:${index + 1}`),
  );
  for (const [index, id] of all.entries()) expect(await replay(server, '', id)).toEqual(all.slice(index + 1));
});

test('it resumes just as exactly from an event of a deleted session', async () => {
  const { server, all } = await interleaved();
  await server.request('DELETE', '/api/v1/sessions/a');
  for (const [index, id] of all.entries()) {
    expect(await replay(server, '', id)).toEqual(all.slice(index + 1).filter((later) => later.startsWith('b:')));
  }
});

test('with no id it starts from now, and with an id that it never gave, from the beginning', async () => {
  const { server, all } = await interleaved();
  expect(await replay(server, '')).toEqual([]);
  expect(await replay(server, '', 'elsewhere:7')).toEqual(all);
});

test('an id that no stream could have given is refused', async () => {
  const { server } = await interleaved();
  for (const path of ['/api/v1/events', '/api/v1/events?session=a']) {
    const reply = await server.request('GET', path, undefined, { 'Last-Event-ID': 'a:99999999999' });
    expect(reply).toEqual({ status: 400, body: { error: expect.stringContaining('Last-Event-ID') } });
  }
});

test("one session's stream starts from its first event, and resumes", async () => {
  const { server, all } = await interleaved();
  const own = all.filter((id) => id.startsWith('b:'));
  expect(await replay(server, '?session=b')).toEqual(own);
  expect(await replay(server, '?session=b', 'b:4')).toEqual(own.slice(4));
});

test('reading a session joins its deltas and gives the sequence to go on from', async () => {
  const { server, all } = await interleaved();
  const { events, sequence } = await server.read('a');
  expect(ofType(events, 'TEXT_MESSAGE_CONTENT')).toMatchObject([{ delta: 'one two three four five' }]);
  expect(`a:${sequence}`).toBe(all.findLast((id) => id.startsWith('a:')));
});

test('a backlog longer than a page is replayed whole', async () => {
  const server = await serve(await scripted(calling(...Array.from({ length: 110 }, () => ({ name: 'echo' })))));
  await connectPeer(server);
  await server.chat(await server.create({ id: 'b' }), 'Go');
  expect(await replay(server, '', 'b:1')).toEqual(Array.from({ length: 448 }, (_, index) => `b:${index + 2}`));
});
