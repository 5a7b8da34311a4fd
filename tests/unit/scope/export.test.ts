import * as fc from 'fast-check';
import { RE2JS } from 're2js';
import ipaddr from 'ipaddr.js';
import { expect, test } from 'vitest';
import { exportBurpScope, exportScopeList } from '../../../lib/core/scope/export.ts';
import { previewScopeImport } from '../../../lib/core/scope/import.ts';
import { compileScope } from '../../../lib/core/scope/scope.ts';
import { anyRules, anyUrl, rule, seeded, written } from './builders.ts';

/** Burp's documented matching, with none of our own limits on what an include can cover. */
function burpIncludes(json: string, text: string) {
  const url = new URL(text);
  const finds = (source = '', subject = '') => RE2JS.compile(source, RE2JS.CASE_INSENSITIVE).test(subject);
  const hostMatches = (host = '') => {
    if (!/^[\d./-]+$/.test(host)) return finds(host, url.hostname);
    if (!ipaddr.IPv4.isValid(url.hostname)) return false;
    const ip = ipaddr.IPv4.parse(url.hostname);
    if (host.includes('/')) return ip.match(ipaddr.IPv4.parseCIDR(host));
    const bounds = host.split('.').map((part) => part.split('-').map(Number));
    return ip.octets.every((octet, index) => octet >= bounds[index][0] && octet <= bounds[index].at(-1));
  };
  const matches = ({ enabled, protocol, host, port, file }) =>
    enabled &&
    (protocol === 'any' || `${protocol}:` === url.protocol) &&
    hostMatches(host) &&
    finds(port, url.port || (url.protocol === 'http:' ? '80' : '443')) &&
    finds(file, url.pathname);
  const { include, exclude } = JSON.parse(json).target.scope;
  return include.some(matches) && !exclude.some(matches);
}

test('a list is plain to read, and marks what would be misread', () => {
  expect(exportScopeList(['*.a.test', '!pay.a.test', 'intranet'].map(rule))).toBe(
    'In scope:\n*.a.test\nrule: intranet\n\nOut of scope:\npay.a.test\n',
  );
});

test('a list imports back to the same rules', async () => {
  await fc.assert(
    fc.property(anyRules, (rules) => {
      const back = previewScopeImport(exportScopeList(rules));
      expect(new Set(written(back.rules))).toEqual(new Set(written(rules)));
      expect(back.skipped).toEqual([]);
    }),
    seeded(300),
  );
});

test('sites come back from Burp as they went', () => {
  const texts = ['a.test', '*.a.test:*', 'https://b.test:8443', '10.0.0.0/24', '!pay.a.test'];
  const { json, skipped } = exportBurpScope(texts.map(rule));
  expect(skipped).toEqual([]);
  expect(written(previewScopeImport(json).rules)).toEqual(texts);
});

test("Burp's scope is never wider than ours, and is the same when nothing is skipped", async () => {
  await fc.assert(
    fc.property(anyRules, fc.array(anyUrl, { minLength: 30, maxLength: 30 }), (rules, urls) => {
      const { json, skipped } = exportBurpScope(rules);
      const ours = compileScope(rules);
      const inBurp = urls.filter((url) => burpIncludes(json, url));
      expect(inBurp.filter((url) => !ours.includes(url))).toEqual([]);
      if (skipped.length > 0) return;
      expect(urls.filter((url) => ours.includes(url))).toEqual(inBurp);
    }),
    seeded(200),
  );
});

test('an exclusion that Burp cannot express is made stricter, or switches the includes off', () => {
  const stricter = exportBurpScope(['a.test', '!regex: .*logout.*'].map(rule));
  expect(stricter.skipped).toEqual([{ text: 'regex: .*logout.*', reason: expect.stringMatching(/holds "logout"/) }]);
  expect(burpIncludes(stricter.json, 'https://a.test/')).toBe(true);
  expect(burpIncludes(stricter.json, 'https://a.test/u/logout')).toBe(false);

  const off = exportBurpScope(['a.test', '!regex: .*/\\d+'].map(rule));
  expect(off.skipped[0]?.reason).toMatch(/every include is switched off/);
  expect(burpIncludes(off.json, 'https://a.test/')).toBe(false);
});
