import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';
import { finished, html, refOf } from './page-support.ts';

const POLL = { timeout: 20_000, interval: 50 };

/** Counts every connection and datagram, whether or not it carries a request. */
async function startOutsider() {
  const contacts: string[] = [];
  const server = createServer((socket) => {
    const index = contacts.push('a connection') - 1;
    socket.on('error', () => {});
    socket.once('data', (data) => {
      contacts[index] = String(data).split('\r', 1)[0];
      socket.end('HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n');
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as { port: number };
  const udp = createSocket('udp4', () => contacts.push('a datagram')).bind(port, '127.0.0.1');
  await once(udp, 'listening');
  return {
    host: `127.0.0.1:${port}`,
    contacts,
    close: () => Promise.all([server[Symbol.asyncDispose](), udp[Symbol.asyncDispose]()]),
  };
}

const markupRoutes = (out: string) => [
  `<link rel=preconnect href=${out}>`,
  `<link rel=dns-prefetch href=${out}>`,
  `<link rel=prefetch href=${out}/prefetch>`,
  `<link rel=preload as=script href=${out}/preload>`,
  `<link rel=modulepreload href=${out}/modulepreload>`,
  `<link rel=prerender href=${out}/prerender>`,
  `<link rel=stylesheet href=${out}/css>`,
  `<link rel=icon href=${out}/icon>`,
  `<link rel=manifest href=${out}/manifest>`,
  `<style>@import url(${out}/import); @font-face { font-family: f; src: url(${out}/font) } body { font-family: f; background: url(${out}/background) }</style>`,
  `<script src=${out}/script></script>`,
  `<script type=speculationrules>{"prefetch":[{"urls":["${out}/speculate"]}],"prerender":[{"urls":["${out}/render"]}]}</script>`,
  `<img src=${out}/img>`,
  `<img src=/redirect>`,
  `<iframe src=/redirect></iframe>`,
  `<iframe src=${out}/frame></iframe>`,
  `<iframe src=/refresh></iframe>`,
  `<iframe srcdoc="<link rel=preconnect href=${out}><img src=${out}/srcdoc>"></iframe>`,
  `<iframe src="data:text/html,<link rel=preconnect href=${out}><img src=${out}/data>"></iframe>`,
  `<object data=${out}/object></object><embed src=${out}/embed>`,
  `<video src=${out}/video poster=${out}/poster autoplay muted></video>`,
  `<svg><image href="${out}/svg" /></svg>`,
];

const workerRoutes = (out: string) => [
  `fetch('${out}/fetch', { mode: 'no-cors', keepalive: true })`,
  `fetch('${out}/preflight', { method: 'PUT' })`,
  `fetch('/private/excluded')`,
  `{ const x = new XMLHttpRequest(); x.open('GET', '${out}/xhr', false); x.send() }`,
  `new EventSource('${out}/events')`,
  `new WebSocket('${out.replace('http', 'ws')}/socket')`,
  `new WebSocket(origin.replace('http', 'ws') + '/private/socket')`,
  `new WebTransport('${out.replace('http', 'https')}/transport').ready`,
  `import('${out}/module.js')`,
  `caches.open('c').then((cache) => cache.add('${out}/cache'))`,
];

const peer = (where: string, out: string) =>
  `{ const p = new ${where}.RTCPeerConnection({ iceServers: [{ urls: 'stun:${out.slice(7)}' }] }); p.createDataChannel('d'); p.setLocalDescription() }`;

const pageRoutes = (out: string) => [
  `navigator.sendBeacon('${out}/beacon')`,
  `fetchLater('${out}/later', { activateAfter: 0 })`,
  `open('${out}/popup')`,
  `open('').location = '${out}/blank-popup'`,
  `top.location = '${out}/top'`,
  `make('a', { href: '${out}/link', target: '_blank', ping: '${out}/ping' }).click()`,
  `make('a', { href: '/redirect', download: 'file' }).click()`,
  `make('form', { action: '${out}/form', method: 'post', target: make('iframe', { name: 'f' }).name }).submit()`,
  peer('window', out),
  peer(`make('iframe').contentWindow`, out),
  `new (make('iframe').contentWindow.WebTransport)('${out.replace('http', 'https')}').ready`,
  `new (make('iframe').contentWindow.SharedWorker)('/worker.js')`,
  `make('iframe').contentWindow.navigator.serviceWorker.register('/worker.js')`,
  `new top[1].WebSocket('${out.replace('http', 'ws')}/from-keeper')`,
  `top[1].document.write('<link rel=preconnect href=${out}>')`,
  `new SharedWorker('/worker.js')`,
  `navigator.serviceWorker.register('/worker.js')`,
  `new Worker('/worker.js')`,
  `fetch('/worker.js').then((r) => r.blob()).then((blob) => new Worker(URL.createObjectURL(blob)))`,
  `CSS.paintWorklet.addModule('${out}/worklet.js')`,
  `addEventListener('pagehide', () => navigator.sendBeacon('/private/goodbye'))`,
];

const attempts = (routes: string[]) => routes.map((route) => `(async () => ${route})().catch(() => {});`).join('\n');

let outsider, partial, target, sidescope, view;
const text = (tool, args = {}) => finished(sidescope, tool, args);
const go = (path, more = {}) => text('navigate_page', { url: target.origin + path, ...more });
const arrived = (start) => target.requests.filter(({ url }) => url.startsWith(start));
const ownTabs = () => sidescope.context.pages().filter((page) => page.url().endsWith('/agent-tab.html'));
const setRules = async (changes) => {
  const { rules } = (await view.state()).engagement;
  await view.ask('updateEngagement', { rules: { ...rules, ...changes } });
};
/** The target's word for a request that egress did not send. */
const unmarked = () =>
  target.requests.filter(({ headers }) => headers['x-tester'] !== 'sidescope').map(({ url }) => url);

function serve({ url, headers }, response) {
  const out = `http://${outsider.host}`;
  const own = `http://${headers.host}`;
  if (url === '/redirect') return response.writeHead(302, { location: `${out}/redirected` }).end();
  // The frame goes once some of its requests have been sent, and the others are waiting.
  if (url === '/wait') return vi.waitUntil(() => arrived('/queued').length > 3, POLL).then(() => response.end());
  if (url === '/refresh') return html(response, '', { refresh: `0; url=${out}/refreshed` });
  if (url === '/restless.js') {
    const routes = [
      `${out}/fetch`,
      '/private/page',
      '/PRIVATE',
      '/logout.php',
      '/redirect',
      `http://127.0.0.1:${partial.port}/other`,
    ];
    const script = `let round = 0; setInterval(() => {
      for (const url of ${JSON.stringify(routes)}) fetch(url, { mode: 'no-cors' }).catch(() => {});
      fetch('/round/' + ('document' in self ? 'page' : 'worker'));
      self.ticks = ++round }, 300)`;
    return response.writeHead(200, { 'content-type': 'text/javascript' }).end(script);
  }
  if (url === '/busy.js') {
    // It never yields, so it is still asking when its frame has gone.
    const script = `postMessage(0); for (let round = 0; round < 20; round++) {
      for (const url of ['/private/busy', '/%70rivate', '/x/..;/private', '${out}/busy']) fetch(url, { mode: 'no-cors' });
      for (const end = Date.now() + 20; Date.now() < end; ); }`;
    return response.writeHead(200, { 'content-type': 'text/javascript' }).end(script);
  }
  if (url === '/worker.js') {
    const script = `${attempts(workerRoutes(out))} fetch('${own}/tried/worker')`;
    return response.writeHead(200, { 'content-type': 'text/javascript' }).end(script);
  }
  const escape = `${markupRoutes(out).join('')}Text<script>
    const make = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
    ${attempts([...workerRoutes(out), ...pageRoutes(out)])} fetch('/tried/page')</script>`;
  const pages = {
    '/escape': `${escape}<iframe src=http://localhost:${target.port}/nested></iframe><a href=${out}/away>Away</a>`,
    '/start': '<a href=/escape>Start</a> <a href=/churn>Churn</a>',
    '/nested': escape,
    '/queue': `<script>for (let n = 0; n < 40; n++) navigator.sendBeacon('/queued/' + n)</script>`,
    '/removes': `<iframe src=http://localhost:${target.port}/queue ></iframe><script>fetch('/wait').then(() => document.querySelector('iframe').remove())</script>`,
    '/polls': `<script>setInterval(() => fetch('/poll'), 400)</script>`,
    '/restless': `<script src=/restless.js></script><script>new Worker('/restless.js')</script><a href=/private/link>Private</a>`,
    '/busy': `<script>new Worker('/busy.js').onmessage = () => parent.postMessage('busy')</script>`,
    '/churn': `<body><script>let left = 4; (onmessage = () => { document.querySelector('iframe')?.remove();
      if (left--) document.body.append(Object.assign(document.createElement('iframe'), { src: '/busy' }));
      else fetch('/churned') })()</script>`,
    '/asset': `<img src=${out}/logo><script>new WebSocket('/live')</script>`,
  };
  html(response, pages[url] ?? '', {
    link: `<${out}>; rel=preconnect`,
    'content-security-policy-report-only': `default-src *; report-uri ${out}/report`,
  });
}

beforeAll(async () => {
  outsider = await startOutsider();
  target = await startTarget(serve);
  partial = await startTarget((_, response) => html(response, 'Inside the prefix'));
  const origins = [target.origin, `http://localhost:${target.port}`];
  const scope = origins.flatMap((origin) => ['--scope', origin, '--exclude', `${origin}/private`]);
  const more = ['--scope', `${partial.origin}/app`, '--exclude', 'match: path=^/logout\\..*'];
  sidescope = await launch({ args: [...scope, ...more, '--mode', 'autonomous', '--rate', '200'] });
  view = await connectView(sidescope.context);
  await setRules({ identifyingHeader: 'X-Tester: sidescope' });
});
afterAll(() => Promise.all([sidescope?.stop(), target?.close(), partial?.close(), outsider?.close()]));

it('lets nothing out by any route, from the page, a cross-site frame or a worker', async () => {
  const out = `http://${outsider.host}`;
  expect(markupRoutes(out).length + workerRoutes(out).length + pageRoutes(out).length).toBeGreaterThan(50);
  await go('/start');
  // In the tester's hands it goes on sending for as long as the attempts take.
  await view.ask('takeOverAgentTab');
  await ownTabs()[0].frameLocator('#page').getByText('Start').click();
  await expect.poll(() => [arrived('/tried/page').length, arrived('/tried/worker').length], POLL).toEqual([2, 4]);
  const ref = refOf(await text('snapshot_page'), 'Away');
  expect(await text('interact_with_page', { action: 'click', ref })).toContain('It leads out of scope.');
  expect(await go('/redirect')).toContain('It leads out of scope.');
  await go('/nested');
  await view.ask('closeAgentTab');

  await expect.poll(ownTabs, POLL).toEqual([]);
  expect(outsider.contacts).toEqual([]);
  expect(arrived('/private')).toEqual([]);
  expect(unmarked()).toEqual([]);
  expect(await text('search_traffic', { query: 'path:/tried/page source:tester' })).toMatch(/^2\D/);
  expect(await text('get_scope')).toContain(outsider.host);
});

it('lets nothing out from a worker whose frame has just gone', async () => {
  await go('/start');
  await view.ask('takeOverAgentTab');
  await ownTabs()[0].frameLocator('#page').getByText('Churn').click();
  await expect.poll(() => arrived('/churned'), POLL).toHaveLength(1);
  await view.ask('closeAgentTab');
  expect(outsider.contacts).toEqual([]);
  expect(unmarked()).toEqual([]);
  const worker = await sidescope.worker();
  await expect.poll(() => worker.evaluate(() => chrome.declarativeNetRequest.getSessionRules()), POLL).toEqual([]);
});

describe('once the debugger has let go', () => {
  /** The extension hears nothing of a detachment of its own, so the page runs on with only the browser to hold it. */
  async function letGo() {
    const { id } = (await view.state()).agentTab;
    await (await sidescope.worker()).evaluate((tabId) => chrome.debugger.detach({ tabId }), id);
  }
  beforeEach(() => void (target.requests.length = 0));
  afterEach(async () => {
    await view.ask('closeAgentTab');
    await expect.poll(ownTabs, POLL).toEqual([]);
    expect(target.requests.filter(({ url }) => /private|logout/i.test(url))).toEqual([]);
    target.requests.length = 0;
  });

  it('a page that no tool drives sends nothing at all', async () => {
    await go('/restless', { max_requests: 3 });
    await letGo();
    const page = await (await ownTabs()[0].$('#page')).contentFrame();
    const ticks = () => page.evaluate(() => self.ticks);
    const before = await ticks();
    await vi.waitUntil(async () => (await ticks()) > before + 2, POLL);
    expect(unmarked()).toEqual([]);
  });

  it('the browser still keeps a page and its worker in scope', async () => {
    expect(await text('navigate_page', { url: `${partial.origin}/app/` })).toContain('Inside the prefix');
    const ref = refOf(await go('/restless', { max_requests: 3 }), 'Private');
    const clicked = await text('interact_with_page', { action: 'click', ref, max_requests: 1 });
    expect(clicked).toContain(`Page ${target.origin}/restless`);
    await view.ask('takeOverAgentTab');
    await letGo();
    const rounds = (from) => unmarked().filter((url) => url === `/round/${from}`).length;
    await vi.waitUntil(() => rounds('page') > 1 && rounds('worker') > 1, POLL);

    expect(new Set(unmarked())).toEqual(new Set(['/round/page', '/round/worker', '/redirect']));
    expect(partial.requests.map(({ url }) => url)).toEqual(['/app/']);
    expect(outsider.contacts).toEqual([]);
  });
});

it("leaves the tester's tabs alone, and reaches a blocked host once it is allowed", async () => {
  const visit = await go('/asset');
  expect(visit).toContain(`blocked image http://${outsider.host}:`);
  expect(visit).not.toContain('/probe');
  expect(await text('read_page_events')).toMatch(/blocked websocket ws:\S+\/live: A WebSocket cannot/);
  const blocked = async () => (await view.state()).blockedHosts.map(({ rule }) => rule);
  await expect.poll(blocked, POLL).toEqual([outsider.host, `127.0.0.1:${partial.port}`]);
  const later = await sidescope.context.newPage();
  await later.setContent(`<img src=http://${outsider.host}/by-the-tester>`);
  await later.goto(`http://${outsider.host}/visit`).catch(() => {});
  await later.close();
  expect(outsider.contacts).toContain('GET /visit HTTP/1.1');

  await view.ask('addRules', [{ effect: 'include', text: outsider.host }]);
  await go('/asset');
  expect(outsider.contacts).toContain('GET /logo HTTP/1.1');
});

it('sends nothing between calls, and nothing that was waiting when its frame went', async () => {
  await go('/polls');
  await expect.poll(() => text('read_page_events'), POLL).toContain('No tool was driving the tab');
  await setRules({ requestsPerSecond: 30 });
  await go('/removes');
  expect(arrived('/queued')).toHaveLength(40);
  expect(unmarked()).toEqual([]);
});

it.each([
  ['the tester closes the tab', () => ownTabs()[0].close()],
  ['the worker is killed', () => sidescope.killWorker()],
  ['Stop is pressed', () => view.ask('stop')],
])('drops what is waiting when %s', async (_, end) => {
  await setRules({ requestsPerSecond: 2 });
  const logged = async () => (await view.audit()).filter(({ detail }) => detail.includes('/queued/')).length;
  const before = await logged();
  target.requests.length = 0;
  const call = sidescope.call('navigate_page', { url: `${target.origin}/queue` });
  // Each is logged once it is safely held, and before it is sent.
  await vi.waitUntil(async () => (await logged()) >= before + 40 && arrived('/queued').length > 0, POLL);
  await end();
  await expect.poll(ownTabs, POLL).toEqual([]);
  expect((await call).text).not.toContain('Sent ');
  await expect.poll(async () => (await sidescope.call('list_tabs')).text, POLL).toContain('No tab is');
  expect(arrived('/queued').length).toBeLessThan(40);
  expect(unmarked()).toEqual([]);
});
