import { expect, test } from 'vitest';
import { displayRule, normalizeRule, ruleForUrl } from '../../../lib/core/scope/rule.ts';
import { rule } from './builders.ts';

test.each([
  [' Shop.Example.TEST. ', 'shop.example.test'],
  ['HTTPS://user:pw@shop.example.test:443/', 'https://shop.example.test'],
  ['!https://shop.example.test:443', 'https://shop.example.test:443'],
  ['!shop.example.test:*', 'shop.example.test'],
  ['wss://shop.example.test', 'https://shop.example.test'],
  ['*://*.example.test/app/*', '*.example.test/app'],
  ['*.Bücher.example/é/%7ex', '*.xn--bcher-kva.example/%C3%A9/~x'],
  ['*.localhost:*', '*.localhost:*'],
  ['*.corp.internal', '*.corp.internal'],
  ['*.acme.github.io', '*.acme.github.io'],
  ['0x7f.1:8123', '127.0.0.1:8123'],
  ['::ffff:10.0.0.1', '10.0.0.1'],
  ['2001:DB8:0::1', '[2001:db8::1]'],
  ['10.1.1.1/24:8080', '10.1.1.0/24:8080'],
  ['2001:db8::1/32', '[2001:db8::]/32'],
  ['::ffff:10.0.0.0/120', '10.0.0.0/24'],
  ['10.0.0.1-10.0.0.50', '10.0.0.1-50'],
  ['10.0.0.1/24/', '10.0.0.1/24/'],
  ['shop.example.test?page=1', 'shop.example.test/?page=1'],
  ['!/logout/', '/logout'],
  ['regex:8080', 'regex:8080'],
  ['REGEX:https://a\\.test/my page', 'regex: https://a\\.test/my\\x{20}page'],
  ['match: port=443  HOST=^a\\.test$', 'match: host=^a\\.test$ port=^443$'],
])('%s is stored as %s', (text, canonical) => {
  const normalized = normalizeRule(rule(text));
  expect(normalized.text).toBe(canonical);
  expect(normalizeRule(normalized)).toEqual(normalized);
});

test.each([
  ['', /empty/],
  ['*', /bare \*/],
  ['https://*/*', /bare \*/],
  ['*.com', /public suffix/],
  ['*.CO.uk.', /public suffix/],
  ['*.github.io', /public suffix/],
  ['*.compute.amazonaws.com', /public suffix/],
  ['*example.test', /whole first label/],
  ['*.10.0.0.1', /CIDR/],
  ['0.0.0.0/0', /\/8 or smaller/],
  ['::/0', /\/8 or smaller/],
  ['10.0.0.0/33', /not a CIDR range/],
  ['10.0.0.9-1', /low to high/],
  ['192.168.001.010', /octal/],
  ['a.test:70000', /not a port/],
  ['ftp://a.test', /not a web scheme/],
  ['security@a.test', /e-mail/],
  ['https://a.test\\@b.test', /backslash/],
  ['a.test b.test', /one rule at a time/],
  ['a.test/api*', /last path segment/],
  ['a.test/#/admin', /never reaches a server/],
  ['/app', /names no host/],
  ['a'.repeat(4001), /at most 4000/],
  ['regex: .*', /any owner/],
  ['regex: https?://[^/]+/index\\.php', /any owner/],
  ['regex: https://a\\.test/.*|.*', /any owner/],
  ['regex: https://.*\\.co\\.uk/.*', /any owner/],
  ['match: host=example', /any owner/],
  ['match: host=^\\d+\\.\\d+\\.\\d+\\.\\d+$', /any owner/],
  ['match: path=^/app', /no host/],
  ['match: hots=a', /takes scheme, host, port and path/],
  ['!regex: https://a\\.test/(?!public).*', /look-around/],
  ['!match: path=(a)\\1', /back-reference/],
  ['!match: path=[a-z&&[^b]]', /&&/],
  ['!match: path=(', /missing closing \)/],
])('%s is refused', (text, message) => {
  expect(() => normalizeRule(rule(text))).toThrow(message);
});

test('an internationalised host is shown in both spellings', () => {
  expect(displayRule(normalizeRule(rule('https://*.bücher.example/a')))).toBe(
    'https://*.bücher.example/a (https://*.xn--bcher-kva.example/a)',
  );
  expect(displayRule(rule('shop.example.test'))).toBe('shop.example.test');
});

test.each([
  ['https://Shop.example.test./cart?a=1', 'shop.example.test'],
  ['http://127.0.0.1:8123/', '127.0.0.1:8123'],
  ['wss://[::1]:8443/', '[::1]:8443'],
  ['https://*.example.test/', undefined],
  ['chrome://settings', undefined],
  ['nonsense', undefined],
])('the rule for %s is %s', (url, text) => {
  expect(ruleForUrl(url)).toBe(text);
});
