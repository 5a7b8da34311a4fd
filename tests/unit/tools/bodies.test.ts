import { describe, expect, test } from 'vitest';
import { message } from '../traffic/fixtures.ts';
import { openShop, SESSION, SHOP } from './fixtures.ts';

async function reader(body, type = 'text/plain') {
  const { add, call } = await openShop();
  const id = await add({ body, type, headers: [['Cookie', `sid=${SESSION}`]] });
  return (args) => call('read_body', { id, part: 'response', ...args });
}

describe('ranges and matches', () => {
  test('following the offsets gives the whole masked body, and splits no handle', async () => {
    const read = await reader(`é😀 ${SESSION} `.repeat(5));
    let [whole, offset] = ['', '0'];
    while (offset !== undefined) {
      const [, piece, next] = /^([^]*)\n\[Characters .*?(?:offset=(\d+)\.)?\]$/.exec(
        await read({ offset: Number(offset), length: 5 }),
      );
      expect(piece.replaceAll('{{secret:1}}', '')).not.toMatch(/[{}]/);
      [whole, offset] = [whole + piece, next];
    }
    expect(whole).toBe('é😀 {{secret:1}} '.repeat(5));
    await expect(read({ offset: 999 })).rejects.toThrow('Lower offset');
  });

  test('a match is literal, ignores case, and is never inside a secret', async () => {
    const read = await reader(`a.b A.B axb ${SESSION}`);
    expect(await read({ match: 'a.b' })).toMatch(/^2 matches in \d+ characters\n@0: .*\n@4: /);
    expect(await read({ match: SESSION.slice(0, 5) })).toMatch(/^0 matches/);
  });
});

describe('json_path', () => {
  const json = `{"items":[{"id":9007199254740993,"price":5},{"id":2,"price":50}],"pin":483920,"token":"${SESSION}"}`;

  test.each([
    ['$.items[*].id', '2 results\n$.items[0].id: 9007199254740993\n$.items[1].id: 2'],
    ['items[?(@.price > 10)]', '1 result\n$.items[1]: {"id":2,"price":50}'],
    ['$..token', '1 result\n$.token: "{{secret:1}}"'],
    ['$.pin', '1 result\n$.pin: {{secret:2}}'],
    ['$.constructor', '0 results'],
  ])('%s', async (json_path, expected) => expect(await (await reader(json))({ json_path })).toBe(expected));

  test('a filter cannot probe a secret', async () => {
    const read = await reader(`[${json}]`);
    for (const test of [
      `@.token == '${SESSION}'`,
      "@.token < 'a'",
      '@.pin > 1',
      `length(@.token) == ${SESSION.length}`,
    ])
      expect(await read({ json_path: `$[?${test}]` })).toBe('0 results');
  });

  test('refuses what would freeze the worker', async () => {
    const read = await reader(`${'[1,2,3,'.repeat(40)}"${'a'.repeat(50)}"${']'.repeat(40)}`);
    for (const json_path of [
      `$${'..*'.repeat(12)}.none`,
      `$${'[3,3,3,3]'.repeat(20)}.none`,
      '$..[?$..[?$..[?$..[?$..x]]]]',
    ])
      await expect(read({ json_path })).rejects.toThrow('too much work');
    await expect(read({ json_path: "$..[?match(@, '(a+)+b')]" })).rejects.toThrow('Bad JSON path');
    await expect((await reader('<p>'))({ json_path: '$' })).rejects.toThrow('not JSON');
  });
});

describe('selector', () => {
  const page = `<form action="/pay"><input type=hidden name=csrf value="${SESSION}">\n<input name=sum></form><p>One<p>Two &amp; more`;

  test('gives each element as it was written, with its offset', async () => {
    const read = await reader(page, 'text/html');
    expect(await read({ selector: 'form input[type=hidden]' })).toBe(
      '1 result\n@20: <input type=hidden name=csrf value="{{secret:1}}">',
    );
    expect(await read({ selector: 'p', offset: 1 })).toMatch(/^2 results\n@\d+: <p>Two &amp; more$/);
    expect(await read({ selector: `[value^="${SESSION[0]}"]` })).toBe('0 results');
    await expect(read({ selector: 'a[' })).rejects.toThrow('Bad CSS selector');
  });

  test('keeps the case of XML names', async () => {
    const read = await reader('<Order><Total>5</Total></Order>', 'application/xml');
    expect(await read({ selector: 'Order > Total' })).toBe('1 result\n@7: <Total>5</Total>');
  });

  test('refuses what would freeze the worker', async () => {
    const wide = await reader('<i></i>'.repeat(20_000), 'text/html');
    for (const selector of ['b ~ i ~ i ~ i', 'i:nth-last-child(9999n)'])
      await expect(wide({ selector })).rejects.toThrow('too much work');
    await expect((await reader('<div>'.repeat(100_000), 'text/html'))({ selector: 'a' })).rejects.toThrow(
      'nests more than',
    );
  });
});

test('list_stream_messages pages, searches and reads on, all masked', async () => {
  const { add, call, workspace } = await openShop();
  const id = await add({ status: 101 });
  expect(await call('list_stream_messages', { id })).toContain('has no stream messages');
  const ticks = Array.from({ length: 500 }, (_, index) => `tick ${index}`);
  const texts = [`{"token":"${SESSION}"}`, `${'word '.repeat(3000)}needle`, '\0\u0001', ...ticks];
  await workspace.history.addStreamMessages(id, SHOP, texts.map(message));

  const first = await call('list_stream_messages', { id });
  expect(first).toMatch(
    /^503 messages\n0 00:00:00.001 received: \{"token":"\{\{secret:1\}\}"\}\n1 .*chars\)\n2 .*\[binary data, 2 bytes/,
  );
  const offset = Number(/offset=(\d+)\]$/.exec(first)[1]);
  expect(first).toContain(`tick ${offset - 4}\n[`);
  expect(await call('list_stream_messages', { id, offset, limit: 1 })).toContain(
    `tick ${offset - 3}\n[${502 - offset} more`,
  );
  expect(await call('list_stream_messages', { id, match: 'NEEDLE' })).toMatch(
    /1 of the 503 searched match\n1 .*word needle/,
  );
  expect(await call('list_stream_messages', { id, match: SESSION.slice(0, 6) })).toContain('0 of the 503');
  expect(await call('list_stream_messages', { id, offset: 1, from: 14_995 })).toContain('\nword needle\n');
});
