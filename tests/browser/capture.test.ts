import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView, textOf, valuesOf } from '../support/worker-api.ts';

const ALL_BYTES = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const SHIFT_JIS_PAGE = Buffer.from('<link rel=icon href=data:,>\x93\x8c\x8b\x9e', 'latin1');
const COMPRESSORS = { gzip: gzipSync, br: brotliCompressSync, zstd: zstdCompressSync };

let target, outside, sidescope, view, page;

function serve({ url, headers }, response) {
  const [, kind, argument] = new URL(url, 'http://target').pathname.split('/');
  const reply = (type, body, more = {}) => response.writeHead(200, { 'content-type': type, ...more }).end(body);
  const html = (body) => reply('text/html', `<link rel=icon href=data:,>${body}`);
  const routes = {
    packed: () => reply('text/plain', COMPRESSORS[argument](`marker-${argument}`), { 'content-encoding': argument }),
    cookies: () =>
      reply('text/plain', 'set', { 'set-cookie': ['theme=dark; Path=/', 'sid=s3cr3tV4lue9; HttpOnly; Path=/'] }),
    hop: () =>
      response
        .writeHead(302, {
          location: argument === '0' ? '/text/landed' : `/hop/${argument - 1}`,
          'set-cookie': `hop=${argument}; Path=/`,
        })
        .end(),
    big: () => reply('text/plain', Buffer.alloc(Number(argument), 'x')),
    binary: () => reply('application/octet-stream', ALL_BYTES),
    latin: () => reply('text/plain; charset=iso-8859-1', Buffer.from('café crème', 'latin1')),
    japanese: () => reply('text/html; charset=shift_jis', SHIFT_JIS_PAGE),
    styled: () => html(`<link rel=stylesheet href=http://127.0.0.1:${argument}/>`),
    download: () => reply('text/csv', 'a,b', { 'content-disposition': 'attachment', 'content-length': 3 }),
    shared: () => reply('text/javascript', "setTimeout(() => fetch('/text/from-shared').then((r) => r.text()), 500)"),
    bom: () => reply('application/json', '\uFEFF{"a":"é"}'),
    cached: () => reply('text/plain', 'keep me', { 'cache-control': 'max-age=600' }),
    etag: () =>
      headers['if-none-match']
        ? response.writeHead(304).end()
        : reply('text/plain', 'version one', { etag: '"1"', 'cache-control': 'no-cache' }),
    broken: () => response.destroy(),
    cut: () =>
      response.writeHead(200, { 'content-length': 100 }).write('half', () => setTimeout(() => response.destroy(), 100)),
    events: () =>
      response
        .writeHead(200, { 'content-type': 'text/event-stream' })
        .write(`event: price\ndata: tick-${argument}\n\n`),
    text: () => reply('text/plain', `text ${argument}`),
    script: () =>
      reply(
        'text/javascript',
        argument === 'sw.js'
          ? "oninstall = (e) => e.waitUntil(fetch('/text/from-sw').then((r) => r.text()))"
          : `fetch('/text/from-${argument}').then((r) => r.text())`,
      ),
    page: () => html(`page ${argument}<script src="/script/${argument}"></script>`),
  };
  return (routes[kind] ?? (() => html('home')))();
}

beforeAll(async () => {
  [target, outside] = await Promise.all([startTarget(serve), startTarget(serve)]);
  sidescope = await launch({
    args: ['--scope', target.origin, '--scope', `localhost:${target.port}`, '--open', `${target.origin}/`],
  });
  view = await connectView(sidescope.context);
  page = sidescope.context.pages().find((tab) => tab.url().startsWith(target.origin));
});

afterAll(async () => {
  await sidescope?.stop();
  await Promise.all([target?.close(), outside?.close()]);
});

const load = (url, init) =>
  page.evaluate(
    ([u, i]) =>
      fetch(u, i)
        .then((r) => r.arrayBuffer())
        .then(
          () => {},
          () => {},
        ),
    [url, init],
  );
const count = async (query) => (await view.ask('listTraffic', { query }, { offset: 0, limit: 1 })).total;

test('has the first request of a page that the launcher opened', async () => {
  expect((await sidescope.call('search_traffic', { query: 'body:home' })).text).toMatch(/^1 match\n#1 GET/);
});

test.each(Object.keys(COMPRESSORS))('sees through %s', async (encoding) => {
  await load(`/packed/${encoding}`);
  const { id, response } = await view.exchange(`body:marker-${encoding}`);
  expect([textOf(response), response.body.incomplete]).toEqual([`marker-${encoding}`, undefined]);
  expect((await sidescope.call('read_body', { id, part: 'response' })).text).toBe(`marker-${encoding}`);
});

test('records both Set-Cookie lines, and the Cookie header that follows', async () => {
  await load('/cookies');
  await load('/text/after-cookies');
  expect(valuesOf((await view.exchange('path:/cookies')).response, 'set-cookie')).toEqual([
    'theme=dark; Path=/',
    'sid=s3cr3tV4lue9; HttpOnly; Path=/',
  ]);
  expect(valuesOf((await view.exchange('path:after-cookies')).request, 'cookie')).toEqual([
    'theme=dark; sid=s3cr3tV4lue9',
  ]);
});

test('records every redirect hop with its own headers', async () => {
  await load('/hop/2', { method: 'POST', body: 'a=1' });
  const landed = await view.exchange('path:/text/landed');
  const hops = await Promise.all([2, 1, 0].map((n) => view.exchange(`path:/hop/${n}`)));
  expect(
    hops.map(({ request, response }) => [
      request.method,
      textOf(request),
      response.status,
      valuesOf(response, 'set-cookie')[0],
    ]),
  ).toEqual([
    ['POST', 'a=1', 302, 'hop=2; Path=/'],
    ['GET', '', 302, 'hop=1; Path=/'],
    ['GET', '', 302, 'hop=0; Path=/'],
  ]);
  expect(valuesOf(hops[2].request, 'cookie')[0]).toContain('hop=1');
  expect([hops[1].parentId, hops[2].parentId, landed.parentId]).toEqual(hops.map(({ id }) => id));
});

test.each(['reads', 'ignores'])(
  'keeps the bodies when a page posts, %s the answer and leaves at once',
  async (what) => {
    await page.evaluate(async (name) => {
      const response = await fetch(`/text/${name}`, { method: 'POST', body: `posted ${name}` });
      if (name === 'reads') await response.text();
      location.href = '/left';
    }, what);
    await page.waitForURL('**/left');
    const { request, response } = await view.exchange(`path:/text/${what}`);
    expect([textOf(request), textOf(response)]).toEqual([`posted ${what}`, `text ${what}`]);
    await page.goto(target.origin);
  },
);

test('keeps a 30 MB response, and marks a larger one as cut', async () => {
  const body = async (size) => {
    const { id } = await view.exchange(`path:/big/${size}`);
    return (await sidescope.call('read_body', { id, part: 'response', length: 3 })).text;
  };
  await load('/big/30000000');
  await expect.poll(() => body(30_000_000)).toBe('xxx\n[Characters 0 to 3 of 30000000. Read on with offset=3.]');
  await load('/big/35000000');
  await expect.poll(() => body(35_000_000)).toContain('Body incomplete: cut at the 32 MiB limit');
});

test('keeps the exact bytes of binary and non-UTF-8 bodies', async () => {
  await page.evaluate(() =>
    fetch('/binary', { method: 'POST', body: new Blob([Uint8Array.from({ length: 256 }, (_, byte) => byte)]) }).then(
      (r) => r.blob(),
    ),
  );
  const { request, response } = await view.exchange('path:/binary');
  expect([Buffer.from(request.body.bytes), Buffer.from(response.body.bytes)]).toEqual([ALL_BYTES, ALL_BYTES]);
  await load('/latin');
  expect(Buffer.from((await view.exchange('path:/latin')).response.body.bytes)).toEqual(
    Buffer.from('café crème', 'latin1'),
  );
  expect(await count('body:"CAFÉ crème"')).toBe(1);
  await load('/bom');
  expect(textOf((await view.exchange('path:/bom')).response)).toBe('\uFEFF{"a":"é"}');
});

test('marks an upload from disk as incomplete, and will not replay it', async () => {
  const file = join(sidescope.dataDir, 'upload.txt');
  writeFileSync(file, 'from disk');
  await page.setContent(
    '<form method=post enctype=multipart/form-data action=/text/disk><input type=file name=f><button>Go</button></form>',
  );
  const session = await sidescope.context.newCDPSession(page);
  const { result } = await session.send('Runtime.evaluate', { expression: 'document.forms[0].f' });
  await session.send('DOM.setFileInputFiles', { files: [file], objectId: result.objectId });
  await page.click('button');
  const { id, request } = await view.exchange('path:/text/disk');
  expect(request.body.incomplete).toBeDefined();
  expect((await view.ask('runTool', 'replay_request', { id })).text).toContain('its body is incomplete');
  await page.goto(target.origin);
});

test('says when a response came from the cache or was revalidated', async () => {
  for (const path of ['/cached', '/cached', '/etag', '/etag']) await load(path);
  await expect.poll(() => count('path:/cached OR path:/etag')).toBe(4);
  expect((await view.exchange('path:/cached')).remarks.join()).toContain('cache');
  const { response } = await view.exchange('path:/etag status:304');
  expect(textOf(response)).toBe('version one');
});

test('records a failed request and a cut response, each with its cause', async () => {
  await load('/broken');
  const { error, response } = await view.exchange('path:/broken');
  expect([error, response]).toEqual(['net::ERR_EMPTY_RESPONSE', undefined]);
  await load('/cut');
  expect((await view.exchange('path:/cut')).response.body.incomplete).toBeDefined();
});

test('records cross-site frames, workers and the service worker', async () => {
  await page.evaluate(async (port) => {
    document.body.append(
      Object.assign(document.createElement('iframe'), { src: `http://localhost:${port}/page/frame` }),
    );
    globalThis.worker = new Worker('/script/worker');
    await navigator.serviceWorker.register('/script/sw.js');
  }, target.port);
  for (const name of ['frame', 'worker', 'sw'])
    expect(textOf((await view.exchange(`path:/text/from-${name}`)).response)).toBe(`text from-${name}`);
  expect(textOf((await view.exchange('path:/page/frame')).response)).toContain('page frame');
  expect(textOf((await view.exchange('path:/script/worker')).response)).toContain('from-worker');
});

test('records server-sent events, however the page reads them', async () => {
  await page.evaluate(() => {
    globalThis.source = new EventSource('/events/source');
    void fetch('/events/fetch').then((response) => response.body.pipeTo(new WritableStream()));
  });
  await expect.poll(() => count('body:tick-source OR body:tick-fetch')).toBe(2);
  await page.goto(target.origin);
});

test('records a new tab from its first request, once', async () => {
  await page.setContent('<a target=_blank href=/page/popup>open</a>');
  await page.click('a');
  const { request, response } = await view.exchange('path:/page/popup');
  expect(valuesOf(request, 'cookie')[0]).toContain('sid=');
  expect(textOf(response)).toContain('page popup');
  await view.exchange('path:/text/from-popup');
  await page.waitForTimeout(1500);
  expect(await count('path:popup')).toBe(3);
});

test('keeps the bytes of a page that is not UTF-8, in a recorded tab and in a new one', async () => {
  await page.goto(`${target.origin}/japanese/same`);
  await page.evaluate(() => void open('/japanese/new'));
  for (const name of ['same', 'new'])
    expect(Buffer.from((await view.exchange(`path:/japanese/${name}`)).response.body.bytes)).toEqual(SHIFT_JIS_PAGE);
  await page.goto(target.origin);
});

test('keeps the values of a form that is posted to a new tab, whatever their charset', async () => {
  await page.setContent(
    '<form method=post target=_blank accept-charset=latin1 action=/text/form><input name=a value="x y"><input name=b value=é><button>Go</button></form>',
  );
  await page.click('button');
  expect(textOf((await view.exchange('path:/text/form')).request)).toBe('a=x+y&b=%E9');
});

test('records a download as one, and not as a failure', async () => {
  await page.evaluate(() => location.assign('/download'));
  const { error, remarks, response } = await view.exchange('path:/download');
  expect([error, remarks, textOf(response)]).toEqual([undefined, ['The browser took it as a download.'], 'a,b']);
});

test('records beacons and download links once, even as the page closes', async () => {
  await page.evaluate(() => {
    navigator.sendBeacon('/text/once-beacon', 'hello');
    Object.assign(document.createElement('a'), { href: '/text/once-link', download: 'a.txt' }).click();
    addEventListener('pagehide', () => navigator.sendBeacon('/text/once-bye', 'bye'));
  });
  await view.exchange('path:once-link');
  await page.goto(target.origin);
  expect(textOf((await view.exchange('path:once-bye')).request)).toBe('bye');
  expect(await count('path:once-')).toBe(3);
});

test('records a shared worker', async () => {
  await page.evaluate(() => void (globalThis.shared = new SharedWorker('/shared')));
  expect(textOf((await view.exchange('path:/text/from-shared')).response)).toBe('text from-shared');
  expect(textOf((await view.exchange('path:/shared')).response)).toContain('setTimeout');
});

test("records a site typed into the browser's new tab page", async () => {
  const tab = await sidescope.context.newPage();
  await tab.goto('chrome://version');
  await tab.goto(`${target.origin}/page/typed`);
  expect(textOf((await view.exchange('path:/page/typed')).response)).toContain('page typed');
  await view.exchange('path:/text/from-typed');
  await tab.close();
});

test('stores nothing that is out of scope, and attaches to no such tab', async () => {
  await load(`${outside.origin}/text/third-party`, { mode: 'no-cors' });
  await expect
    .poll(async () => (await view.state()).seenHosts)
    .toEqual([{ rule: `127.0.0.1:${outside.port}`, count: 1 }]);

  const { recordedTabs } = await view.state();
  await page.goto(`${outside.origin}/page/elsewhere`);
  await expect.poll(async () => (await view.state()).recordedTabs.length).toBe(recordedTabs.length - 1);
  await load(`${target.origin}/text/from-outside-page`, { mode: 'no-cors' });
  await page.goto(`${target.origin}/page/back`);
  await view.exchange('path:/text/from-back');
  expect(await count(`host:${outside.port} OR path:outside-page`)).toBe(0);
});

test('reading a new tab never makes it fetch a style from outside the scope again', async () => {
  const styles = await startTarget((_, response) =>
    response.writeHead(200, { 'content-type': 'text/css', 'cache-control': 'no-store' }).end('p {}'),
  );
  await page.evaluate((port) => void open(`/styled/${port}`), styles.port);
  await view.exchange('path:/styled/');
  await styles.close();
  expect(styles.requests).toHaveLength(1);
});

test('records nothing while recording is off', async () => {
  await view.ask('updateEngagement', { recording: false });
  await expect.poll(async () => (await view.state()).recordedTabs).toEqual([]);
  await page.goto(`${target.origin}/page/unrecorded`, { waitUntil: 'networkidle' });
  await view.ask('updateEngagement', { recording: true });
  await expect.poll(async () => (await view.state()).recordedTabs).not.toEqual([]);
  await page.goto(`${target.origin}/page/again`);
  await view.exchange('path:/text/from-again');
  expect(await count('path:unrecorded')).toBe(0);
  expect((await view.state()).problems).toEqual([]);
});
