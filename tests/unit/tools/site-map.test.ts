import { describe, expect, test } from 'vitest';
import { childrenOf, routesAt } from '../../../lib/core/site-map/tree.ts';
import { exchange } from '../traffic/fixtures.ts';
import { openShop, SESSION, SHOP } from './fixtures.ts';

const FORM = [['Content-Type', 'application/x-www-form-urlencoded']];
const post = (url, sent, headers = []) => ({
  url,
  method: 'POST',
  headers,
  sent: typeof sent === 'string' ? sent : JSON.stringify(sent),
});
const cross = (...lists) =>
  lists.reduce((paths, list) => paths.flatMap((path) => list.split(' ').map((word) => `${path}/${word}`)), ['']);
const routesIn = (text) => text.split('\n').flatMap((line) => /^[A-Z]+ (.*?) (?:×|unvisited)/.exec(line)?.[1] ?? []);

async function routesOf(sketches) {
  const { addAll, call } = await openShop();
  await addAll(sketches);
  return routesIn(await call('get_site_map', { show: 'all' }));
}

describe('templates', () => {
  test.each([
    ['/orders/17?page=2', '/orders/{id}'],
    ['/orders/17.json', '/orders/{id}.json'],
    ['/u/3fa85f64-5717-4562-b3fc-2c963f66afa6/files/9fceb02', '/u/{id}/files/{id}'],
    ['/invoices/INV-2041', '/invoices/INV-{id}'],
    ['/customers/cus_Nf3kQ9xT7bLw2R', '/customers/{id}'],
    ['/members/ann%40example.test', '/members/{id}'],
    ['/reports/2029-01-31', '/reports/{date}'],
    ['/assets/app.3f9a1c2b.js', '/assets/app.{hash}.js'],
    ['/ann/notes/src/branch/main/docs/a.md', '/ann/notes/src/branch/{path}'],
    ['/cart;jsessionid=abc', '/cart'],
    ...['/api/v2/oauth2/2fa', '/rest/api/2/issue', '/rpc/getUserProfileByID', '/logo@2x.png', '/feed/', '/'].map(
      (path) => [path, path],
    ),
  ])('%s is %s', async (path, template) => expect(await routesOf([path])).toEqual([template]));

  test("an audit's probe makes no route, and marks its own as tested", async () => {
    const { add, call, workspace } = await openShop();
    await add({ url: '/users/bob' });
    for (const url of ['/users/bob%27', '/users/bob?q=%27'])
      await workspace.history.add({
        ...exchange({ url: SHOP + url, status: 500 }),
        source: 'agent',
        resourceType: 'probe',
      });
    const text = await call('get_site_map', { show: 'all' });
    expect(routesIn(text)).toEqual(['/users/bob']);
    expect(text).toMatch(/×1 200 #1 tested/);
  });

  test("a crawl's visit is no test", async () => {
    const { call, workspace } = await openShop();
    for (const resourceType of ['document', 'xhr'])
      await workspace.history.add({ ...exchange({ url: `${SHOP}/cart` }), source: 'agent', resourceType });
    expect(await call('get_site_map')).toMatch(/^1 route, 0 tested/);
  });

  test('owners and repositories are names, and the rest of a code host is not', async () => {
    const repositories = cross('ann bob cyd', 'notes site tool', 'issues issues/1 pulls releases activity');
    const fixed = ['/explore/repos', '/notifications', '/user/login', '/user/settings/keys'];
    expect(await routesOf([...repositories, '/ann', '/ann/docs', ...fixed])).toEqual([
      ...fixed,
      ...[
        '',
        '/{name}',
        '/{name}/activity',
        '/{name}/issues',
        '/{name}/issues/{id}',
        '/{name}/pulls',
        '/{name}/releases',
      ].map((rest) => `/{name}${rest}`),
    ]);
  });

  test.each([
    [
      'sections of a thing with a plural name',
      cross('ann', 'notes', 'issues pulls wiki tags stars forks activity labels find compare'),
    ],
    ['kinds of resource', cross('api', 'order invoice product', '7', 'comments tags history')],
    [
      'resources with the same actions',
      cross('api', 'orders invoices products', 'new search export history audit archive'),
    ],
    [
      'areas and versions',
      [...cross('admin api internal', 'users orders products'), ...cross('x', 'v1 v2 v3', 'users orders products')],
    ],
    [
      'pages of settings',
      cross('settings', 'profile keys email security billing theme hooks apps privacy language blocked'),
    ],
  ])('%s are not merged', async (_, paths) => expect(await routesOf(paths)).toHaveLength(paths.length));

  test('repositories that were explored to different depths still merge', async () => {
    const deep = cross('ann bob', 'ledger', 'issues stars forks pulls wiki tags labels activity');
    const routes = await routesOf([...deep, ...cross('cyd', 'tool', 'issues stars forks'), '/ann/ledger.rss']);
    expect(routes).toHaveLength(9);
    expect(routes).toContain('/{name}/{name}.rss');
  });

  test('many members of a collection are one route', async () => {
    const paths = cross('products', 'hat cap mug pen bag map box cup fan key search');
    expect(await routesOf(paths)).toEqual(['/products/search', '/products/{name}']);
  });

  test('a script is split by what it is asked to do', async () => {
    const wiki = [
      '/doku.php?id=start',
      '/doku.php?id=a:b',
      '/doku.php?id=a&do=edit',
      '/doku.php?do=edit&id=b',
      '/doku.php?do=admin&page=acl',
    ];
    const posts = [post('/doku.php', 'id=a&do%5Bsave%5D=1', FORM), post('/lib/exe/ajax.php', 'call=qsearch&q=x', FORM)];
    expect(await routesOf([...wiki, ...posts])).toEqual([
      '/doku.php',
      '/doku.php do=admin&page=acl',
      '/doku.php do=edit',
      '/doku.php do=save',
      '/lib/exe/ajax.php call=qsearch',
    ]);
  });

  test('GraphQL is split by operation, wherever it is served', async () => {
    expect(
      await routesOf([
        post('/api', { query: 'query Cart($n: Int) { mine: cart(first: $n) { id } viewer { id } }' }),
        post('/api', { query: 'query A { a } mutation Pay { pay }', operationName: 'Pay' }),
        post('/graphql', [{ query: '{ a }' }, { operationName: 'Saved' }]),
        '/graphql?query=%7Bme%7D',
        post('/search', { query: 'red {shoes' }),
      ]),
    ).toEqual([
      '/api mutation Pay {pay}',
      '/api query Cart {cart viewer}',
      '/graphql query {a} + operation Saved',
      '/graphql query {me}',
      '/search',
    ]);
  });
});

describe('get_site_map', () => {
  test('shows what has been tested, and leaves out clutter until asked', async () => {
    const { addAll, call } = await openShop();
    await addAll([
      '/orders/1',
      { url: '/orders/2', status: 403, source: 'agent' },
      '/cart',
      '/a.png',
      { url: '/nope', status: 404 },
    ]);
    await call('add_to_site_map', { method: 'delete', url: `${SHOP}/orders/:order?force=1`, note: 'In app.js' });
    expect((await call('get_site_map')).split('\n')).toEqual([
      '3 routes, 1 tested. Left out: 2 static or only ever 404 (show=all).',
      SHOP,
      'GET /cart ×1 200 #3',
      'DELETE /orders/{order} unvisited (In app.js)',
      'GET /orders/{order} ×2 200,403 #2 tested',
    ]);
    expect(routesIn(await call('get_site_map', { show: 'unvisited' }))).toEqual(['/orders/{order}']);
    expect(routesIn(await call('get_site_map', { query: 'status:404' }))).toEqual(['/nope']);
    await expect(call('add_to_site_map', { url: 'https://other.test/' })).rejects.toThrow('Out of scope');
  });

  test('follows new traffic, pruning and the scope', async () => {
    const { addAll, call, workspace, setScope } = await openShop();
    const routes = async () => routesIn(await call('get_site_map'));
    await addAll(['/a', '/b', 'https://other.test/c']);
    expect(await routes()).toEqual(['/a', '/b']);
    await workspace.traffic.remove([1]);
    await addAll(['/d']);
    expect(await routes()).toEqual(['/b', '/d']);
    setScope(['other.test']);
    expect(await routes()).toEqual(['/c']);
  });

  test('a path that turns out to be a secret is masked from then on, though not for the tester', async () => {
    const { addAll, call, workspace } = await openShop();
    await addAll(['/share/purple/monkey']);
    expect(routesIn(await call('get_site_map'))).toEqual(['/share/purple/monkey']);
    workspace.secrets.vault.add('purple/monkey');
    expect(routesIn(await call('get_site_map'))).toEqual(['/share/{token}']);
    expect(await call('get_site_map', { match: 'purp' })).toMatch(/^0 routes/);
    expect((await workspace.siteMap.routes(undefined, {}))[0].segments).toEqual(['share', 'purple', 'monkey']);
  });

  test('pages through every route once', async () => {
    const { addAll, call } = await openShop();
    await addAll(Array.from({ length: 400 }, (_, index) => `/api/m${index.toString(20)}x`));
    const seen = [];
    for (let offset = '0'; offset;) {
      const text = await call('get_site_map', { offset: Number(offset) });
      seen.push(...routesIn(text));
      offset = /offset=(\d+)/.exec(text)?.[1];
    }
    expect([seen.length, new Set(seen).size]).toEqual([400, 400]);
  });
});

test('describe_endpoint gives parameters, shapes and samples, by route, real URL or id', async () => {
  const { addAll, call } = await openShop();
  const headers = [
    ['Cookie', `sid=${SESSION}`],
    ['Accept', '*/*'],
  ];
  await addAll([
    { ...post('/orders/1?notify=yes', { item: { count: 2 } }, headers), body: { id: 1, lines: [{ sku: 'a' }] } },
    { ...post('/orders/2', {}), status: 403, source: 'agent', body: { error: 'no' } },
    '/orders/3',
  ]);
  const text = await call('describe_endpoint', { route: 'POST /orders/{id}' });
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'POST https://shop.test/orders/{id}',
      '2 exchanges, 1 sent as tests',
      'Answers: 403 application/json ×1 #2, 200 application/json ×1 #1',
      'path id e.g. 2, 1',
      'query notify e.g. yes',
      'json $.item.count e.g. 2',
      'cookie sid e.g. {{secret:1}}',
      '200 $.lines[*].sku string',
      '403 $.error string',
    ]),
  );
  expect(await call('describe_endpoint', { id: 1 })).toBe(text);
  expect(await call('describe_endpoint', { route: `post ${SHOP}/orders/99` })).toBe(text);
  await expect(call('describe_endpoint', { route: '/orders/{id}' })).rejects.toThrow('2 routes match');
  await expect(call('describe_endpoint', { route: '/none' })).rejects.toThrow('get_site_map');
});

test('import_api_definition takes its host from the exchange, and its templates take over', async () => {
  const { add, addAll, call } = await openShop();
  const body = `openapi: 3.0.0\nservers: [{url: /v1}]\npaths:\n  /users/{login}:\n    get:\n      summary: One user\n      x-token: ${SESSION}\n    delete: {}`;
  expect(await call('import_api_definition', { id: await add({ url: '/openapi.yaml', body }) })).toMatch(
    /^Added 2 endpoints/,
  );
  await addAll(['/v1/users/ann', '/v1/users/bob', '/v1/users/export']);
  expect((await call('get_site_map', { match: '/users' })).split('\n').slice(2)).toEqual([
    'GET /v1/users/export ×1 200 #4',
    'DELETE /v1/users/{login} unvisited',
    'GET /v1/users/{login} ×2 200 #3',
  ]);
  expect(await call('import_api_definition', { text: body, base_url: 'https://other.test' })).toContain(
    '2 endpoints are out of scope',
  );
  expect(await call('get_site_map')).not.toContain('other.test');
});

test("a schema's fields count as visited once an operation uses them", async () => {
  const { add, call } = await openShop();
  await call('import_api_definition', { text: 'type Query { cart(id: ID!): Cart\n users: [User] }', base_url: SHOP });
  await add(post('/graphql', { query: 'query Mine { cart(id: 1) { id } }' }));
  expect(routesIn(await call('get_site_map'))).toEqual(['/graphql query Mine {cart}', '/graphql query {users}']);
  expect(await call('describe_endpoint', { route: '/graphql Mine' })).toContain('argument id (ID, required');
});

test('the tree opens level by level', async () => {
  const { addAll, workspace } = await openShop();
  await addAll(['/', '/orders', '/orders/1', { url: '/orders/2', source: 'tester' }, 'https://shop.test.example/x']);
  const routes = await workspace.siteMap.routes(undefined, {});
  const [shop, other] = childrenOf(routes, undefined);
  expect([shop, other]).toMatchObject([{ label: SHOP, exchanges: 4, routes: 3, tested: 1 }, { exchanges: 1 }]);
  const level = childrenOf(routes, shop.key);
  expect(level.map(({ kind, label }) => `${kind} ${label}`)).toEqual(['route /', 'route orders', 'folder orders']);
  const [leaf] = childrenOf(routes, level[2].key);
  expect([level[2], leaf, level[0]].map(({ key }) => routesAt(routes, key).flatMap(({ ids }) => ids))).toEqual([
    [4, 3],
    [4, 3],
    [1],
  ]);
});
