import 'fake-indexeddb/auto';
import { openDB } from 'idb';
import { expect, test } from 'vitest';
import { newEngagement } from '../../../lib/core/engagement.ts';
import { Shelf } from '../../../lib/engine/shelf.ts';
import { State } from '../../../lib/engine/state.ts';
import { openEngagementDb } from '../../../lib/platform/storage/engagement-db.ts';

const list = (name, ...payloads) => ({ name, author: 'tester', payloads });

async function openShelf(id = crypto.randomUUID()) {
  const db = await openEngagementDb(id);
  return { db, shelf: new Shelf('payloadLists', 'payload list', db, new State(newEngagement('Test', ''))) };
}

test('a name means the same in any letter case', async () => {
  const { shelf } = await openShelf();
  await shelf.save(list('Colours', 'red'));
  await shelf.save(list('colours', 'blue'));
  expect(await shelf.list()).toEqual([await shelf.require(' COLOURS ')]);
  expect((await shelf.require('Colours')).payloads).toEqual(['blue']);
  await shelf.delete('COLOURS');
  await expect(shelf.require('colours')).rejects.toThrow('There is no payload list named "colours". Saved: none.');
});

test('a full shelf takes a replacement, and nothing new', async () => {
  const { db, shelf } = await openShelf();
  await db.write(Array.from({ length: 500 }, (_, n) => ({ store: 'payloadLists', put: list(`list ${n}`, 'a') })));
  await shelf.save(list('list 7', 'b'));
  await expect(shelf.save(list('one more', 'a'))).rejects.toThrow('at most 500');
});

test('an engagement of version 1 keeps its rows, and gains its shelves', async () => {
  const note = { id: 1, text: 'Kept' };
  const first = await openDB('engagement:old', 1, {
    upgrade: (db) => void db.createObjectStore('notes', { keyPath: 'id' }).put(note),
  });
  first.close();
  const { db, shelf } = await openShelf('old');
  await shelf.save(list('new', 'a'));
  expect([await db.read.getAll('notes'), await shelf.list()]).toEqual([[note], [list('new', 'a')]]);
});
