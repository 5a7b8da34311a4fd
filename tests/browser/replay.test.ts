import { afterAll, beforeAll, expect, test } from 'vitest';
import { launch } from '../support/sidescope.ts';
import { freePort, startTarget } from '../support/target.ts';
import { citedId, connectView, textOf, valuesOf } from '../support/worker-api.ts';

let target, sibling, outside, sidescope, view, page, deadPort;

beforeAll(async () => {
  [outside, sibling, deadPort] = await Promise.all([startTarget(), startTarget(), freePort()]);
  target = await startTarget(({ url, headers }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://target');
    if (pathname === '/')
      response
        .writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'sid=alice' })
        .end('<link rel=icon href=data:,>');
    else if (pathname === '/redirect') {
      response.writeHead(Number(searchParams.get('status') ?? 302), {
        location: searchParams.get('to'),
        'set-cookie': ['sid=fresh', 'extra=1; HttpOnly'],
      });
      response.end('body of the redirect');
    } else if (pathname === '/forever') {
      const timer = setInterval(() => response.write('tick\n'), 50);
      response.on('close', () => clearInterval(timer));
    } else if (pathname === '/cached')
      response.writeHead(200, { 'cache-control': 'max-age=600' }).end(`for ${String(headers['x-user'])}`);
    else if (pathname === '/basic')
      response.writeHead(401, { 'www-authenticate': 'Basic realm="shop"' }).end('who are you');
    else if (pathname === '/drop') response.destroy();
    else response.end('ok');
  });
  const scopes = [target.origin, sibling.origin, `127.0.0.1:${deadPort}`].flatMap((rule) => ['--scope', rule]);
  sidescope = await launch({
    args: [...scopes, '--open', `${target.origin}/`, '--mode', 'autonomous', '--rate', '1000'],
  });
  view = await connectView(sidescope.context);
  page = sidescope.context.pages().find((tab) => tab.url().startsWith(target.origin));
});

afterAll(async () => {
  await sidescope?.stop();
  await Promise.all([target, sibling, outside].map((server) => server?.close()));
});

const last = () => target.requests.at(-1);
const send = (args) => sidescope.call('send_request', { method: 'GET', url: `${target.origin}/x`, ...args });
const replay = (id, args = {}) => sidescope.call('replay_request', { id, ...args });

async function browsed(path, init = {}) {
  await page.evaluate(([url, options]) => fetch(url, options).then((response) => response.text()), [path, init]);
  return view.exchange(`path:${path} source:browser`);
}

test("sends the cookie that is asked for, or none, and leaves the tester's jar alone", async () => {
  const { id } = await browsed('/whoami');
  await replay(id);
  expect(last().headers.cookie).toBe('sid=alice');
  await replay(id, { set_headers: ['Cookie: sid=bob'] });
  expect(last().headers.cookie).toBe('sid=bob');
  await replay(id, { remove_headers: ['cookie'] });
  expect(last().headers.cookie).toBeUndefined();
  await send({ url: `${target.origin}/redirect?to=/x` });
  expect((await sidescope.context.cookies()).map(({ name, value }) => `${name}=${value}`)).toEqual(['sid=alice']);
});

test('a replay has the headers of the original, and its record has those that the server got', async () => {
  const { id } = await browsed('/same', {
    method: 'PUT',
    body: '{}',
    headers: { 'content-type': 'application/json', 'x-empty': '' },
  });
  const original = last().headers;
  const { text } = await replay(id);
  expect(last().headers).toEqual({ ...original, connection: 'close', pragma: 'no-cache', 'cache-control': 'no-cache' });

  const { request, remarks, source, parentId } = await view.ask('getExchange', citedId(text));
  expect(Object.fromEntries(request.headers.map(([name, value]) => [name.toLowerCase(), value]))).toEqual(
    last().headers,
  );
  expect(remarks.join()).toMatch(/added.*Pragma/);
  expect({ source, parentId }).toEqual({ source: 'agent', parentId: id });
});

test('sends Origin as written, or not at all', async () => {
  await send({ method: 'POST', body: 'a=1', headers: ['Origin: https://app.example.test'] });
  expect(last().headers.origin).toBe('https://app.example.test');
  await send({ method: 'POST', body: 'a=1' });
  expect(Object.keys(last().headers).toSorted()).toEqual([
    'accept',
    'cache-control',
    'connection',
    'content-length',
    'host',
    'pragma',
    'user-agent',
  ]);
});

test('drops pseudo-headers and joins cookie lines', async () => {
  await send({ headers: [':authority: app.example.test', ':path: /x', 'cookie: a=1', 'cookie: b=2'] });
  expect(last().rawHeaders.filter((word) => /^(:|cookie$)/i.test(word))).toHaveLength(1);
  expect(last().headers.cookie).toBe('a=1; b=2');
});

test('sends the header values that it was given, even those that the browser likes to choose', async () => {
  const given = {
    'cache-control': 'max-age=0',
    pragma: 'x',
    'accept-encoding': 'identity',
    referer: 'https://a.example.test/',
    'sec-fetch-site': 'cross-site',
    'if-none-match': '"v1"',
    range: 'bytes=0-',
    connection: 'close',
  };
  await send({ headers: Object.entries(given).map(([name, value]) => `${name}: ${value}`) });
  expect(last().headers).toMatchObject(given);
  await send({ headers: ['X-Name: Łódź'] });
  expect(Buffer.from(last().headers['x-name'], 'latin1').toString()).toBe('Łódź');
});

test('counts an edited body in bytes', async () => {
  const { id } = await browsed('/search', { method: 'POST', body: 'q=a' });
  await replay(id, { body: 'q=café€' });
  expect([last().headers['content-length'], last().body.toString()]).toEqual(['10', 'q=café€']);
});

test('changes only the edited bytes of an upload', async () => {
  await page.evaluate(async () => {
    const form = new FormData();
    form.set('csrf_token', 'f3Kd92LsQp0Zx7Vb');
    form.set('file', new File([Uint8Array.from({ length: 256 }, (_, byte) => byte)], 'all.bin', { type: 'image/png' }));
    await (await fetch('/upload', { method: 'POST', body: form })).text();
  });
  const original = last().body.toString('latin1');
  const { id } = await view.exchange('path:/upload');
  expect(await replay(id, { find: 'image/png', replace: 'text/html' })).toMatchObject({ isError: false });
  expect(last().body.toString('latin1')).toBe(original.replace('image/png', 'text/html'));
});

test('shows a redirect with its cookies and body, and follows it only when asked', async () => {
  const url = `${target.origin}/redirect?to=/next`;
  const { text } = await send({ url, headers: ['Cookie: sid=old; lang=en'] });
  expect(last().url).toBe('/redirect?to=/next');
  const { response } = await view.ask('getExchange', citedId(text));
  expect([response.status, valuesOf(response, 'location'), valuesOf(response, 'set-cookie'), textOf(response)]).toEqual(
    [302, ['/next'], ['sid=fresh', 'extra=1; HttpOnly'], 'body of the redirect'],
  );

  await send({ method: 'POST', url, body: 'a=1', headers: ['Cookie: sid=old; lang=en'], follow_redirects: true });
  expect(last()).toMatchObject({ method: 'GET', url: '/next', headers: { cookie: 'lang=en; sid=fresh; extra=1' } });
});

test('never sends a hop that is out of scope', async () => {
  for (const status of [301, 302, 303, 307, 308]) {
    const url = `${target.origin}/redirect?status=${status}&to=${outside.origin}/`;
    expect((await send({ url })).text).toContain(String(status));
    expect((await send({ url, follow_redirects: true })).text).toMatch(/not followed: Out of scope/);
  }
  expect(outside.requests).toEqual([]);
});

test('does not carry credentials to another origin on a redirect', async () => {
  const headers = ['Authorization: Bearer abc', 'X-Api-Key: def', 'Cookie: mine=1'];
  await send({ url: `${target.origin}/redirect?to=${sibling.origin}/`, headers, follow_redirects: true });
  expect(JSON.stringify(sibling.requests.at(-1).headers)).not.toMatch(/abc|def|mine/);
});

test('stops following a redirect loop', async () => {
  const before = target.requests.length;
  const { text } = await send({ url: `${target.origin}/redirect?to=%23`, follow_redirects: true });
  expect(text).toContain('5 have been followed');
  expect(target.requests.length - before).toBe(6);
});

test("never answers from the cache with another user's response", async () => {
  await send({ url: `${target.origin}/cached`, headers: ['X-User: ann'] });
  expect((await send({ url: `${target.origin}/cached`, headers: ['X-User: ben'] })).text).toContain('for ben');
});

test('gives each of many requests at once its own headers', async () => {
  const numbers = Array.from({ length: 30 }, (_, n) => n);
  await Promise.all(numbers.map((n) => send({ url: `${target.origin}/many/${n}`, headers: [`Cookie: n=${n}`] })));
  const got = target.requests
    .filter(({ url }) => url.startsWith('/many/'))
    .map(({ url, headers }) => `${url} ${headers.cookie}`);
  expect(got.toSorted()).toEqual(numbers.map((n) => `/many/${n} n=${n}`).toSorted());
});

test('shows a sign-in challenge rather than prompting', async () => {
  expect((await send({ url: `${target.origin}/basic` })).text).toMatch(/401[^]*who are you/);
});

test('keeps a bounded part of an endless response, and says so', async () => {
  expect((await send({ url: `${target.origin}/forever` })).text).toMatch(
    /tick[^]*Body incomplete: cut after \d+ bytes: the response was still streaming/,
  );
});

test('a request that makes the server drop the connection is not sent a second time', async () => {
  await Promise.all([send({}), send({}), send({})]);
  expect((await send({ method: 'POST', url: `${target.origin}/drop` })).text).toContain('ERR_EMPTY_RESPONSE');
  expect(target.requests.filter(({ url }) => url === '/drop')).toHaveLength(1);
});

test('replays a Latin-1 header value byte for byte', async () => {
  const { id } = await browsed('/latin-header', { headers: { 'x-name': 'José' } });
  const original = last().headers['x-name'];
  const { text } = await replay(id);
  expect([last().headers['x-name'], original]).toEqual(['José', 'José']);
  expect(text).not.toContain('changed or dropped');
});

test('says so when a header to be removed was not there', async () => {
  const { id } = await browsed('/typo');
  expect((await replay(`#${id}`, { remove_headers: ['Cookies'] })).text).toMatch(/NOT REMOVED.*Cookies.*had: .*Cookie/);
  expect((await replay(id, { remove_headers: ['Cookie: sid'] })).text).toContain('names alone');
});

test('sends a binary body', async () => {
  await send({ method: 'POST', body_base64: 'AP+ACg==' });
  expect([...last().body]).toEqual([0x00, 0xff, 0x80, 0x0a]);
  await send({ method: 'POST', body: 'text', body_base64: '' });
  expect(last().body.toString()).toBe('text');
  expect((await send({ method: 'POST', body: 'text', body_base64: 'AA==' })).text).toContain('not both');
});

test('names the cause of a transport failure, and records it', async () => {
  const { text, isError } = await send({ url: `http://127.0.0.1:${deadPort}/` });
  expect(isError).toBe(true);
  expect((await view.ask('getExchange', citedId(text))).error).toBe('net::ERR_CONNECTION_REFUSED');
});

test.each([
  [{ method: 'GET', body: 'x' }, /GET with a body/],
  [{ method: 'TRACE' }, /cannot send TRACE/],
  [{ path: '/a/../b' }, /dot segments/],
  [{ path: '/a/%2e%2e/b' }, /dot segments/],
  [{ path: '/?q=1--#&b=2' }, /%23/],
  [{ path: '/?q=<b>' }, /percent-encoding/],
  [{ headers: ['X-A: 1', 'x-a: 2'] }, /twice/],
  [{ headers: ['X-A: 1\r\nX-B: 2'] }, /line break/],
  [{ method: 'POST', body: 'abc', headers: ['Content-Length: 99'] }, /Content-Length/],
])('refuses what the browser would change: %j', async ({ path = '/x', ...args }, reason) => {
  const before = target.requests.length;
  const { text, isError } = await send({ url: target.origin + path, ...args });
  expect([isError, target.requests.length]).toEqual([true, before]);
  expect(text).toMatch(reason);
});
