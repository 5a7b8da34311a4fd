import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const SIGNATURE = 'c2lnbmF0dXJlU2lnbmF0dXJlOTk4ODc3';
const JWT = `${part({ alg: 'HS256' })}.${part({ sub: 'alice' })}.${SIGNATURE}`;
const OPENAPI = 'openapi: 3.0.0\npaths:\n  /orders/{order}:\n    get: {}\n    delete: {summary: Cancel}';
const ALL = { offset: 0, limit: 100 };

let target, sidescope, view;

async function call(tool, input = {}) {
  const { text, isError } = await sidescope.call(tool, input);
  expect(isError, text).toBeFalsy();
  expect(text).not.toContain(SIGNATURE);
  return text;
}

const idOf = async (query) => (await view.exchange(`source:browser ${query}`)).id;

beforeAll(async () => {
  let sessions = 1000;
  target = await startTarget(({ url }, response) => {
    const send = (type, body) => response.setHeader('Content-Type', type).end(body);
    if (url === '/') return send('text/html', '<form><input name="q" value="東京"></form>');
    if (url === '/openapi.yaml') return send('text/yaml', OPENAPI);
    if (url === '/events') return send('text/event-stream', 'event: price\ndata: 42\n\n');
    if (url === '/login') response.setHeader('Set-Cookie', `sid=session${sessions++}`);
    return send('application/json', JSON.stringify({ path: url, at: new Date() }));
  });
  sidescope = await launch({ args: ['--scope', target.origin, '--open', `${target.origin}/`] });
  const page = sidescope.context.pages().find((open) => open.url().startsWith(target.origin));
  await page.evaluate(async (token) => {
    const get = async (path, options?) => (await fetch(path, options)).text();
    for (const order of [1, 22]) await get(`/orders/${order}`, { headers: { Authorization: `Bearer ${token}` } });
    for (let count = 0; count < 10; count++) await get('/login', { credentials: 'omit' });
    await get('/graphql', { method: 'POST', body: JSON.stringify({ query: 'query Cart { cart { id } }' }) });
    await get('/openapi.yaml');
    const events = new EventSource('/events');
    await new Promise((resolve) => events.addEventListener('price', resolve));
    events.close();
    const bytes = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte)).join('');
    const upload = `--b\r\nContent-Disposition: form-data; name="f"; filename="a.png"\r\n\r\n${bytes}\r\n--b--\r\n`;
    const body = Uint8Array.from(upload, (byte) => byte.charCodeAt(0));
    await get('/upload', { method: 'POST', body, headers: { 'Content-Type': 'multipart/form-data; boundary=b' } });
  }, JWT);
  view = await connectView(sidescope.context);
  await idOf('path:/upload');
});

afterAll(async () => {
  await sidescope?.stop();
  await target?.close();
});

describe('tools', () => {
  test('read and compare browsed traffic', async () => {
    const [id, other_id] = [await idOf('path:/orders/1'), await idOf('path:/orders/22')];
    expect(await call('read_body', { id, part: 'response', json_path: '$.path' })).toContain('$.path: "/orders/1"');
    expect(await call('read_body', { id: await idOf('type:html'), part: 'response', selector: 'input' })).toContain(
      'value="東京"',
    );
    expect(await call('compare_exchanges', { id, other_id })).toMatch(
      /Response: 1 difference\n~ \$\.path.*\nSet aside as volatile: .*\$\.at/,
    );
    expect(await call('summarize_traffic', { by: 'route' })).toContain(`GET ${target.origin}/login: 10`);
    expect(await call('list_stream_messages', { id: await idOf('path:/events') })).toContain('received price: 42');
    expect(await call('annotate_exchange', { id, tags: ['idor'] })).toContain('[idor]');
  });

  test('describe tokens without showing them', async () => {
    const [, token] = /Bearer (\S+)/.exec(await call('get_exchange', { id: await idOf('path:/orders/1') }));
    expect(await call('inspect_jwt', { token })).toContain('Claims: {"sub":"alice"}');
    expect(await call('analyze_tokens', { name: 'sid' })).toMatch(/10 distinct.*weak.*rise in order/);
  });

  test('keep a site map across a restart of the worker, and fetch nothing for it', async () => {
    const received = target.requests.length;
    await call('import_api_definition', { id: await idOf('path:/openapi.yaml') });
    await call('add_to_site_map', { url: `${target.origin}/admin` });
    await sidescope.killWorker();
    await sidescope.worker();
    const map = await call('get_site_map');
    for (const line of [
      'GET /admin unvisited',
      'POST /graphql query Cart {cart} ×1',
      'DELETE /orders/{order} unvisited (Cancel)',
    ])
      expect(map).toContain(line);
    expect(await call('describe_endpoint', { route: 'GET /orders/{order}' })).toContain('path order e.g. 22, 1');
    expect(target.requests).toHaveLength(received);
  });
});

describe('the workbench', () => {
  /** Bytes do not cross to the test as they are, so the tab is edited in the page. */
  const send = (id, { find = '', replace = '', ...changes } = {}) =>
    view.page.evaluate(
      async ([tabId, [before, after], edits]) => {
        const { request } = await globalThis.view.ask('getTab', [tabId]);
        const text = String.fromCharCode(...request.body).replace(before, after);
        const body = Uint8Array.from(text, (byte) => byte.charCodeAt(0));
        return globalThis.view.ask('sendTab', [tabId, { ...request, body, ...edits }]);
      },
      [id, [find, replace], changes],
    );

  test('sorts, selects and annotates rows, and opens the site map', async () => {
    const listing = { query: 'path:/orders OR path:/graphql', sort: { column: 'path', descending: false } };
    const { rows } = await view.ask('listTraffic', listing, ALL);
    expect(rows.map(({ url }) => new URL(url).pathname)).toEqual(['/graphql', '/orders/1', '/orders/22']);
    const ids = await view.ask('listTrafficIds', listing, { offset: 1, limit: 2 });
    expect(await view.ask('findTrafficRow', listing, ids[1])).toBe(2);
    await view.ask('annotate', ids, { tags: ['picked'] });
    expect((await view.ask('listTraffic', { query: 'tag:picked' }, ALL)).total).toBe(2);

    const [origin] = (await view.ask('siteMapLevel', undefined, '', ALL)).rows;
    const folder = (await view.ask('siteMapLevel', origin.key, '', ALL)).rows.find(({ label }) => label === 'orders');
    expect(await view.ask('listTrafficIds', { query: '', node: folder.key }, ALL)).toEqual(ids.toReversed());
  });

  test('sends an upload byte for byte, and then with only its name changed', async () => {
    const recorded = target.requests.find(({ url }) => url === '/upload').body.toString('latin1');
    const { id } = await view.ask('openTab', { exchangeId: await idOf('path:/upload') });
    const first = await send(id);
    expect(target.requests.at(-1).body.toString('latin1')).toBe(recorded);
    const second = await send(id, { find: 'a.png', replace: 'b.svg' });
    expect(target.requests.at(-1).body.toString('latin1')).toBe(recorded.replace('a.png', 'b.svg'));

    expect(await send(id, { url: 'http://127.0.0.1:1/' })).toMatchObject({
      refusal: expect.stringContaining('Out of scope'),
    });
    expect((await view.ask('getTab', id)).history).toEqual([first, second]);
    expect(await view.ask('getExchange', second.exchangeId)).toMatchObject({ source: 'tester' });
    expect(await view.audit({ kind: 'request' })).toMatchObject(
      [first, second].map(() => ({ actor: 'tester', approval: 'by hand' })),
    );
    expect(await send(id, { method: 'M.X', url: target.origin })).toHaveProperty('exchangeId');
  });

  test("sends the agent's draft only when the tester does, and logs no credential", async () => {
    const received = target.requests.length;
    await call('draft_request', { id: await idOf('path:/orders/1'), url: '/orders/3' });
    const draft = (await view.ask('listTabs')).at(-1);
    expect([draft.author, target.requests.length]).toEqual(['agent', received]);
    await send(draft.id, { headers: `Authorization: Bearer ${JWT}\nCookie: sid=typedByHand1` });
    expect(target.requests.at(-1)).toMatchObject({
      url: '/orders/3',
      headers: { authorization: `Bearer ${JWT}`, cookie: 'sid=typedByHand1' },
    });
    expect(target.requests.at(-1).headers.referer).toBeUndefined();
    expect(JSON.stringify(await view.audit())).not.toMatch(new RegExp(`${SIGNATURE}|typedByHand1`));
    await view.ask('closeTab', draft.id);
    await expect(view.ask('getTab', draft.id)).rejects.toThrow('closed');
  });
});
