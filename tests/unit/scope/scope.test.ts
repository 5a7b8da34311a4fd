import { describe, expect, test } from 'vitest';
import { compileScope } from '../../../lib/core/scope/scope.ts';
import { rule, scopeOf } from './builders.ts';

const cases: { rules: string[]; inside: string[]; outside: string[] }[] = [
  { rules: [], inside: [], outside: ['https://a.test/'] },
  {
    rules: ['https://shop.example.test:443'],
    inside: ['https://shop.example.test/cart', 'wss://shop.example.test/live'],
    outside: ['https://shop.example.test:8443/cart', 'http://shop.example.test/', 'ws://shop.example.test/'],
  },
  {
    rules: ['a.test'],
    inside: ['http://a.test', 'https://A.TEST.:443/', 'https://b.test@a.test/'],
    outside: [
      'https://a.test:8080/',
      'https://a.test@b.test/',
      'https://a.test:443@b.test/',
      'https://b.test\\@a.test/',
      'https://a.test.b.test/',
      'https://a.test\t.b.test/',
      'ftp://a.test/',
      'blob:https://a.test/1',
      'a.test',
      '',
    ],
  },
  {
    rules: ['*.example.test', '!pay.example.test'],
    inside: ['https://a.b.example.test/'],
    outside: ['https://example.test/', 'https://notexample.test/', 'https://pay.example.test./'],
  },
  {
    rules: ['a.test:*', '!https://a.test/logout', '!http://a.test:81'],
    inside: ['http://a.test:9/', 'https://a.test:81/'],
    outside: ['https://a.test:8443/logout', 'http://a.test/logout', 'http://a.test:81/'],
  },
  {
    rules: ['127.0.0.1:8123'],
    inside: ['http://2130706433:8123/', 'http://0177.1:8123/', 'http://[::ffff:127.0.0.1]:8123/'],
    outside: ['http://localhost:8123/', 'http://127.0.0.1/'],
  },
  {
    rules: ['10.0.0.0/23:8080', '2001:db8::/32', '10.2.1-2.1-9', '!10.0.1.128/25'],
    inside: ['http://10.0.1.127:8080/', 'https://[2001:db8:1::1]/', 'http://10.2.2.9/'],
    outside: ['http://10.0.0.1/', 'http://10.0.1.128:8080/', 'http://10.2.2.10/', 'http://32.1.13.184/'],
  },
  {
    rules: ['169.0.0.0/8', 'fe00::/8', 'regex: http://169\\.254\\..*', 'match: host=169.254.0.0/16', '169.254.0.7'],
    inside: ['http://169.253.0.1/', 'http://169.254.0.7/'],
    outside: ['http://169.254.169.254/', 'http://[::ffff:169.254.169.254]/', 'http://[fe80::1]/'],
  },
  {
    rules: ['https://*.a.test/app/*'],
    inside: ['/app', '/app/', '/%61pp/x', '/app/a%2fb', '/app/a..b', '/app/x/..%2fy', '/app/x?to=../..'].map(
      (path) => `https://b.a.test${path}`,
    ),
    outside: [
      '/apple',
      '/APP',
      '/app/../admin',
      '/app/%2e%2e/admin',
      '/app/..%2fadmin',
      '/app/..%5cadmin',
      '/app/..;/admin',
      '/app/..%20/admin',
      '/app/%252e%252e%252fadmin',
      '/app/%c0%ae%c0%ae/admin',
      '/app/%u002e%u002e/admin',
      '/app//..%2fadmin',
      '/app/a%2fb/..;/..;/admin',
      '/admin/..%2fapp/x',
    ].map((path) => `https://b.a.test${path}`),
  },
  {
    rules: ['a.test', '!a.test/Admin/users', '!/café'],
    inside: ['/admin', '/admin/users2', '/x/admin/users', '/100%', '/x/..%2f..%2fetc'].map((p) => `https://a.test${p}`),
    outside: [
      '/ADMIN/Users/1',
      '/%2561dmin%2Fusers',
      '//admin///users',
      '/admin%5cusers',
      '/admin;a=1/users;b',
      '/x/..;/admin/users',
      '/x/..%2fadmin/.%2fusers',
      '/admin/users/..%2f..%2fpublic',
      '/admin/users.',
      '/admin/users%20',
      '/admin/users%00.png',
      '/%ff/..%2f%61dmin/users',
      '/CAF%C3%89',
      `/%${'25'.repeat(500)}61dmin/users`,
    ].map((path) => `https://a.test${path}`),
  },
  {
    rules: ['a.test/i.php?app=shop', '!a.test/i.php?do=logout'],
    inside: ['https://a.test/i.php?x=1&app=shop&do=list'],
    outside: ['', '?app=shop2', '?app=shop&app=hr', '?app=shop&do=a&DO=%4Cogout'].map(
      (q) => `https://a.test/i.php${q}`,
    ),
  },
  {
    rules: ['regex: https://.*\\.example\\.test/.*', 'regex: https://www.a.test.*', '!regex: .*/logout'],
    inside: ['https://b.example.test/X', 'https://www.a.test/?next=/logout'],
    outside: [
      'https://other.test/.example.test/',
      'https://www.a.test.other.test/',
      'https://www-a.test/',
      'https://b.example.test/LOG%6fut?x',
    ],
  },
  {
    rules: ['match: host=^(shop|api)\\.example\\.(test|org)$ path=^/v\\d/', 'match: host=^10\\.0\\.0\\..*'],
    inside: ['http://api.example.org:81/V2/x', 'http://10.0.0.7/'],
    outside: ['http://api.example.org/v2/..%2fadmin', 'http://10.0.0.other.test/'],
  },
  {
    rules: ['*.a.test', '!match: host=^bücher\\.'],
    inside: ['https://b.a.test/'],
    outside: ['https://xn--bcher-kva.a.test/'],
  },
];

describe.each(cases)('$rules', ({ rules, inside, outside }) => {
  test('lets in what it should and nothing else', () => {
    const scope = scopeOf(...rules);
    const urls = [...inside, ...outside];
    expect(urls.filter((url) => scope.check(url).inScope)).toEqual(inside);
    expect(urls.filter((url) => scope.includes(url))).toEqual(inside);
  });
});

test('a verdict names the rule that decided it', () => {
  const scope = scopeOf('*.example.test', '!pay.example.test', 'bücher.example');
  expect(scope.check('https://pay.example.test./')).toEqual({
    inScope: false,
    rule: rule('!pay.example.test'),
    reason: 'Excluded by the rule pay.example.test.',
  });
  expect(scope.check('https://xn--bcher-kva.example/')).toEqual({
    inScope: true,
    rule: rule('xn--bcher-kva.example'),
    reason: 'Included by the rule bücher.example (xn--bcher-kva.example).',
  });
});

test.each([
  ['https://example.test/', /\*\.example\.test covers only subdomains/, 'example.test'],
  ['https://a.example.test:8443/', /does not cover https on port 8443/, 'a.example.test:8443'],
  ['https://b.test/other', /b\.test\/app does not cover this URL/, 'b.test'],
  ['http://169.254.169.254/', /link-local/, '169.254.169.254'],
  ['https://c.test/', /No include rule covers c\.test/, 'c.test'],
])('%s is out, with the reason and a rule to add', (url, reason, suggestion) => {
  const verdict = scopeOf('*.example.test', 'b.test/app').check(url);
  expect(verdict).toEqual({ inScope: false, reason: expect.stringMatching(reason), suggestion });
});

test.each([
  'localhost',
  'a.localhost.',
  '127.0.0.1',
  '127.9.9.9',
  '0.0.0.0',
  '[::1]',
  '[::]',
  '[::ffff:7f00:1]',
  '0x7f.1',
])('a loopback agent server is out as %s', (host) => {
  const scope = compileScope([rule(`${host}:*`)], 'http://127.0.0.1:9080');
  expect(scope.check(`ws://${host}:9080/`)).toEqual({ inScope: false, reason: expect.stringMatching(/agent server/) });
  expect(scope.includes(`https://${host}:9080/`)).toBe(false);
  expect(scope.includes(`http://${host}:9081/`)).toBe(true);
});

test('a remote agent server is out, and its neighbours are not', () => {
  const scope = compileScope([rule('*.example.test')], 'https://agent.example.test/base');
  expect(scope.includes('https://AGENT.example.test.:443/mcp')).toBe(false);
  expect(scope.includes('https://shop.example.test/')).toBe(true);
});

test('a stored rule that cannot be read never lets more in', () => {
  expect(compileScope([rule('*'), rule('a.test')]).includes('https://b.test/')).toBe(false);
  expect(compileScope([rule('*'), rule('a.test')]).includes('https://a.test/')).toBe(true);
  expect(compileScope([rule('a.test'), rule('!regex: (')]).check('https://a.test/')).toMatchObject({
    inScope: false,
    rule: rule('!regex: ('),
  });
});

test('answers stay right after the cache has filled', () => {
  const scope = scopeOf('*.a.test', '!b.a.test');
  const hosts = Array.from({ length: 25_000 }, (_, index) => `https://h${index}.a.test/`);
  expect(hosts.every((url) => scope.includes(url))).toBe(true);
  expect(scope.includes('https://b.a.test/')).toBe(false);
});
