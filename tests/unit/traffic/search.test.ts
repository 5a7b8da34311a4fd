import { afterEach, describe, expect, test, vi } from 'vitest';
import { parseQuery } from '../../../lib/core/query/parse.ts';
import { Vault } from '../../../lib/core/secrets/vault.ts';
import type { Disk } from '../../../lib/core/traffic/disk.ts';
import { loadTrafficStore } from '../../../lib/core/traffic/stored-traffic.ts';
import { openDisk } from '../../../lib/platform/traffic/idb-disk.ts';
import { exchange, find, openSmall } from './fixtures.ts';
import { CLEAR_LENS } from './reference.ts';

afterEach(() => vi.restoreAllMocks());

async function openWatched() {
  const disk: Disk = await openDisk(crypto.randomUUID());
  const readPack = disk.readPack.bind(disk);
  const reads = vi.spyOn(disk, 'readPack');
  const store = await loadTrafficStore(disk, { rows: 1, bytes: 1 });
  /** Runs `write` after the next read has been planned, and before it reaches the disk. */
  const interrupt = (write: () => Promise<unknown>) =>
    reads.mockImplementationOnce(async (key, ranges) => {
      await write();
      return readPack(key, ranges);
    });
  return { store, reads, interrupt };
}

describe.each([1, 100])('with a journal of %i', (rows) => {
  test('a number is found at either end of a body, and in any charset', async () => {
    const store = await openSmall(rows);
    await store.add([
      exchange({ body: '40417 é' }),
      exchange({ body: 'é 4040417' }),
      exchange({ type: 'text/plain; charset=utf-16le', body: new Uint8Array(Buffer.from('no. 40417', 'utf16le')) }),
      exchange({ body: '4041 0417 40 417' }),
    ]);
    expect((await find(store, 'res.body:40417')).toSorted((a, b) => a - b)).toEqual([1, 2, 3]);
  });

  test('bodies are read in their charset, and binary ones never match', async () => {
    const store = await openSmall(rows);
    const lodz = Uint8Array.of(0xa3, 0xf3, 0x64, 0xbc);
    await store.add([
      exchange({ type: 'text/html; charset=iso-8859-2', body: lodz }),
      exchange({ type: 'text/html', body: lodz }),
      exchange({ type: 'image/png', body: 'Łódź' }),
      exchange({ type: 'text/plain; charset=utf-16le', body: new Uint8Array(Buffer.from('Łódź', 'utf16le')) }),
    ]);
    expect(await find(store, 'body:ŁÓDŹ')).toEqual([4, 1]);
  });

  test('a right guess at a secret gives a reader the same answer as a wrong one', async () => {
    const store = await openSmall(rows);
    const vault = new Vault([]);
    const secret = 'Zq81xWv93kLm20pT';
    const login = exchange({
      url: `https://shop.test/?token=${secret}`,
      headers: [['Cookie', `sid=${secret}`]],
      body: `Hello ${secret}!`,
    });
    vault.learn(login);
    await store.add([login]);
    await store.annotate(1, { comment: secret });
    const reader = { sees: () => true, lens: vault.lens };
    expect(await find(store, 'zq81x')).toEqual([1]);
    for (const guess of ['zq81x', 'zq81y']) {
      expect(await find(store, `${guess} OR ~"sid=${guess}"`, reader)).toEqual([]);
      expect(await find(store, `-${guess}`, reader)).toEqual([1]);
    }
    expect(await find(store, 'body:"hello {{secret:1}}!" req.header:sid={{secret:1}} url:token={{', reader)).toEqual([
      1,
    ]);
  });

  test('the notice in place of an unmaskable text is no oracle', async () => {
    const store = await openSmall(rows);
    await store.add([exchange({ body: 'hunter22' })]);
    const reader = { sees: () => true, lens: { ...CLEAR_LENS, body: () => '[withheld]' } };
    expect(await find(store, 'body:~"hunter22|withheld"', reader)).toEqual([]);
    expect(await find(store, 'body:~"hunter99|withheld"', reader)).toEqual([]);
  });
});

test('reads only packs that could match, and none that a cheaper term or the scope rules out', async () => {
  const { store, reads } = await openWatched();
  for (let index = 0; index < 20; index++) {
    await store.add([exchange({ status: 200 + index, body: index === 7 ? 'a needle here' : `only hay ${index}` })]);
  }
  expect(await find(store, 'body:needle')).toEqual([8]);
  expect(await find(store, 'body:~"needle +h"')).toEqual([8]);
  expect(await find(store, 'body:hay status:203')).toEqual([4]);
  expect(await find(store, 'body:only', { sees: () => false, lens: CLEAR_LENS })).toEqual([]);
  expect(reads).toHaveBeenCalledTimes(3);
});

test('masks a shared header list once, and asks the scope once for each row', async () => {
  const store = await openSmall(1);
  await store.add(Array.from({ length: 50 }, () => exchange({ headers: [['Accept', 'text/html']] })));
  const sees = vi.fn<(url: string) => boolean>(() => true);
  const headers = vi.fn<typeof CLEAR_LENS.headers>((list) => [...list]);
  const reader = { sees, lens: { ...CLEAR_LENS, headers } };
  expect(await find(store, 'req.header:accept', reader)).toHaveLength(50);
  expect(await find(store, 'req.header:html', reader)).toHaveLength(50);
  expect([headers.mock.calls.length, sees.mock.calls.length]).toEqual([1, 50]);
});

test('a search stays right when rows are removed, replaced and added under it', async () => {
  const { store, interrupt } = await openWatched();
  await store.add(['hay 1', 'hay 2', 'hay 3', 'straw'].map((body) => exchange({ body })));
  interrupt(async () => {
    await store.replace(2, exchange({ body: 'hay again' }));
    await store.remove([1]);
    await store.add([exchange({ body: 'hay 5' })]);
  });
  expect(await find(store, '-res.body:hay')).toEqual([4]);
  expect(await find(store, 'res.body:hay')).toEqual([5, 3, 2]);
});

test('a read stays right when its pack is rewritten under it', async () => {
  const { store, interrupt } = await openWatched();
  await store.add([exchange({ body: 'one' }), exchange({ body: 'two' })]);
  interrupt(() => store.remove([1]));
  expect(await Array.fromAsync(store.read([1, 2]))).toEqual([{ ...exchange({ body: 'two' }), id: 2 }]);
});

describe('a slow regular expression', () => {
  const slow = parseQuery(String.raw`body:~"1[01]{200}\s"`);
  const body = Array.from({ length: 100_000 }, (_, index) => (Math.imul(index, 0x9e_37_79_b1) >>> 0).toString(2)).join(
    '',
  );

  test('lets timers run, and stops at the signal', async () => {
    const store = await openSmall(1);
    await store.add([exchange({ body })]);
    await expect(store.search(slow, { signal: AbortSignal.timeout(100) })).rejects.toMatchObject({
      name: 'TimeoutError',
    });
  });

  test('gives up at the time limit', async () => {
    const store = await openSmall(1);
    await store.add([exchange({ body })]);
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => (now += 500));
    await expect(store.search(slow)).rejects.toThrow(/stopped after 30 seconds/);
  });
});
