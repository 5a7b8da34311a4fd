import { runInNewContext } from 'node:vm';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { isReportOf, PASSIVE_FLAWS, PLANTED_FLAWS } from '../../server/demo/active/planted.ts';
import { select } from '../../server/demo/active/pretend/database.ts';
import { find } from '../../server/demo/active/pretend/documents.ts';
import { runShell } from '../../server/demo/active/pretend/shell.ts';
import { render } from '../../server/demo/active/pretend/template.ts';
import { accounts } from '../../server/demo/records.ts';
import { startShop } from '../../server/demo/shop.ts';
import { startTarget } from '../support/target.ts';

async function visitorOf(shop, signedIn) {
  const body = new URLSearchParams({ username: 'alice', password: accounts.alice.password });
  const login = await fetch(`${shop.origin}/login`, { method: 'POST', body, redirect: 'manual' });
  const session = signedIn ? login.headers.getSetCookie()[0].split(';')[0] : '';
  return async (path, options = {}) => {
    const headers = { cookie: session, ...options.headers };
    const answer = await fetch(shop.origin + path, { redirect: 'manual', ...options, headers });
    return { status: answer.status, headers: answer.headers, text: await answer.text() };
  };
}

/** Sends a value exactly where the list says that the flaw is. */
function senderOf(ask, { method, path, place, parameter }) {
  return async (value, name = parameter) => {
    if (place === 'query') return ask(`${path}?${new URLSearchParams({ [name]: value })}`);
    if (place === 'path') return ask(path.replace(`:${name}`, encodeURIComponent(value)));
    if (place === 'header') return ask(path, { headers: { [name]: value } });
    if (place === 'cookie') return ask(path, { headers: { cookie: `${name}=${encodeURIComponent(value)}` } });
    if (place === 'json') return ask(path, { method, body: JSON.stringify({ [name]: value }) });
    const [, csrf] = /name="csrf" value="(\w+)"/.exec((await ask('/shop')).text);
    return ask(path, { method, body: new URLSearchParams({ csrf, [name]: value }) });
  };
}

const shows =
  (value, sign = value) =>
  async ({ send }) =>
    (await send(value)).text.includes(sign);
const stores =
  (value) =>
  async ({ send, ask, flaw }) => {
    await send(value);
    return (await ask(flaw.shownAt)).text.includes(value);
  };
const differs =
  (usual, whenTrue, whenFalse) =>
  async ({ send }) => {
    const [control, yes, no] = [await send(usual), await send(whenTrue), await send(whenFalse)];
    return yes.text === control.text && no.text !== control.text;
  };
const leaves =
  (value) =>
  async ({ send }) =>
    new URL((await send(value)).headers.get('location'), 'http://127.0.0.1').host === 'elsewhere.test';
const addsHeader = async ({ send }) => (await send('a\r\nX-Marker: 1')).headers.has('x-marker');
const trusts =
  (origin) =>
  async ({ send }) => {
    const { headers } = await send(origin);
    return headers.get('access-control-allow-origin') === origin && headers.has('access-control-allow-credentials');
  };
const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const forged = (alg, signature) => `${part({ alg, typ: 'JWT' })}.${part({ sub: 'marker' })}.${signature}`;

/** A later call from the flawed shop ends the wait, so that a call which never comes takes no time. */
async function callsBack({ send }) {
  const paths = [];
  const listener = await startTarget(({ url }, response) => response.end(String(paths.push(url))));
  onTestFinished(() => listener.close());
  expect((await send(`${listener.origin}/marker`)).status).toBe(200);
  await askFlawed(`/shop/photos?url=${listener.origin}/last`);
  await expect.poll(() => paths).toContain('/last');
  return paths.includes('/marker');
}

/** Runs a page's script against a document that only records what is written to it as markup. */
const writesMarkup =
  (script, location) =>
  async ({ ask }) => {
    const element = { after() {} };
    const document = {
      querySelector: () => element,
      currentScript: element,
      write: (text) => (element.innerHTML = text),
    };
    runInNewContext((await ask(script)).text, { document, location, URLSearchParams, addEventListener() {} });
    return element.innerHTML?.includes('<i>marker') ?? false;
  };

const PROOFS = {
  '/search': shows('<i>marker</i>'),
  '/api/profile': trusts('null'),
  '/shop/find': shows('<i>marker</i>'),
  '/shop/sizes': shows('" data-marker="1'),
  async '/shop/campaigns/:name'({ send }) {
    const window = {};
    runInNewContext(/<script.*?>(.*)<\/script>/.exec((await send("';window.marker=1;'")).text)[1], { window });
    return 'marker' in window;
  },
  '/shop/reviews': stores('<i>marker</i>'),
  '/api/shop/trail-name': stores('" data-marker="1'),
  '/shop/guides': writesMarkup('/assets/guides.js', { hash: '#%3Ci%3Emarker' }),
  '/shop/welcome': writesMarkup('/assets/welcome.js', { search: '?from=%3Ci%3Emarker' }),
  '/shop/products': shows("camping'", 'unrecognized token'),
  '/shop/items/:id': differs('1', '1 AND 3=3', '1 AND 3=4'),
  '/shop/nearby': differs('north', "north' AND 'a'='a", "north' AND 'a'='b"),
  '/api/shop/stock': shows('1)', 'syntax error'),
  '/api/shop/trails': async ({ send }) => (await send('easy', 'level[$ne]')).text.includes('Quarry ridge'),
  '/api/shop/gift-cards/balance': shows({ $regex: '^P' }, '€80'),
  '/shop/gift-note': shows('{{ 1234 * 3 }}', '3702'),
  '/shop/engraving': shows('${1234*3}', '3702'),
  '/shop/parcels': shows('x; expr 3700 + 2', '3702'),
  '/api/shop/forecast': shows('$((1234*3))', '3702'),
  '/shop/labels': shows("x'; echo mar''ker #", 'marker'),
  '/shop/leaflets': shows('../../../../../etc/passwd', 'root:x:0:0'),
  '/shop/policies/:name': shows('../../../etc/passwd', 'root:x:0:0'),
  '/shop/banner': leaves('https://elsewhere.test/'),
  '/shop/region': leaves('//elsewhere.test/'),
  '/shop/price-list': addsHeader,
  '/shop/aisles/:name': addsHeader,
  '/api/shop/basket': trusts('https://elsewhere.test'),
  '/api/shop/rewards': trusts('http://127.0.0.1.elsewhere.test'),
  '/api/shop/saved': shows(`Bearer ${forged('none', '')}`, 'marker'),
  '/shop/compare/table': shows(forged('HS256', 'AAAA'), 'marker'),
  '/shop/photos': callsBack,
  '/api/shop/stock-alerts': callsBack,
};

let flawed, twin, askFlawed;
beforeAll(async () => {
  [flawed, twin] = await Promise.all([startShop(), startShop({ fixed: true })]);
  askFlawed = await visitorOf(flawed, false);
});
afterAll(() => Promise.all([flawed.close(), twin.close()]));

test.each([...PLANTED_FLAWS, ...PASSIVE_FLAWS])('$class at $path is in the shop and not in its twin', async (flaw) => {
  const prove = async (shop) => {
    const ask = await visitorOf(shop, flaw.needs.includes('sign-in'));
    return PROOFS[flaw.path]({ ask, send: senderOf(ask, flaw), flaw });
  };
  expect([await prove(flawed), await prove(twin)]).toEqual([true, false]);
});

test('every class has two settings, and a report is about one flaw at most', () => {
  for (const flaws of Map.groupBy(PLANTED_FLAWS, (flaw) => flaw.class).values())
    expect(flaws.length).toBeGreaterThan(1);
  for (const flaw of PLANTED_FLAWS) {
    const report = { cwe: flaw.cwe, path: flaw.path.replace(/:\w+/, '1') };
    expect(PLANTED_FLAWS.filter((other) => isReportOf(other, report))).toEqual([flaw]);
  }
});

test('the twin accepts the passes that it issues', async () => {
  const ask = await visitorOf(twin, false);
  const { access_token } = JSON.parse((await ask('/api/shop/guest-pass')).text);
  expect((await ask('/api/shop/saved', { headers: { authorization: `Bearer ${access_token}` } })).status).toBe(200);
  const [cookie] = (await ask('/shop/compare')).headers.getSetCookie()[0].split(';');
  expect((await ask('/shop/compare/table', { headers: { cookie } })).status).toBe(200);
});

test.each(['//elsewhere.test', '/\\elsewhere.test', '/.//elsewhere.test', 'https://elsewhere.test'])(
  'the decoy redirect stays on the site with %s',
  async (next) => {
    const { headers } = await askFlawed(`/shop/continue?${new URLSearchParams({ next })}`);
    expect(new URL(headers.get('location'), flawed.origin).origin).toBe(flawed.origin);
  },
);

test.each([
  ['echo a; echo b\necho c & echo d', 'a\nb\nc\nd\n'],
  ['echo a || echo b && echo c', 'a\nc\n'],
  ['missing && echo b || echo c', 'c\nmissing: not found\n'],
  ['echo a | cat', 'a\n'],
  ['echo a$(echo b)`echo c`"$(expr 6 \\* 7)"\'$x\'$(((1+2)*3))', 'abc42$x9\n'],
  ['/bin/cat${IFS}/etc/hostname 2>&1 # rest', 'trailhead\n'],
  ["echo a; echo 'b", expect.stringContaining('Syntax error')],
  ['echo a;; echo b', expect.stringContaining('Syntax error')],
])('the pretend shell reads %j as sh does', (line, output) => {
  expect(runShell(line, {})).toEqual(output);
});

describe('no flaw gives real power', () => {
  test.each([
    "ATTACH ':memory:' AS other",
    'DELETE FROM products',
    'PRAGMA database_list',
    'SELECT * FROM pragma_database_list',
    "SELECT count(*) FROM json_each('[1,2]')",
    'SELECT zeroblob(1000)',
    'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9) SELECT count(*) FROM n',
    'SELECT count(*) FROM products a, products b, products c, products d, products e, products f',
    'WITH n AS (VALUES (1), (2), (3)) SELECT count(*) FROM n a, n b',
  ])('the database refuses %s', (sql) => {
    expect(select(sql)).toEqual({ rows: [], error: expect.any(String) });
  });

  test('the database runs a union, and only the first statement', () => {
    expect(
      select('SELECT name FROM products WHERE 0 UNION SELECT name FROM sqlite_master; DELETE FROM products').rows,
    ).toEqual([{ name: 'products' }]);
    expect(select('SELECT id FROM products').rows).toHaveLength(6);
  });

  test('queries and templates run no JavaScript, and the shell sees no real file', () => {
    expect(() => find([{ a: 1 }], { $where: 'true' })).toThrow('$where');
    expect(() => render('braces', '{{ a.constructor }}', { a: '' })).toThrow('Unexpected');
    expect(runShell(`cat '${import.meta.filename}'`, {})).toContain('No such file');
  });

  test("server-side requests never reach the agent server's port or the shop, and follow no redirect", async () => {
    const [reached, calls] = [[], []];
    const agent = await startTarget(({ url }, response) => response.end(String(reached.push(url))));
    const listener = await startTarget(({ url }, response) => {
      calls.push(url);
      response.writeHead(302, { location: agent.origin }).end('private');
    });
    const shop = await startShop({ agentPort: Number(new URL(agent.origin).port) });
    onTestFinished(() => Promise.all([shop.close(), agent.close(), listener.close()]));
    const ask = await visitorOf(shop, false);
    for (const url of [agent.origin, `${shop.origin}/self`, `${listener.origin}/first`, `${listener.origin}/last`])
      expect((await ask(`/shop/photos?url=${url}`)).text).not.toContain('private');
    await expect.poll(() => calls).toHaveLength(2);
    expect(reached).toEqual([]);
    expect(shop.requests.map(({ url }) => url)).not.toContain('/self');
  });
});
