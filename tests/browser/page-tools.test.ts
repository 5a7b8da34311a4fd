import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { launch } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';
import { expectAccessible, showView } from './views-support.ts';
import { finished, html, refOf } from './page-support.ts';

const POLL = { timeout: 20_000, interval: 50 };
const PASSWORD = 'Tr0ub4dor&3-horse';
const CSRF = 'c9f1b7e2a4d85f3061b7e9c2';
const SESSIONS = { alice: 'a7Hq92LmZx04TbVw1', bob: 'b3Kd81PnYc57RfUs2' };
const TOKENS = { alice: 'tokA9x8Qw7Er6Ty5Ui4Op3', bob: 'tokB1z2Xc3Vb4Nm5Lk6Jh7' };
const STORED = 'q8Zr41LxWm93KdTf7Yb2';
const userOf = (values, held = '') => Object.keys(values).find((name) => held.includes(values[name])) ?? 'nobody';

const FORM = `<title>Sign in</title><h1>Welcome</h1><p>Please <b>sign</b> in.</p>
  <form method=post action=/login><input type=hidden name=csrf value=${CSRF}>
  <label>User <input name=user></label><label>Password <input type=password name=password></label>
  <select name=lang aria-label=Language><option>English<option value=fr>French</select>
  <label><input type=checkbox name=keep> Keep</label><button>Sign in</button></form>
  <table><tr><th>Plan<th>Price<tr><td>Basic<td>4</table>
  <div onclick="alert('hello'); window.open('/popup')">More</div><a href=/me target=_top>Me</a>
  <div style="height:2000px"></div><iframe src=/inner></iframe><iframe src=/private/frame></iframe>`;

const APP = `<main></main><script>
  const token = JSON.parse(localStorage.auth ?? '{}').token;
  if (!token) document.querySelector('main').append('Signed out');
  else fetch('/api/me', { headers: { authorization: 'Bearer ' + token } }).then((r) => r.text())
    .then((name) => document.querySelector('main').append('App of ' + name));
</script>`;

/** It shows what it finds in each kind of state, and then overwrites it. */
const STATE = `<body><script type=module>
  const mark = location.hash.slice(1);
  const found = [document.cookie.match(/mark=(\\w+)/)?.[1], localStorage.mark, sessionStorage.mark,
    ...(await indexedDB.databases()).map(({ name }) => name), ...(await caches.keys())];
  const channel = new BroadcastChannel('all');
  channel.onmessage = ({ data }) => document.body.append(' heard ' + data);
  if (mark) {
    document.cookie = 'mark=' + mark;
    // Round the stand-in, too.
    await globalThis.cookieStore?.set('mark', mark);
    localStorage.mark = sessionStorage.mark = mark;
    await new Promise((done) => (indexedDB.open(mark).onsuccess = done));
    await caches.open(mark);
    channel.postMessage(mark);
    await navigator.serviceWorker?.register('/sw.js?' + mark).then(() => navigator.serviceWorker.ready);
    await fetch('/wipe?' + mark);
  }
  document.body.append('found [' + found.filter(Boolean) + ']');
</script>`;

let target, sidescope, view, tester;
const text = (tool, args = {}) => finished(sidescope, tool, args);
const go = (path, more = {}) => text('navigate_page', { url: target.origin + path, ...more });
const act = (action, ref, more = {}) => text('interact_with_page', { action, ref, ...more });
const last = (url) => target.requests.findLast((request) => request.url === url);
const testerTab = async () => Number(/tab_id (\d+) \(the tester's/.exec(await text('list_tabs'))[1]);

function serve({ url, headers, body }, response) {
  const user = new URLSearchParams(String(body)).get('user');
  if (url === '/login') {
    const cookies = [`sid=${SESSIONS[user]}; HttpOnly; SameSite=Lax`, `shown=${user}`];
    return response.writeHead(303, { location: 'me', 'set-cookie': cookies }).end();
  }
  if (url === '/api/me') return response.end(userOf(TOKENS, headers.authorization));
  if (url === '/wipe?agent') response.setHeader('set-cookie', 'mark=agent').setHeader('clear-site-data', '"storage"');
  if (url.startsWith('/sw.js')) {
    const script = `onfetch = (e) => void (e.request.url.includes('served') && e.respondWith(new Response('From the worker')))`;
    return response.writeHead(200, { 'content-type': 'text/javascript' }).end(script);
  }
  if (url === '/style.css') return response.writeHead(200, { 'content-type': 'text/css' }).end();
  if (url.startsWith('/late')) return void setTimeout(() => response.end(), 800);
  const pages = {
    '/': FORM,
    '/app': APP,
    '/state': STATE,
    '/me': `<link rel=stylesheet href=/style.css>Hello ${userOf(SESSIONS, headers.cookie)}.
      <script>document.write('Scripts see ' + document.cookie.replace(/=\\w{12,}/, ''))</script>`,
    '/inner': `<button onclick="fetch('/pressed'); parent.postMessage({ from: 'inner' }, '*')">Inner</button>`,
    '/cdn': `<script src=http://127.0.0.1:1/app.js></script><h1>Orders</h1><button onclick="fetch('/pressed')">Load</button>`,
    '/bodies': `<form method=post action=/upload enctype=multipart/form-data><input type=file name=f><button>Up</button></form>
      <script>fetch('/blob', { method: 'PUT', body: new Blob([new Uint8Array([0, 255, 10])]) })</script>`,
    '/private/frame': `Private words<script>console.log('Private log')</script>`,
    '/noisy': `<meta http-equiv=Content-Security-Policy content="img-src 'none'"><img src=/x.png>
      <iframe src=/private/frame></iframe><script>console.warn('careful', '${SESSIONS.alice}'); missing()</script>`,
    '/many': Array.from({ length: 12 }, (_, index) => `<img src=/image/${index}>`).join(''),
    '/eager': `<button onmousedown="fetch('/late?1'); fetch('/late?2')"
      onclick="for (const end = Date.now() + 300; Date.now() < end; );">Twice</button>`,
    '/long': Array.from({ length: 2000 }, (_, index) => `<p><a href=/item/${index}>Item ${index}</a>`).join(''),
    '/buster': `<script>window['top'].location = location.href</script>`,
    '/guarded': `<style id=hide>body { display: none }</style><body><script>
      if (self === top) hide.remove(); else top.location = self.location;
      document.write('At ' + window.top.location.pathname)</script>`,
    '/settings': `<input aria-label=Key1 name=value value=${TOKENS.alice}><textarea name=notes>${TOKENS.alice}</textarea>
      <label><input type=checkbox> Use <input name=api_token value=never-sent></label>
      <script>sessionStorage['a-${STORED}'] = 1; sessionStorage.b = '${STORED}'</script>`,
    '/shifty': `<button onmouseover="this.textContent = 'Delete all'">Save</button>`,
  };
  html(response, pages[url] ?? 'Served by the target', { 'x-frame-options': url === '/me' ? 'DENY' : 'SAMEORIGIN' });
}

async function signIn(user) {
  await tester.goto(`${target.origin}/`);
  await tester.fill('[name=user]', user);
  await tester.fill('[name=password]', PASSWORD);
  await tester.click('button');
  await tester.waitForURL('**/me');
  await tester.evaluate((token) => localStorage.setItem('auth', JSON.stringify({ token })), TOKENS[user]);
  await tester.goto(`${target.origin}/app`);
  await tester.getByText(`App of ${user}`).waitFor();
  await vi.waitUntil(
    async () => (await text('search_traffic', { query: `res.body:${user} path:/api/me` }))[0] !== '0',
    POLL,
  );
}

beforeAll(async () => {
  target = await startTarget(serve);
  const scope = ['--scope', target.origin, '--exclude', `${target.origin}/private`];
  sidescope = await launch({
    args: [...scope, '--mode', 'autonomous', '--rate', '200', '--open', `${target.origin}/`],
  });
  tester = sidescope.context.pages().find((page) => page.url().startsWith(target.origin));
  view = await connectView(sidescope.context, 'panel');
  await signIn('alice');
  await text('save_identity', { name: 'alice', tab_id: await testerTab() });
  await signIn('bob');
});
afterAll(() => Promise.all([sidescope?.stop(), target?.close()]));

describe("the agent's tab", () => {
  it('outlines a page, fills its form in, and keeps the session that it gets', async () => {
    const outline = await go('/');
    expect(outline.slice(outline.indexOf('Page ')).replaceAll(target.origin, '')).toMatchInlineSnapshot(`
      "Page / "Sign in"
      heading "Welcome"
      "Please sign in."
      form POST /login hidden: csrf
       e2 textbox "User" name=user
       e3 password "Password" name=password
       e4 combobox "Language" name=lang = "English" of "English","French"
       e5 checkbox "Keep" name=keep
       e6 button "Sign in"
      "Plan | Price"
      "Basic | 4"
      e7 clickable
       "More"
      e8 link "Me" /me
      frame /inner
       e1 button "Inner"
      frame /private/frame"
    `);

    const handle = /password=(\{\{secret:\d+\}\})/.exec(
      await text('get_exchange', {
        id: Number(/#(\d+)/.exec(await text('search_traffic', { query: 'path:/login' }))[1]),
      }),
    )[1];
    await act('type', refOf(outline, 'name=user'), { text: 'alice' });
    await act('select', refOf(outline, 'name=lang'), { text: 'french' });
    await act('click', refOf(outline, 'name=keep'));
    const filled = await act('type', refOf(outline, 'name=password'), { text: handle });
    expect(filled).toContain('name=password (filled)');
    const after = await act('press', refOf(outline, 'name=password'), { text: 'enter' });

    const sent = Object.fromEntries(new URLSearchParams(String(last('/login').body)));
    expect(sent).toEqual({ csrf: CSRF, user: 'alice', password: PASSWORD, lang: 'fr', keep: 'on' });
    expect(last('/login').headers).toMatchObject({ origin: target.origin, referer: `${target.origin}/` });
    expect(after).toMatch(/#\d+ POST \S+\/login 303\n#\d+ GET \S+\/me 200/);
    expect(after).toContain('Hello alice. Scripts see shown=alice"');
    expect(await act('click', refOf(outline, 'name=keep'))).toContain('There is no element');
    expect(await text('inspect_storage')).toMatch(
      /cookie "sid" \{\{secret:\d+\}\} .* HttpOnly, no Secure, SameSite lax/,
    );
    expect(await go('/me')).toContain('Sent 1 request.');
  });

  it('clicks inside a frame, and tells of messages, dialogs and popups', async () => {
    const outline = await go('/');
    expect(await act('click', refOf(outline, 'Inner'))).toMatch(/GET \S+\/pressed 200/);
    const more = await act('click', refOf(outline, 'clickable'));
    expect(more).toContain('dialog alert dismissed: hello');
    expect(more).toContain('/popup was not opened');
    expect(await text('read_page_events')).toContain(`message from ${target.origin}: {"from":"inner"}`);
    expect(await act('click', refOf(outline, '"Me"'))).toContain('Hello');
    expect(last('/popup')).toBeUndefined();
  });

  it('sends binary and multipart bodies whole', async () => {
    await act('click', refOf(await go('/bodies'), '"Up"'));
    expect([...last('/blob').body]).toEqual([0, 255, 10]);
    expect(String(last('/upload').body)).toMatch(/name="f"; filename=""[^]*--\r\n$/);
  });

  it('runs as a saved user, by cookie and by stored token, while the tester is another', async () => {
    expect(await go('/me', { identity: 'Alice' })).toContain('Hello alice');
    expect(await go('/app')).toContain('App of alice');
    expect(await text('search_traffic', { query: 'source:agent identity:alice path:/api/me' })).toMatch(/^1\D/);
    expect(await go('/app', { identity: 'nobody' })).toContain('Signed out');
    expect(await go('/me', { identity: 'carol' })).toContain('There is no identity named "carol"');
    await tester.goto(`${target.origin}/me`);
    expect(await tester.innerText('body')).toContain('Hello bob');
  });

  it("neither reads nor changes the tester's cookies, storage, channels or service worker", async () => {
    await tester.goto(`${target.origin}/state#tester`);
    await tester.getByText('found []').waitFor();
    expect(await go('/state#agent', { identity: 'nobody' })).toContain('/state 200');
    await expect.poll(() => text('snapshot_page'), POLL).toContain('found []');
    expect(last('/wipe?agent').headers.cookie).toBe('mark=agent');
    await go('/state');
    await expect.poll(() => text('snapshot_page'), POLL).toContain('found [agent,agent,agent,agent,agent]');
    expect(await go('/served')).toContain('Served by the target');

    expect(await tester.innerText('body')).toBe('found []');
    await tester.goto(`${target.origin}/state`);
    await tester.getByText('found [tester,tester,tester,tester,tester]').waitFor();
    await tester.goto(`${target.origin}/served`);
    expect(await tester.innerText('body')).toBe('From the worker');
    expect(last('/sw.js?agent')).toBeUndefined();
  });

  it('stops at its ceiling, pages a long outline, and says when a page will not stay in its frame', async () => {
    expect(await go('/many', { max_requests: 5 })).toContain('Sent 5 requests. The page wanted to send more.');
    expect(target.requests.filter(({ url }) => url.startsWith('/image/'))).toHaveLength(4);
    expect(await go('/long')).toMatch(/\[\d+ more: snapshot_page offset=\d+\]$/);
    expect(await text('snapshot_page', { find: 'item 1999' })).toMatch(/\ne\d+ link "Item 1999" \/item\/1999$/);
    expect(await go('/guarded')).toContain('"At /guarded"');
    expect(await go('/buster')).toContain('This page tries to leave the frame');
  });

  it('tells of a request that was still under way when the ceiling was reached', async () => {
    const clicked = await act('click', refOf(await go('/eager'), 'Twice'), { max_requests: 1 });
    expect(clicked).toMatch(/^Sent 1 request\. The page wanted to send more\.[^]*#\d+ GET \S+\/late\?\d 200/);
  });

  it('asks before a secret goes into another field, and holds an approval to the element that it named', async () => {
    const handle = /"sid" (\S+)/.exec(await text('inspect_storage', { tab_id: await testerTab() }))[1];
    const typing = act('type', refOf(await go('/'), 'name=user'), { text: handle });
    const card = await view.card();
    expect(card.summary).toContain(
      `Type "${handle}" in textbox "User" name=user, in a form for POST ${target.origin}/login`,
    );
    expect(card.concerns).toEqual([expect.stringContaining('where it has not been sent before')]);
    await view.ask('answerApproval', card.id, { kind: 'reject', reason: '' });
    expect(await typing).toContain('rejected');

    const ref = refOf(await go('/shifty'), 'Save');
    const clicking = act('click', ref, { max_requests: 5000 });
    const { id } = await view.card();
    await act('hover', ref);
    await view.ask('answerApproval', id, { kind: 'once' });
    expect(await clicking).toContain('The element has changed since');
  });
});

it('lets no key wear a secret down, and shows none in a label or a storage key', async () => {
  const outline = await go('/settings');
  const storage = await text('inspect_storage');
  for (const hidden of [TOKENS.alice, 'never-sent', STORED]) expect(outline + storage).not.toContain(hidden);
  for (const [field, key] of Object.entries({ 'name=value': 'Backspace', 'name=notes': 'Enter' })) {
    const pressing = act('press', refOf(outline, field), { text: key });
    const { id, concerns } = await view.card();
    expect(concerns).toEqual(['The key could change a secret in this field.']);
    await view.ask('answerApproval', id, { kind: 'reject', reason: '' });
    await pressing;
  }
});

describe("the tester's tab", () => {
  it('is read without its secrets or its out-of-scope frames', async () => {
    await tester.goto(`${target.origin}/`);
    await tester.fill('[name=password]', 'never sent');
    await tester.evaluate(() => document.querySelector('[name=password]').setAttribute('type', 'text'));
    const tab_id = await testerTab();
    const outline = await text('snapshot_page', { tab_id });
    const storage = await text('inspect_storage', { tab_id });
    await tester.goto(`${target.origin}/noisy`);
    const events = await text('read_page_events', { tab_id });

    expect(outline).toContain('frame /inner\n button "Inner"\nframe /private/frame (not read)');
    expect(storage).toMatch(/localStorage "auth" \{\{secret:\d+\}\} \(\d+ chars, JSON with token\)/);
    expect(events).toMatch(/console warning: careful \{\{secret:\d+\}\}/);
    expect(events).toContain('error ReferenceError: missing is not defined');
    expect(events).toMatch(/csp .*img-src 'none'/);
    for (const hidden of ['never sent', CSRF, SESSIONS.alice, SESSIONS.bob, TOKENS.bob, 'Private'])
      expect(outline + storage + events).not.toContain(hidden);
    expect((await view.ask('runTool', 'take_screenshot', { tab_id })).text).toContain('frame that is out of scope');

    await tester.goto(`${target.origin}/private/frame`);
    expect(await text('snapshot_page', { tab_id })).toContain('is not on an in-scope page');
    expect(await text('list_tabs')).not.toContain(String(tab_id));
  });

  it('is pictured, as is the fenced one', async () => {
    await tester.goto(`${target.origin}/me`);
    await go('/me');
    for (const args of [{}, { tab_id: await testerTab() }])
      expect(await view.ask('runTool', 'take_screenshot', args)).toMatchObject({
        image: expect.stringMatching(/^\/9j\//),
      });
  });
});

it('is all usable by hand in the Page view, where the tester also answers the agent', async () => {
  const panel = await sidescope.openView('sidepanel');
  await panel.setViewportSize({ width: 1800, height: 800 });
  await showView(panel, 'Page');
  await panel.getByRole('form', { name: 'Open a page' }).getByLabel('URL').fill(`${target.origin}/cdn`);
  await panel.getByRole('button', { name: 'Open', exact: true }).click();
  await panel.getByTitle('Act on this element').click();
  await panel.getByRole('button', { name: 'Do it' }).click();
  expect(await view.exchange('path:/pressed source:tester')).toMatchObject({
    resourceType: expect.stringMatching(/xhr|fetch/),
  });

  const asking = text('ask_user_to_act', { request: 'Sign in as <b>carol</b>.', url: `${target.origin}/` });
  await panel.getByText('Sign in as <b>carol</b>.', { exact: true }).waitFor();
  const notice = panel.getByRole('status').filter({ hasText: 'The agent asks, in the Page view' });
  await showView(panel, 'Traffic');
  await notice.getByRole('button', { name: 'the Page view' }).click();
  await notice.waitFor({ state: 'detached' });
  await panel.getByRole('region', { name: 'Result' }).getByText('/pressed').first().waitFor();
  await expectAccessible(panel);
  await panel.getByLabel('Note to the agent').fill('She has no account.');
  await panel.getByRole('button', { name: 'Decline' }).click();
  expect(await asking).toContain('The tester declined. Their note: She has no account.');
  expect(await text('ask_user_to_act', { request: 'Go', url: 'http://127.0.0.1:1/' })).toContain('only to in-scope');

  await panel.getByRole('button', { name: 'Add to scope: 127.0.0.1:1' }).click();
  await expect.poll(() => text('check_scope', { url: 'http://127.0.0.1:1/' }), POLL).toMatch(/^in/);
  await panel.getByRole('button', { name: 'Picture' }).click();
  await panel.getByAltText('The page').waitFor();
});
