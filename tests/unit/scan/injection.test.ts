import { spawnSync } from 'node:child_process';
import { posix } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { runInNewContext } from 'node:vm';
import sift from 'sift';
import { describe, expect, test } from 'vitest';
import { auditOf, escape } from './rig.ts';

const PEOPLE = [
  { id: 1, name: 'ada', city: 'London' },
  { id: 2, name: 'grace', city: 'Arlington' },
];

function database() {
  const db = new DatabaseSync(':memory:');
  db.exec('CREATE TABLE people (id, name, city)');
  for (const { id, name, city } of PEOPLE) db.prepare('INSERT INTO people VALUES (?, ?, ?)').run(id, name, city);
  return db;
}

const db = database();
const rows = (sql, ...values) => db.prepare(sql).all(...values);
const cities = (found) => found.map(({ city }) => `<li>${city}</li>`).join('') || 'Nobody';

function orElse(work, fallback) {
  try {
    return work();
  } catch (error) {
    return fallback(error);
  }
}

const quietly = (sql) =>
  orElse(
    () => rows(sql),
    () => [],
  );

function* randoms(state) {
  for (;;) yield (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** A counter, and two of six offers by chance. */
function noise(seed) {
  const chance = randoms(seed * 7919);
  const offer = () => ['lamps', 'chairs', 'rugs', 'vases', 'clocks', 'desks'][Math.floor(chance.next().value * 6)];
  let views = 700;
  return () => `<aside>Seen ${views++} times. Try ${offer()} and ${offer()}.</aside>`;
}

describe('SQL injection', () => {
  const told = (sql) =>
    orElse(
      () => cities(rows(sql)),
      ({ message }) => escape(message),
    );
  test.each([
    ['an error, in quotes', 'ada', (v) => told(`SELECT * FROM people WHERE name = '${v}'`)],
    ['an error, with quotes escaped', '1', (v) => told(`SELECT * FROM people WHERE id = ${v.replaceAll("'", "''")}`)],
    ['no error, a number', '1', (v) => cities(quietly(`SELECT * FROM people WHERE id = ${v}`))],
    ['no error, beside an echo', 'ada', (v) => escape(v) + cities(quietly(`SELECT * FROM people WHERE name='${v}'`))],
    ['a pattern in brackets', 'ra', (v) => cities(quietly(`SELECT * FROM people WHERE ((name LIKE '%${v}%') AND 1)`))],
    ['a value that matches nothing', 'test', (v) => cities(quietly(`SELECT * FROM people WHERE name = '${v}'`))],
    ['a number that was left empty', '', (v) => cities(quietly(`SELECT * FROM people WHERE id = ${v}`))],
    ['a column to sort by', 'name', (v) => cities(quietly(`SELECT * FROM people ORDER BY ${v}`))],
    ['a status alone', '1', (v) => ({ status: quietly(`SELECT * FROM people WHERE id = ${v}`).length ? 200 : 404 })],
    ['a bare 500 alone', 'ada', (v) => rows(`SELECT * FROM people WHERE name = '${v}'`) && 'Thank you'],
  ])('is found by %s', async (_, value, app) => {
    expect((await auditOf(app, { path: `/page?v=${value}` })).found).toEqual(['sql-injection query:v']);
  });

  test('is found in ORDER BY, a path and a cookie', async () => {
    const sorted = (_, { fields }) => cities(quietly(`SELECT * FROM people ORDER BY ${fields.get('sort')} DESC`));
    expect((await auditOf(sorted, { path: '/page?sort=name' })).found).toEqual(['sql-injection query:sort']);
    const byPath = (_, { url }) => told(`SELECT * FROM people WHERE name='${decodeURIComponent(url.split('/')[2])}'`);
    expect((await auditOf(byPath, { path: '/people/ada' })).found).toEqual(['sql-injection path:2']);
    const byCookie = (_, { headers }) =>
      cities(quietly(`SELECT * FROM people WHERE name = '${decodeURIComponent(headers.cookie.slice(4))}'`));
    const headers = [['Cookie', 'who=ada']];
    expect((await auditOf(byCookie, { path: '/', headers })).found).toEqual(['sql-injection cookie:who']);
  });

  test.each([1, 2, 3, 4, 5])('is told from a page that changes by itself (%i)', async (seed) => {
    const aside = noise(seed);
    const open = (v) => aside() + cities(quietly(`SELECT * FROM people WHERE id = ${v}`));
    const bound = (v) => aside() + escape(v) + cities(rows('SELECT * FROM people WHERE id = ?', Number(v)));
    expect((await auditOf(open, { seed })).found).toEqual(['sql-injection query:v']);
    expect((await auditOf(bound, { seed })).found).toEqual([]);
  });

  test.each([2, 3, 4, 5, 6, 7, 8])('outlasts a 500 at request %i, and takes it for no flaw', async (when) => {
    const flaky = (app) => {
      let count = 0;
      return (v) => (++count === when ? { status: 500 } : app(v));
    };
    const open = flaky((v) => cities(quietly(`SELECT * FROM people WHERE id = ${v}`)));
    expect((await auditOf(open)).found).toEqual(['sql-injection query:v']);
    expect((await auditOf(flaky((v) => cities(rows('SELECT * FROM people WHERE id = ?', +v))))).found).toEqual([]);
  });

  test.each([
    ['WHERE', 'v=ada', (v) => `UPDATE people SET city = 'Paris' WHERE name = '${v}'`],
    ['SET', 'v=Paris', (v) => `UPDATE people SET city = '${v}' WHERE id = 1`],
    ['a bare SET', 'v=5', (v) => `UPDATE people SET city = ${v} WHERE id = 1`],
  ])('in the %s of a write is found, and no probe reaches another row', async (_, body, statement) => {
    const own = database();
    const { found, requests } = await auditOf((v) => own.exec(statement(v)) ?? 'Saved', { body });
    expect(found).toEqual(['sql-injection form:v']);
    expect(own.prepare('SELECT * FROM people WHERE id = 2').get()).toEqual(PEOPLE[1]);
    const sent = requests.map((request) => decodeURIComponent(request.body.toString()));
    expect(sent.filter((value) => / OR |;|--|\|\||\$ne/.test(value))).toEqual([]);
  });
});

describe('NoSQL injection', () => {
  const valueOf = (fields) => {
    const [[name, value]] = fields;
    return name === 'v' ? value : { [name.slice(2, -1)]: value };
  };
  const where = (code) => PEOPLE.filter((one) => runInNewContext(`(function () { return ${code} })`).call(one));
  test.each([
    ['query:v', { path: '/p?v=ada' }, (_, { fields }) => cities(PEOPLE.filter(sift({ name: valueOf(fields) })))],
    ['json:v', { body: '{"v":"nobody"}' }, (v) => ({ status: PEOPLE.some(sift({ name: v })) ? 200 : 401 })],
    ['query:v', { path: '/p?v=ada' }, (v) => cities(where(`this.name == '${v}'`))],
    ['query:v', { path: '/p?v=2' }, (v) => cities(where(`this.id == ${v}`))],
  ])('is found in %s of %j', async (point, request, app) => {
    expect((await auditOf(app, request)).found).toEqual([`nosql-injection ${point}`]);
  });
});

describe('other interpreters', () => {
  const shell = (line) => escape(spawnSync('sh', ['-c', line], { timeout: 5000, input: '' }).stdout);
  const evaluate = (code) => runInNewContext(code, {}, { timeout: 5000 });
  const FILES = {
    '/srv/terms': 'Terms',
    '/srv/docs/terms.txt': 'Terms',
    '/etc/passwd': 'root:x:0:0:root:/root:/bin/sh',
  };
  const file = (path) => FILES[posix.normalize(path)] ?? { status: 404 };
  test.each([
    ['command-injection', 'a', (v) => shell(`true ${v} --quiet`)],
    ['command-injection', 'a', (v) => shell(`printf %s '${v}'`)],
    ['command-injection', 'a', (v) => shell(`printf %s "${v}" | wc -c`)],
    ['template-injection', 'a', (v) => escape(`Hi ${v}`.replace(/\{\{(.*?)\}\}/g, (_, code) => evaluate(code)))],
    [
      'template-injection',
      'a',
      (v) => (/[{@]/.test(v) ? { status: 500 } : escape(v.replace(/<%=(.*)%>/, (_, code) => evaluate(code)))),
    ],
    ['template-injection', '7', (v) => `Total ${evaluate(v).toLocaleString('en')}`],
    ['path-traversal', 'terms.txt', (v) => file(`/srv/docs/${v}`)],
    ['path-traversal', 'terms.txt', (v) => file(`/srv/docs/${v.replaceAll('../', '')}`)],
    ['path-traversal', 'docs/terms.txt', (v) => (v.startsWith('docs/') ? file(`/srv/${v}`) : { status: 403 })],
  ])('%s is found (%#)', async (check, value, app) => {
    expect((await auditOf(app, { path: `/page?v=${value}` })).found).toEqual([`${check} query:v`]);
  });

  test('a path segment is audited when its route has a 404 of its own', async () => {
    const app = (_, { url }) => {
      const [, folder, name] = url.split('/');
      return folder === 'docs'
        ? (FILES[posix.join('/srv', decodeURIComponent(name))] ?? { status: 404, body: 'No such text' })
        : { status: 404 };
    };
    expect((await auditOf(app, { path: '/docs/terms' })).found).toEqual(['path-traversal path:2']);
  });

  test('a write that takes any file name is never given a path', async () => {
    const { requests } = await auditOf(() => 'Stored', { body: 'filename=notes.txt' });
    expect(requests.filter(({ body }) => /passwd|win\.ini/.test(body.toString()))).toEqual([]);
  });
});

test.each([
  ['echoes without punctuation', (v) => `Results for ${v?.replace(/\W/g, '')}`],
  ['echoes the start', (v) => `Results for ${escape(v?.slice(0, 20))}`],
  ['echoes the key of an array', (_, { fields }) => `Unknown action ${[...fields.keys()][0].replace(/\W/g, ' ')}`],
  ['fails on any quote', (v) => ({ status: /['"]/.test(v) ? 500 : 200 })],
  ['fails on anything but a number', (v) => ({ status: /^\d+$/.test(v) ? 200 : 500 })],
  ['takes the leading number', (v) => cities(rows('SELECT * FROM people WHERE id = ?', Number.parseInt(v)))],
  ['has a firewall', (v) => (/\b(?:OR|AND)\b|\.\./.test(v) ? { status: 403, body: 'Blocked' } : 'Fine')],
  ['quotes errors in its text', () => 'You have an error in your SQL syntax. root:x:0:0:'],
  ['is a calculator', (v) => (/^[\d*+-]+$/.test(v) ? String(runInNewContext(v)) : { status: 500 })],
  ['names a type error', (v) => (/^\d+$/.test(v) ? 'One' : { status: 500, body: 'invalid input syntax for integer' })],
])('nothing is reported of a page that %s', async (_, app) => {
  expect((await auditOf(app)).found).toEqual([]);
});

test('a route with no input costs one request, and one with an inert parameter at most seven', async () => {
  const headers = [['Cookie', 'theme=dark; lang=en']];
  expect((await auditOf(() => 'Hello', { path: '/', headers })).requests).toHaveLength(1);
  expect((await auditOf(() => 'Hello', { path: '/?v=a', headers })).requests.length).toBeLessThanOrEqual(7);
});
