import { createHmac } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { auditOf, escape } from './rig.ts';

const to = (location) => ({ status: 302, headers: { location: encodeURI(location).replaceAll('%5C', '\\') } });

describe('a redirect', () => {
  const path = '/go?v=/home';
  test.each([
    ['anywhere', (v) => to(v)],
    ['to what starts with a slash', (v) => to(v?.startsWith('/') ? v : '/')],
    ['to what starts with just one slash', (v) => to(/^\/[^/]/.test(v) ? v : '/')],
    ['to what holds a known path', (v) => to(v?.includes('/home') ? v : '/')],
    ['by a meta element', (v) => `<meta http-equiv="refresh" content="0; url=${escape(v)}">`],
  ])('%s is open, and is not followed', async (_, app) => {
    expect((await auditOf(app, { path })).found).toEqual(['unchecked-redirect query:v']);
  });

  test.each([
    ['to its own origin', (v) => to(URL.parse(v, 'http://own')?.origin === 'http://own' ? v : '/')],
    ['that passes the address on', (v) => to(`/login?next=${v}`)],
  ])('%s is not', async (_, app) => {
    expect((await auditOf(app, { path })).found).toEqual([]);
  });
});

test('a line break is a flaw only where it starts a header', async () => {
  const head = (value) => ({ raw: `HTTP/1.1 200 OK\r\nConnection: close\r\nSet-Cookie: v=${value}\r\n\r\n` });
  expect((await auditOf(head)).found).toEqual(['header-injection query:v']);
  expect((await auditOf((v) => head(encodeURIComponent(v)))).found).toEqual([]);
});

test.each([
  ['any origin', () => true],
  ['the null origin', (origin) => origin === 'null'],
  ['one that only starts like its own', (origin) => origin.startsWith('http://127.0.0.1')],
  ['one that only ends like its own', (origin, host) => origin.endsWith(host)],
  [undefined, (origin, host) => origin === `http://${host}`],
])('CORS trust in %s is found', async (kind, trusts) => {
  const app = (_, { headers: { origin = '', host } }) => {
    const cors = { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' };
    return { headers: { 'content-type': 'application/json', ...(trusts(origin, host) && cors) }, body: '{}' };
  };
  const { found } = await auditOf(app, { path: '/me', headers: [['Cookie', 'sid=9f8e7d6c5b4a39281706']] });
  expect(found).toEqual(kind ? [`cors-trust ${kind}`] : []);
});

describe('a JSON Web Token', () => {
  const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const decode = (part) => JSON.parse(Buffer.from(part, 'base64url').toString());
  const sign = (text) => createHmac('sha256', 'key').update(text).digest('base64url');
  const unsigned = `${encode({ alg: 'HS256' })}.${encode({ sub: 'ada' })}`;
  const isSigned = ([head, claims, signature]) => sign(`${head}.${claims}`) === signature;
  test.each([
    ['a wrong signature passes', (parts) => parts.length === 3],
    ['the algorithm none passes', (parts) => isSigned(parts) || decode(parts[0]).alg === 'none'],
    [undefined, isSigned],
    [undefined, () => true],
  ])('is reported when %s', async (kind, accepts) => {
    const app = (_, { headers }) => (accepts(headers.authorization.slice(7).split('.')) ? 'Hello' : { status: 401 });
    const headers = [['Authorization', `Bearer ${unsigned}.${sign(unsigned)}`]];
    const { found, requests } = await auditOf(app, { path: '/me', headers });
    expect(found).toEqual(kind ? [`jwt-unverified ${kind}`] : []);
    const forged = requests.map((request) => request.headers.authorization).filter((value) => value !== headers[0][1]);
    expect(forged.filter((value) => value.includes(sign(unsigned).slice(4, 12)))).toEqual([]);
  });
});

test('a server-side request is one that reaches an address of the listener', async () => {
  const called = new Set();
  let made = 0;
  const callbacks = {
    create: async () => `http://listener.invalid/${++made}`,
    wasCalled: async (url) => called.has(url),
  };
  const request = { path: '/preview?v=http://news.invalid/', callbacks };
  expect((await auditOf((v) => escape(v), request)).found).toEqual([]);
  expect((await auditOf((v) => called.add(v) && 'Fetched', request)).found).toEqual(['server-side-request query:v']);
});
