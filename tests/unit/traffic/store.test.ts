import { openDB } from 'idb';
import { afterEach, expect, test, vi } from 'vitest';
import { MAX_BODY_BYTES } from '../../../lib/core/exchange.ts';
import { deleteTrafficStore, openTrafficStore } from '../../../lib/platform/traffic/open.ts';
import { exchange, find, message, openSmall } from './fixtures.ts';

afterEach(() => vi.restoreAllMocks());

/** Makes the next put into one object store fail, after the puts that come before it in the transaction. */
function fillDiskAt(storeName: string): void {
  const put: IDBObjectStore['put'] = Reflect.get(IDBObjectStore.prototype, 'put');
  const spy = vi.spyOn(IDBObjectStore.prototype, 'put').mockImplementation(function (this: IDBObjectStore, value, key) {
    if (this.name !== storeName) return put.call(this, value, key);
    spy.mockRestore();
    throw new DOMException('', 'QuotaExceededError');
  });
}

/** Every record of the database, as text. */
async function dump(name: string): Promise<string> {
  const database = await openDB(`traffic-${name}`);
  const records = await Promise.all(Array.from(database.objectStoreNames, (store) => database.getAll(store)));
  database.close();
  const texts = records.flat().map(async (record) => {
    if (record instanceof Blob) return record.text();
    return JSON.stringify(record, (_, field) =>
      field instanceof Uint8Array ? new TextDecoder().decode(field) : field,
    );
  });
  return (await Promise.all(texts)).join('\n');
}

test('concurrent adds share one transaction and get ids in call order', async () => {
  const store = await openSmall(100);
  const transactions = vi.spyOn(IDBDatabase.prototype, 'transaction');
  const ids = await Promise.all([store.add([exchange()]), store.add([]), store.add([exchange(), exchange()])]);
  expect(ids).toEqual([[1], [], [2, 3]]);
  expect(transactions).toHaveBeenCalledOnce();
});

test.each([1, 100])('ids are not reused after removal and a kill (journal of %i)', async (rows) => {
  const name = crypto.randomUUID();
  const store = await openSmall(rows, name);
  await store.add([exchange(), exchange()]);
  await store.remove([2]);
  const restarted = await openSmall(rows, name);
  expect(await restarted.add([exchange()])).toEqual([3]);
  expect(await find(restarted, '')).toEqual([3, 1]);
});

test.each(['journal', 'packBytes'])(
  'a full disk at %s rejects, loses nothing, and lets later writes succeed',
  async (storeName) => {
    const name = crypto.randomUUID();
    const store = await openSmall(storeName === 'journal' ? 9 : 2, name);
    const large = exchange({ body: 'large '.repeat(1000) });
    await store.add([exchange({ body: 'first' })]);
    fillDiskAt(storeName);
    await expect(store.add([large])).rejects.toMatchObject({
      name: 'QuotaExceededError',
      message: expect.stringMatching(/no room/),
    });
    expect(await find(store, '')).toEqual([1]);
    expect(await find(await openSmall(9, name), 'first OR large')).toEqual([1]);
    expect(await store.add([large])).toEqual([2]);
    expect(await (await openSmall(9, name)).get(2)).toEqual({ ...large, id: 2 });
  },
);

test('one refused call does not fail those that shared its turn', async () => {
  const store = await openSmall(9);
  await store.add([exchange()]);
  const [missing, present] = await Promise.allSettled([
    store.addStreamMessages(7, [message('a')]),
    store.addStreamMessages(1, [message('b')]),
  ]);
  expect(missing).toMatchObject({ reason: { message: expect.stringMatching(/no exchange #7/) } });
  expect(present.status).toBe('fulfilled');
  expect(await store.streamMessages(1, { offset: 0, limit: 9 })).toEqual({ total: 1, rows: [message('b')] });
});

test('a repeated body is stored once, also across restarts, until its last exchange is removed', async () => {
  const name = crypto.randomUUID();
  const script = exchange({ body: 'function marker() {}'.repeat(5000) });
  await (await openSmall(1, name)).add([script, script]);
  const store = await openSmall(1, name);
  await store.add([script]);
  expect(await store.usage()).toBeLessThan(110_000);
  await store.remove([1, 2]);
  expect(await find(store, 'marker')).toEqual([3]);
  await store.remove([3]);
  expect(await store.usage()).toBe(0);
  await store.add([script]);
  expect(await find(store, 'marker')).toEqual([4]);
});

test.each([1, 100])('removal erases every trace (journal of %i)', async (rows) => {
  const name = crypto.randomUUID();
  const store = await openSmall(rows, name);
  const doomed = exchange({
    url: 'https://shop.test/doomed',
    headers: [['X', 'doomed']],
    sent: 'doomed',
    body: 'doomed',
  });
  await store.add([doomed, exchange({ body: 'kept' })]);
  await store.replace(1, { ...doomed, ...exchange({ body: 'doomed again' }) });
  await store.annotate(1, { comment: 'doomed' });
  await store.addStreamMessages(1, [message('doomed')]);
  expect(await dump(name)).toContain('doomed');
  await store.remove([1]);
  expect(await dump(name)).not.toContain('doomed');
  expect(await dump(name)).toContain('kept');
});

test('an interrupted removal is finished at the next start', async () => {
  const name = crypto.randomUUID();
  const store = await openSmall(1, name);
  await store.add([exchange({ body: 'doomed' }), exchange({ body: 'kept' })]);
  fillDiskAt('packBytes');
  await expect(store.remove([1])).rejects.toThrow(/were removed, but/);
  expect(await find(store, 'doomed OR kept')).toEqual([2]);
  await openSmall(1, name);
  await expect.poll(() => dump(name)).not.toContain('doomed');
});

test('holds the largest body and a very long URL', async () => {
  const store = await openSmall(100);
  const body = new Uint8Array(MAX_BODY_BYTES).fill(97);
  body.set(new TextEncoder().encode('the end'), MAX_BODY_BYTES - 7);
  const url = `https://shop.test/?${'q'.repeat(200_000)}z`;
  await store.add([exchange({ url, body })]);
  expect(await find(store, 'body:"the end" url:qz')).toEqual([1]);
  expect(store.summary(1)).toMatchObject({ url, size: MAX_BODY_BYTES });
  expect(Buffer.compare((await store.get(1))?.response?.body.bytes ?? new Uint8Array(), body)).toBe(0);
});

test('bulk reads keep the order given, across batches', async () => {
  const store = await openSmall(500);
  const ids = await store.add(Array.from({ length: 9000 }, (_, index) => exchange({ body: String(index + 1) })));
  const wanted = ids.filter((id) => id % 7 === 0).toReversed();
  const bodies = await Array.fromAsync(store.read([...wanted, 99_999]), (read) =>
    Number(new TextDecoder().decode(read.response?.body.bytes)),
  );
  expect(bodies).toEqual(wanted);
});

test('stream messages are paged and searched across chunks', async () => {
  const store = await openSmall(1);
  await store.add([exchange()]);
  const messages = Array.from({ length: 400 }, (_, index) => message(`tick ${index};`));
  await store.addStreamMessages(1, messages.slice(0, 100));
  await Promise.all(messages.slice(100).map((one) => store.addStreamMessages(1, [one])));
  expect(await store.streamMessages(1, { offset: 120, limit: 150 })).toEqual({
    total: 400,
    rows: messages.slice(120, 270),
  });
  expect(await store.streamMessages(1, { offset: 400, limit: 5 })).toEqual({ total: 400, rows: [] });
  expect(await find(store, 'body:"tick 399;" -body:"tick 400;"')).toEqual([1]);
});

test('traffic from a newer version is refused, and left alone', async () => {
  (await openDB('traffic-future', 2)).close();
  await expect(openTrafficStore('future')).rejects.toThrow(/newer version of Sidescope/);
});

test('deleting an open store empties it and leaves other engagements alone', async () => {
  await (await openTrafficStore('one')).add([exchange()]);
  await (await openTrafficStore('two')).add([exchange()]);
  await deleteTrafficStore('one');
  expect([(await openTrafficStore('one')).count, (await openTrafficStore('two')).count]).toEqual([0, 1]);
});
