import { json, page, RANDOM, script, SIGNED_IN, testCheck } from './builders.ts';

const allows = (origin, { credentials = 'true', ...rest } = {}) =>
  json(
    {},
    {
      sent: { ...SIGNED_IN, Origin: origin },
      headers: { 'Access-Control-Allow-Origin': origin, 'Access-Control-Allow-Credentials': credentials },
      ...rest,
    },
  );

testCheck('cors-any-origin', {
  flags: {
    'a made-up origin': allows('https://evil.test', { source: 'agent' }),
    'a reserved one': allows('https://example.com'),
  },
  passes: {
    'a partner': allows('https://partner.test'),
    'a sibling': allows('https://evil.site.test'),
    'no credentials': allows('https://evil.test', { credentials: 'false' }),
    'a preflight': allows('https://evil.test', { method: 'OPTIONS' }),
  },
});

testCheck('cors-null-origin', {
  flags: { credentials: allows('null') },
  passes: { 'no credentials': allows('null', { credentials: '' }) },
});

testCheck('cors-insecure-origin', {
  flags: { HTTP: allows('http://www.site.test') },
  passes: { HTTPS: allows('https://www.site.test'), loopback: allows('http://localhost:3000') },
});

testCheck('cors-wildcard-credentials', {
  flags: { 'a signed-in answer': allows('*') },
  passes: { 'public data': allows('*', { sent: {} }), 'a plain wildcard': allows('*', { credentials: '' }) },
});

const own = (headers, rest = {}) =>
  json({ email: 'ann@site.test' }, { url: '/api/me', sent: SIGNED_IN, headers, ...rest });
const PUBLIC = { 'Cache-Control': 'public, max-age=600' };

testCheck('private-data-shared-cache', {
  flags: {
    JSON: own(PUBLIC),
    'a page': page('<a href="/logout">Leave</a>', { url: '/account', sent: SIGNED_IN, headers: PUBLIC }),
  },
  passes: {
    private: own({ 'Cache-Control': 'private, max-age=600' }),
    'no age': own({ 'Cache-Control': 'public, max-age=0' }),
    Vary: own({ ...PUBLIC, Vary: 'Cookie' }),
    'nobody signed in': own(PUBLIC, { sent: {} }),
    'a public list with addresses': own(PUBLIC, { url: '/api/stores' }),
    labels: own(PUBLIC, { body: '{"email":"Email","phone":"Phone"}' }),
    'a bearer token with only an age': own(
      { 'Cache-Control': 'max-age=60' },
      { sent: { Authorization: `Bearer ${RANDOM}` } },
    ),
  },
});

testCheck('private-data-no-cache-control', {
  flags: { 'no header': own({}) },
  passes: { 'no-store': own({ 'Cache-Control': 'no-store' }), 'a 304': own({}, { status: 304 }) },
});

testCheck('session-cookie-shared-cache', {
  flags: { 'a static file': script('', { headers: { ...PUBLIC, 'Set-Cookie': `sid=${RANDOM}` } }) },
  passes: {
    'a preference': { headers: { ...PUBLIC, 'Set-Cookie': 'lang=en' } },
    'no caching': { headers: { 'Set-Cookie': `sid=${RANDOM}` } },
  },
});
