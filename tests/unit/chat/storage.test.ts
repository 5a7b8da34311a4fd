import 'fake-indexeddb/auto';
import { openDB } from 'idb';
import { expect, test } from 'vitest';
import { parseEndpointUrl } from '../../../lib/engine/link/server-address.ts';
import { openProfileDb } from '../../../lib/platform/storage/profile-db.ts';
import { ThreadStore } from '../../../lib/platform/storage/thread-store.ts';

test('a profile of version 1 keeps its data, and gains a store that keeps sessions apart and in order', async () => {
  const session = { id: 's', engagementId: 'e', title: 'Old', archived: false, updatedAt: 1 };
  const old = await openDB('profile', 1, {
    upgrade(db) {
      for (const name of ['engagements', 'sessions']) db.createObjectStore(name, { keyPath: 'id' });
      for (const name of ['active', 'pairing']) db.createObjectStore(name);
      db.createObjectStore('outbox', { keyPath: 'order' });
    },
  });
  await old.put('sessions', session);
  await old.put('pairing', { serverUrl: 'http://127.0.0.1:9080', token: 't' }, 'server');
  old.close();

  const db = await openProfileDb();
  expect([db.version, await db.getAll('sessions'), (await db.get('pairing', 'server')).token]).toEqual([
    2,
    [session],
    't',
  ]);
  expect(await db.get('outsideAgent', 'endpoint')).toBeUndefined();

  const threads = new ThreadStore(db);
  const numbers = Array.from({ length: 12 }, (_, index) => index);
  await Promise.all(numbers.flatMap((n) => [threads.append('a', [n]), threads.append('ab', [n])]));
  await threads.delete('a');
  expect([await threads.read('a'), await threads.read('ab')]).toEqual([[], numbers]);
});

test.each([
  [' localhost:8000/agent/ ', 'http://localhost:8000/agent/'],
  ['HTTPS://Agent.example.test/run?v=2#top', 'https://agent.example.test/run?v=2'],
])('the endpoint %j is %s', (typed, url) => expect(parseEndpointUrl(typed)).toBe(url));

test.each([
  ['http://agent.example.test/', 'Plain HTTP'],
  ['http://127.0.0.1.example.test/', 'Plain HTTP'],
  ['https://:key@agent.example.test/', 'Write the URL'],
  ['ws://127.0.0.1:8000', 'Write the URL'],
])('the endpoint %j is refused', (typed, cause) => expect(() => parseEndpointUrl(typed)).toThrow(cause));
