import { createHash } from 'node:crypto';
import { countTokens } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { openShop, SESSION } from './fixtures.ts';

const COOKIE = [['Cookie', `sid=${SESSION}`]];

describe('search_traffic', () => {
  test('gives short paged rows and a total for 5,000 exchanges, some with 200 KB URLs', async () => {
    const { addAll, add, call } = await openShop();
    await addAll(
      Array.from({ length: 5000 }, (_, index) => `/p/${index}${index > 4990 ? `?q=${'x'.repeat(200_000)}` : ''}`),
    );
    const first = await call('search_traffic', { query: '' });
    expect(first).toMatch(/^5000 matches\n#5000 GET https:\/\/shop.test\/p\/4999\?q=x+…\(\+\d+ chars\) 200/);
    expect(countTokens(first)).toBeLessThan(2000);
    const [, cursor] = /cursor="(\d+)"/.exec(first);
    await add();
    expect(await call('search_traffic', { query: '', cursor })).toContain(`5001 matches\n#${cursor - 1} GET`);
  });

  test('shows a snippet, and cannot find a secret or what is out of scope', async () => {
    const { addAll, call } = await openShop();
    await addAll([
      { headers: COOKIE, body: `hello needle ${SESSION}` },
      { url: 'https://other.test/', body: 'needle' },
    ]);
    expect(await call('search_traffic', { query: 'needle' })).toMatch(
      /^1 match\n#1 .*\n {2}hello needle \{\{secret:1\}\}$/,
    );
    expect(await call('search_traffic', { query: SESSION.slice(0, 8) })).toBe('0 matches');
    expect(await call('search_traffic', { query: 'needle haystack' })).toMatch(/^0 matches\n.*fewer terms/);
    await expect(call('search_traffic', { query: '', cursor: 'x' })).rejects.toThrow('Leave it out');
  });
});

describe('get_exchange', () => {
  test('cuts on a character boundary, with the full size and how to read on', async () => {
    const { add, call } = await openShop();
    const body = '"\n😀'.repeat(4000);
    const text = await call('get_exchange', { id: await add({ body }) });
    expect(text.isWellFormed()).toBe(true);
    const [, cut, offset] = /Cut at (\d+) of 16000 characters. Read on: read_body id=1 part=response offset=(\d+)/.exec(
      text,
    );
    expect(offset).toBe(cut);
    expect(text).toContain(body.slice(0, Number(cut)));
  });

  test('keeps a small response whole beside a 7 KB cookie', async () => {
    const { add, call } = await openShop();
    const cookie = Array.from({ length: 700 }, (_, index) => `pref${index}=on`).join('; ');
    const body = 'These forty bytes must all be shown here';
    expect(await call('get_exchange', { id: await add({ headers: [['Cookie', cookie]], body }) })).toContain(body);
  });

  test('gives an image as type, size and hash', async () => {
    const { add, call } = await openShop();
    const body = new Uint8Array(300_000).fill(7);
    const hash = createHash('sha256').update(body).digest('hex');
    expect(await call('get_exchange', { id: await add({ type: 'image/png', body }) })).toContain(
      `[binary image/png, 300000 bytes, sha256 ${hash}]`,
    );
  });

  test('masks a comment before it cuts it', async () => {
    const { add, call, workspace } = await openShop();
    const id = await add({ headers: COOKIE });
    await workspace.annotate(id, () => ({ comment: `${SESSION} `.repeat(100), tags: [SESSION] }));
    const shown = (await call('get_exchange', { id })) + (await call('search_traffic', { query: '' }));
    expect(shown).toContain('Comment: {{secret:1}}');
    expect(shown).not.toContain(SESSION.slice(0, 4));
  });
});

test('no tool reads or marks an exchange that has left the scope', async () => {
  const { addAll, call, setScope } = await openShop();
  await addAll(['/a', '/b']);
  setScope(['other.test']);
  const calls = {
    get_exchange: {},
    read_body: { part: 'response' },
    list_stream_messages: {},
    compare_exchanges: { other_id: 2 },
    annotate_exchange: { comment: 'x' },
    describe_endpoint: {},
    import_api_definition: {},
    draft_request: {},
  };
  for (const [tool, args] of Object.entries(calls))
    await expect(call(tool, { id: 1, ...args }), tool).rejects.toThrow('out of scope');
  expect(await call('summarize_traffic', { by: 'status' })).toBe('0 exchanges, by status');
});

test('summarize_traffic counts the matches by a trait, most first', async () => {
  const { addAll, call } = await openShop();
  await addAll([
    '/orders/1',
    '/orders/2',
    { url: '/orders/3', status: 403, source: 'agent' },
    '/',
    'https://other.test/',
  ]);
  expect(await call('summarize_traffic')).toBe('4 exchanges, by host\nhttps://shop.test: 4');
  expect(await call('summarize_traffic', { by: 'status' })).toBe('4 exchanges, by status\n200: 3\n403: 1');
  expect(await call('summarize_traffic', { by: 'identity' })).toContain('none: 4');
  expect(await call('summarize_traffic', { by: 'route', query: 'source:browser' })).toBe(
    '3 exchanges, by route\nGET https://shop.test/orders/{id}: 2\nGET https://shop.test/: 1',
  );
});

test("annotate_exchange keeps the tester's comment, even when calls overlap", async () => {
  const { add, call, workspace } = await openShop();
  const id = await add();
  await workspace.annotate(id, () => ({ comment: 'Mine', tags: ['old', 'kept'] }));
  await Promise.all([
    call('annotate_exchange', { id, comment: 'IDOR?', tags: ['idor'] }),
    call('annotate_exchange', { id, status: 'todo', remove_tags: ['old'] }),
  ]);
  expect(workspace.traffic.summary(id).annotation).toEqual({
    comment: 'Mine\nIDOR?',
    status: 'todo',
    tags: ['kept', 'idor'],
  });
  expect(await call('search_traffic', { query: 'tag:idor' })).toContain('[todo] [kept] [idor]');
  await expect(call('annotate_exchange', { id })).rejects.toThrow('Give a comment');
});

describe('compare_exchanges', () => {
  const compare = async (before, after) => {
    const { addAll, call } = await openShop();
    await addAll([before, after]);
    return (await call('compare_exchanges', { id: 1, other_id: 2 })).split('\n').slice(2);
  };

  test('compares JSON by path, and names what it sets aside', async () => {
    const order = (id, second, fields) => ({
      url: `/orders/${id}`,
      headers: [['Cookie', `theme=dark; sid=${SESSION}${id}`]],
      answers: [['Date', `Mon, 01 Jan 2029 10:00:0${second} GMT`]],
      body: { requestId: `r${second}`, servedAt: `2029-01-01T10:00:0${second}Z`, ...fields },
    });
    expect(
      await compare(
        order(1, 1, { owner: 'alice', items: [1, 2], paid: true }),
        order(2, 5, { paid: true, items: [1], owner: 'bob', vip: true }),
      ),
    ).toEqual([
      'Request: 2 differences',
      '~ path: /orders/1 → /orders/2',
      '~ header cookie sid: {{secret:1}} → {{secret:2}}',
      'Response: 3 differences',
      '~ $.owner: "alice" → "bob"',
      '- $.items[1]: 2',
      '+ $.vip: true',
      'Set aside as volatile: response header date, response $.requestId, response $.servedAt',
    ]);
  });

  test('sees the one real change in a page with a nonce, a form token and a timing', async () => {
    const page = (name, seed) => ({
      type: 'text/html',
      body: `<html><script nonce="${seed}Q9xT7bLw2RmP8"></script><input name="_csrf" value="${seed}Hn4Cd8Ys2Lw7bT"><b>${name}</b><i>Page: ${seed}ms</i></html>`,
    });
    expect(await compare(page('Alice', 11), page('Bob', 27))).toEqual([
      'Request: same',
      'Response: 1 difference',
      '~ body: <b>Alice</b> → <b>Bob</b>',
      'Set aside as volatile: one-time values in the response body, timings in the response body',
    ]);
  });

  test('tells apart ids that a double would round alike, and binary bodies', async () => {
    expect(await compare({ body: '{"id":9007199254740992}' }, { body: '{"id":9007199254740993}' })).toContain(
      '~ $.id: 9007199254740992 → 9007199254740993',
    );
    expect((await compare({ body: Uint8Array.of(0, 1) }, { body: Uint8Array.of(0, 2) }))[1]).toBe(
      'Response: 1 difference',
    );
  });

  test('does not show where two secrets part', async () => {
    const lines = await compare({ body: { token: `${SESSION}a` } }, { body: { token: `${SESSION}b` } });
    expect(lines.at(-1)).toBe('~ $.token: "{{secret:1}}" → "{{secret:2}}"');
  });
});
