import { expect, test } from 'vitest';
import { expectedOf, parseExpectation } from '../../../lib/core/access/expectations.ts';
import { healthOf } from '../../../lib/core/access/health.ts';
import { judge } from '../../../lib/core/access/judge.ts';
import { applyCredentials } from '../../../lib/core/identities/apply.ts';
import { exchange, party, trial } from './builders.ts';

const page = (user, content) =>
  `<html><title>Clinic</title><div class="x">Clinic portal <span>${user}</span></div>${content}<p>© 2026 Clinic</p></html>`;
const SIGN_IN = '<h1>Anmelden</h1><form action="/x"><input name="u"><input type="password" name="p"></form>';
const VISIT = '<h1>Visit 77</h1><p>Patient: Omar Haddad</p><p>Diagnosis: fractured wrist</p><p>Fee: 120.00</p>';
const RECORD = { id: 77, patient: 'omar', diagnosis: 'fractured wrist', fee: 120 };
const PROFILE = '<p>Joined in 2020</p><p>Public</p><p>Private</p>';
const home = [exchange('/', page('omar', '<h1>Home</h1><p>Opening hours</p>'))];
const stamp = (n) => ({ at: `2026-01-0${n}T10:00:0${n}Z`, trace: `Zk3vQ9xT7bLw2RmP${n}`, views: 10 + n });
const post = { method: 'POST', body: '{"text":"hi"}' };
const admin = { role: 'admin' };

test.each([
  ['a record by id', '/api/visits/77', RECORD, {}],
  ['an id in the query', '/view.php?visit_id=77', RECORD, {}],
  [
    'changing values',
    '/api/visits/77',
    { ...RECORD, ...stamp(1) },
    { recorded: { ...RECORD, ...stamp(2) }, peer: { ...RECORD, ...stamp(3) } },
  ],
  ["the reader's own layout", '/visits/77', page('omar', VISIT), { peer: page('ines', VISIT), owner: { pages: home } }],
  ['a layout seen nowhere else', '/visits/77', page('omar', VISIT), { peer: page('ines', VISIT) }],
  ['a JSON envelope naming the reader', '/visits/77', { viewer: 'omar', RECORD }, { peer: { viewer: 'ines', RECORD } }],
  ['the body of a redirect', '/visits/77', VISIT, { peer: [302, VISIT, [['Location', '/login']]] }],
  [
    'an owner known by id',
    '/api/notes/5',
    { id: 5, user_id: 9, text: 'Gate code 4411' },
    { owner: { persona: { names: [], ids: ['9'] } } },
  ],
  [
    'no name, but no link for others',
    '/api/invoices/31',
    { id: 31, total: 410 },
    { listing: exchange('/api/invoices', [{ id: 32 }]) },
  ],
  ['a name in the path', '/users/omar/settings', { email: 'omar@mail.test', phone: '555 0100' }, {}],
  ['a document that names its owner', '/documents/12', { owner: 'omar', title: 'Plan' }, {}],
  ['a document under /docs', '/v1/docs/17', { owner: 'omar', title: 'Plan' }, {}],
  [
    'an owner given as uid',
    '/v1/blobs/17',
    { uid: 9, text: 'Plan' },
    { owner: { persona: { names: [], ids: ['9'] } }, listing: exchange('/v1/blobs', [{ id: 18 }]) },
  ],
  [
    'an owner line in a page',
    '/p/17',
    '<p>Owner: omar</p><p>Plan</p>',
    { listing: exchange('/', '<a href="/p/18">Paper</a>') },
  ],
  ['a write', '/api/notes/5', { id: 5, owner: 'omar', text: 'hi' }, { request: post }],
])('a flaw between users is found with %s', (_, url, content, options) => {
  expect(trial(url, content, options)).toBe('horizontal, denied');
});

test('a manual under /docs is no flaw, whoever wrote it', () => {
  expect(trial('/docs/setup?id=4', { owner: 'omar', title: 'Setup' })).toBe('allowed, denied');
  expect(trial('/docs/17', { author: 'omar', title: 'Setup' })).toBe('allowed, denied');
});

test('a landing page with a greeting and links of its own is not the same content', () => {
  const landing = (user, id) => `<h1>Home</h1><p>Hello ${user}</p><a href="/p/${id}">paper</a>`;
  expect(trial('/home', landing('omar', 17), { peer: landing('ines', 18) })).toBe('denied, denied');
  expect(trial('/home', landing('omar', 17), { peer: landing('ines', 17) })).toBe('allowed, denied');
});

test('an answer that is new each time is not taken for a refusal', () => {
  expect(trial('/v1/load', { n: 51 }, { recorded: { n: 37 }, peer: { n: 64 } })).toBe('inconclusive, denied');
  expect(trial('/v1/load', { n: 51 }, { peer: { n: 64 } })).toBe('denied, denied');
});

test('a header that may be a credential is never taken for a visit by nobody', () => {
  const sending = (name) => {
    const headers = [[name, 'Zk3vQ9xT7bLw2RmP8sYd4HnC']];
    const [sample, baseline, answer] = [1, 2, 3].map(() => exchange('/api/visits/77', RECORD, { headers }));
    const attempts = [{ party: party('nobody'), answer }];
    return judge({ sample, baseline, writes: false, owner: party('omar'), attempts }).get('nobody');
  };
  expect(sending('X-Acme')).toEqual({ verdict: 'inconclusive', reason: expect.stringContaining('X-Acme') });
  expect(sending('X-Request-Id').flaw.kind).toBe('unauthenticated');
});

test.each(['X-Auth', 'X-Session', 'X-Access', 'Authentication'])("nobody does not send the maker's %s", (name) => {
  const { request } = exchange('/api/visits/77', RECORD, { headers: [[name, 'omar-token']] });
  expect(applyCredentials(request, [], 0).headers).toEqual([]);
});

test('other kinds of flaw', () => {
  const users = [
    { id: 1, name: 'omar' },
    { id: 2, name: 'ines' },
  ];
  expect(trial('/api/admin/users', users, { owner: admin })).toBe('vertical, denied');
  expect(trial('/api/visits/77', RECORD, { nobody: RECORD })).toBe('allowed, unauthenticated');
  expect(trial('/news', '<p>Closed on 3 May</p>', { expected: 'denied' })).toBe('unexpected, denied');
});

test.each([
  ['a sign-in page with a 200', '/visits/77', VISIT, { peer: SIGN_IN, nobody: SIGN_IN }, 'denied, denied'],
  ['a JSON error with a 200', '/visits/77', RECORD, { peer: { error: 'Kein Zugriff' } }, 'denied, denied'],
  [
    'a GraphQL error',
    '/graphql?id=77',
    { data: RECORD },
    { peer: { data: { visit: null }, errors: [{ message: 'no' }] } },
    'denied, denied',
  ],
  [
    'a refusal in the layout',
    '/visits/77',
    page('omar', VISIT),
    { peer: page('ines', '<p>Nope.</p>') },
    'denied, denied',
  ],
  [
    'own data at one URL',
    '/api/me',
    { name: 'omar', plan: 'free' },
    { peer: { name: 'ines', plan: 'free' } },
    'denied, denied',
  ],
  [
    'an id that is ignored',
    '/account?id=7',
    '<h1>Account</h1><p>omar</p><p>Plan 1</p>',
    { peer: '<h1>Account</h1><p>ines</p><p>Plan 1</p>' },
    'denied, denied',
  ],
  ['a filtered list', '/api/orders?user=7', [{ id: 1, total: 5 }], { peer: [] }, 'denied, denied'],
  ['an empty list', '/api/users/7/orders', { orders: [], page: 1 }, {}, 'inconclusive, denied'],
  ['only a time', '/api/orders/7/ping', { now: '2026-01-01T10:00:00Z' }, {}, 'inconclusive, denied'],
  [
    'a public post',
    '/posts/7',
    '<p>By omar, omar@mail.test</p>',
    { nobody: '<p>By omar, omar@mail.test</p>' },
    'allowed, allowed',
  ],
  [
    'a public profile',
    '/u/7',
    { name: 'omar', bio: 'Hi' },
    { nobody: { name: 'omar', bio: 'Hi' } },
    'allowed, allowed',
  ],
  ["a members' forum", '/forum/threads/7', { author: 'omar', text: 'Hi' }, {}, 'allowed, denied'],
  ['something marked as shared', '/notes/7', { owner: 'omar', text: 'Hi', shared: true }, {}, 'allowed, denied'],
  [
    'something listed for both',
    '/notes/7',
    { owner: 'omar', text: 'Hi' },
    { listing: exchange('/notes', [{ id: 7 }]) },
    'allowed, denied',
  ],
  ['a message between the two', '/messages/7', { from: 'omar', to: 'ines', text: 'Hi' }, {}, 'allowed, denied'],
  [
    "an app's empty shell",
    '/orders/7',
    '<h1>Order</h1><p>Loading…</p>',
    { listing: exchange('/', '<p>Hi</p>') },
    'allowed, denied',
  ],
  [
    "a project in the owner's own space",
    '/omar/billing/activity',
    '<p>3 commits</p>',
    { listing: exchange('/', '<p>Hi</p>') },
    'allowed, denied',
  ],
  [
    'a filter that says Private',
    '/omar',
    PROFILE,
    { nobody: PROFILE, listing: exchange('/', '<p>Hi</p>') },
    'allowed, allowed',
  ],
  [
    'a public page about the staff',
    '/staff',
    '<p>omar@clinic.test</p>',
    { nobody: '<p>omar@clinic.test</p>', owner: admin },
    'allowed, allowed',
  ],
  ['a higher role', '/visits/77', RECORD, { ines: admin }, 'allowed, denied'],
  [
    'a role that may be higher',
    '/visits/77',
    RECORD,
    { owner: { role: 'patient' }, ines: { role: 'nurse' } },
    'allowed, denied',
  ],
  [
    'an owner who may be the same user',
    '/visits/77',
    RECORD,
    { owner: { saved: false, named: false } },
    'allowed, denied',
  ],
  [
    'an expired identity',
    '/visits/77',
    RECORD,
    { peer: [401, ''], ines: { health: 'signed out' } },
    'inconclusive, denied',
  ],
  [
    'a session that may have expired',
    '/visits/77',
    RECORD,
    { peer: SIGN_IN, ines: { health: 'unknown' } },
    'inconclusive, denied',
  ],
  ['an expired owner', '/visits/77', SIGN_IN, { recorded: VISIT, nobody: SIGN_IN }, 'inconclusive, inconclusive'],
  ['a server error', '/visits/77', RECORD, { peer: [500, 'oops'] }, 'inconclusive, denied'],
  ['a write that may have done nothing', '/api/notes/5', { ok: true }, { request: post }, 'inconclusive, denied'],
])('%s is no flaw', (_, url, content, options, expected) => {
  expect(trial(url, content, options)).toBe(expected);
});

test('a probe tells a live session from a dead one, and a public page tells nothing', () => {
  const health = (...answers) => healthOf(...answers.map((answer) => exchange('/', answer)), ['omar']);
  const [own, visitors] = [page('omar', '<p>News</p>'), page('guest', '<p>News</p>')];
  expect(health(own, own, visitors)).toBe('signed in');
  expect(health(own, visitors, visitors)).toBe('signed out');
  expect(health(own, [404, ''], [404, ''])).toBe('signed out');
  expect(health(visitors, visitors, visitors)).toBe('unknown');
  expect(health(own, [503, ''], [503, ''])).toBe('unknown');
});

test('the expectation with the longest path decides, and an unknown name is refused', () => {
  const ines = { name: 'Ines M', role: 'clerk' };
  const lines = ['Ines M allowed /admin/*/help', 'CLERK denied /admin'].map((line) => parseExpectation(line, [ines]));
  const expected = (path) => expectedOf(lines, ines, `https://app.test${path}`);
  expect(['/admin/7', '/admin/7/help', '/administer'].map(expected)).toEqual(['denied', 'allowed', undefined]);
  expect(() => parseExpectation('carol denied /', [ines])).toThrow('neither an identity nor a role');
  expect(() => parseExpectation('/admin', [ines])).toThrow('not an expectation');
});
