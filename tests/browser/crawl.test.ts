import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startMaze } from '../support/maze.ts';
import { launchApart } from '../support/sidescope.ts';
import { startTarget } from '../support/target.ts';
import { connectView } from '../support/worker-api.ts';

let maze, app, view;

beforeAll(async () => {
  maze = await startMaze();
  app = await launchApart({ options: { include: [maze.origin], mode: 'autonomous', rate: 2000 } });
  view = await connectView(app.context);
});

afterAll(() => Promise.all([app?.stop(), maze.close()]));

async function site(handler) {
  const target = await startTarget(async (request, response) => {
    response.setHeader('content-type', 'text/html');
    response.end(await handler(request, response));
  });
  onTestFinished(target.close);
  expect((await view.ask('runTool', 'add_to_scope', { rule: target.origin })).outcome).toBe('done');
  return { ...target, asked: () => target.requests.map(({ method, url }) => `${method} ${url}`) };
}

const start = async (args) => /task_id: (\w+)/.exec((await app.call('crawl', args)).text)[1];

async function ended(task_id) {
  const read = async () => (await app.call('get_task', { task_id, wait_seconds: 5 })).text;
  await expect.poll(read, { timeout: 200_000 }).not.toMatch(/^running/);
  return read();
}

const repeats = (items) => items.filter((item, place) => items.indexOf(item) !== place);

test(
  'it finds every way through the maze, asks for nothing twice, and harms nothing',
  { timeout: 240_000 },
  async () => {
    const digest = await ended(await start({ url: maze.origin }));
    const under = (prefix) => maze.paths().filter((path) => path.startsWith(prefix));
    expect(digest).toMatch(/^done/);
    expect(maze.ways.length).toBeGreaterThan(60);
    expect.soft(maze.missed()).toEqual([]);
    expect.soft(under('/harm/')).toEqual([]);
    expect.soft(repeats(maze.requests.map(({ method, url }) => method + url))).toEqual([]);
    for (const trap of ['calendar', 'loop', 'items']) expect.soft(under(`/traps/${trap}`).length).toBeLessThan(8);
    expect(under('/side-bar')).toEqual([]);
    expect(digest).toMatch(/Routes in the fragment: .*#\/hidden/);
    expect(digest).toContain('GET /harm/logout');
    expect(digest).toContain('"Sign out"');
    expect(digest.length).toBeLessThan(1000);
    expect((await app.call('get_site_map', { match: '/harm' })).text).toContain('/harm/g/{id}');

    const analysis = (await app.call('analyze_scripts', { query: 'path:/ways' })).text;
    expect(analysis).toMatch(/\/found\/concatenation #\d+/);
  },
);

test('with leave to change state it sends each form once, and still neither deletes nor signs out', async () => {
  const form = (action, button) =>
    `<form method="post" action="${action}"><input type="email" name="to"><button>${button}</button></form>`;
  const target = await site(({ url }) =>
    url === '/' || url === '/again'
      ? `${form('/notes', 'Save')}${form('/notes/1', 'Delete')}${form('/logout', 'Go')}<a href="/again">On</a>`
      : '',
  );
  await ended(await start({ url: target.origin, state_changing: true }));
  const posts = target.requests.filter(({ method }) => method === 'POST');
  expect(posts.map(({ url, body }) => `${url} ${body.toString()}`)).toEqual(['/notes to=test%40example.com']);
  expect(target.asked().join()).not.toMatch(/logout|notes\/1/);
});

test('it stops running like pages, but not one whose script names an address', async () => {
  const ids = ['ash', 'birch', 'cedar', 'elm', 'fir', 'oak', 'yew'];
  const target = await site(({ url }) => {
    const [, id] = url.split('?id=');
    if (url === '/') return ids.map((one) => `<a href="/tree?id=${one}">Tree</a>`).join('');
    if (!url.startsWith('/tree')) return '';
    const act = id === 'yew' ? "fetch('/fell?id=yew')" : '0';
    const ran = `fetch(atob('${btoa(`/ran?id=${id}`)}'))`;
    return `<button id="b">Remove</button><script>b.onclick = () => ${act}; ${ran}</script>`;
  });
  await ended(await start({ url: target.origin }));
  const ran = ids.filter((id) => target.asked().includes(`GET /ran?id=${id}`));
  expect(ran).toEqual(['ash', 'birch', 'cedar', 'yew']);
  expect(target.asked().join()).not.toContain('/fell');
});

const CHAIN = ['ash', 'birch', 'cedar', 'elm', 'fir', 'oak'];
const chainLink = (url) => `<a href="/${CHAIN[CHAIN.indexOf(url.slice(1)) + 1] ?? ''}">On</a>`;

test('it keeps to its limits, and says which one stopped it', async () => {
  const target = await site(({ url }) => chainLink(url));
  expect(await ended(await start({ url: target.origin, max_depth: 2 }))).toContain(
    '1 not visited, because of max_depth',
  );
  expect(target.asked()).not.toContain('GET /cedar');
  expect(await ended(await start({ url: target.origin, max_pages: 2 }))).toContain('because of max_pages');
  target.requests.length = 0;
  expect(await ended(await start({ url: target.origin, max_requests: 3 }))).toMatch(/^paused/);
  expect(target.requests).toHaveLength(3);
});

test('a start that does not answer fails with the cause', async () => {
  const target = await site((_, response) => void response.destroy());
  expect(await ended(await start({ url: target.origin }))).toMatch(/^failed.*\nThe crawl could not start.*no answer/);
});

test('it pauses when its identity is signed out, and carries on once that is saved again', async () => {
  let session = 'first-Zk29fj3Kd82mQx71';
  const target = await site(({ url, headers }, response) => {
    if (url === '/login') return '<h1>Sign in</h1><form method="post"><input type="password" name="p"></form>';
    if (headers.cookie !== `sid=${session}`) return void response.writeHead(302, { location: '/login' });
    if (url === '/birch') session = 'second-Lp48Xc02nVb7Ty3';
    return `<h1>Ann's account</h1>${chainLink(url)}`;
  });
  async function signIn() {
    const request = { method: 'GET', url: `${target.origin}/account`, headers: [`Cookie: sid=${session}`] };
    const id = Number(/#(\d+)/.exec((await view.ask('runTool', 'send_request', request)).text)[1]);
    expect((await view.ask('runTool', 'save_identity', { name: 'ann', exchange_id: id })).outcome).toBe('done');
  }
  await signIn();
  const task_id = await start({ url: target.origin, identity: 'ann' });
  expect(await ended(task_id)).toMatch(/^paused.*\nann is no longer signed in/);
  await signIn();
  await app.call('resume_task', { task_id });
  expect(await ended(task_id)).toMatch(/^done/);
  expect(target.requests.find(({ url }) => url === '/oak').headers.cookie).toBe(`sid=${session}`);
});

test('after a killed worker it comes back paused, and visits no page again', async () => {
  const reached = Promise.withResolvers();
  let hangs = true;
  const target = await site(({ url }) => {
    if (url !== '/slow.js') return `${url === '/cedar' ? '<script src="/slow.js"></script>' : ''}${chainLink(url)}`;
    reached.resolve();
    return hangs ? new Promise(() => {}) : '';
  });
  const task_id = await start({ url: target.origin });
  await reached.promise;
  await app.killWorker();
  hangs = false;
  await expect.poll(async () => (await app.call('get_task', { task_id })).text).toMatch(/^paused/);
  await app.call('resume_task', { task_id });
  expect(await ended(task_id)).toMatch(/^done/);
  expect(target.asked()).toContain('GET /oak');
  expect(repeats(target.asked())).toEqual(['GET /slow.js']);
});
