import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewScopeImport } from '../../../lib/core/scope/import.ts';
import { compileScope } from '../../../lib/core/scope/scope.ts';
import { written } from './builders.ts';

function preview(text: string) {
  const { format, rules, skipped } = previewScopeImport(text);
  const lost = skipped.filter(({ effect }) => effect === 'exclude').map((entry) => entry.text);
  const scope = compileScope(rules);
  const inside = (...urls: string[]) => urls.filter((url) => scope.includes(url));
  return { format, rules: written(rules), skipped, lost, inside };
}

describe('a pasted list', () => {
  test('is read through bullets, capitals, commas and headings', () => {
    const { format, rules, skipped } = preview(`Acme penetration test 2026

      ## In-Scope Targets
      • SHOP.Example.test, api.example.test;10.0.0.0/24,10.0.1.0/24
      * *.example.test
      1. \`https://b.test/a,b\` and shop.example.test
      no-reply.c.test  # mail
      1.2

      **Out of scope:**
      Domains
      - pay.example.test
      - /logout.`);
    expect(format).toBe('List');
    expect(rules).toEqual([
      'shop.example.test',
      'api.example.test',
      '10.0.0.0/24',
      '10.0.1.0/24',
      '*.example.test',
      'https://b.test/a,b',
      'no-reply.c.test',
      '!pay.example.test',
      '!/logout',
    ]);
    expect(skipped.map(({ text }) => text)).toEqual(['Acme penetration test 2026', '1.2']);
  });

  test.each([
    'pay.a.test (out of scope)',
    'pay.a.test # do not test',
    '!pay.a.test',
    '-pay.a.test',
    '*.b.test except pay.b.test',
  ])('never includes "%s", and warns that it is not excluded', (line) => {
    const { rules, lost } = preview(`a.test\n${line}`);
    expect({ rules, lost }).toEqual({ rules: ['a.test'], lost: [line] });
  });

  test.each(['OUT-OF-SCOPE', '2. Exclusions', 'Out of scope (third parties):', 'The following hosts are excluded:'])(
    'excludes what is under "%s"',
    (heading) => {
      expect(preview(`a.test\n${heading}\nb.test`).rules).toEqual(['a.test', '!b.test']);
    },
  );

  test('does not guess what follows prose that may exclude it', () => {
    const { rules, lost } = preview('a.test\nPlease never touch these\nb.test\nIn scope: c.test\nExcluded: d.test');
    expect(rules).toEqual(['a.test', 'c.test', '!d.test']);
    expect(lost).toContain('b.test');
  });

  test('puts a lost exclusion first, and says so in its reason', () => {
    const { skipped } = preview('*.com\nOut of scope\npay-*.a.test');
    expect(skipped).toEqual([
      { text: 'pay-*.a.test', effect: 'exclude', reason: expect.stringMatching(/^NOT EXCLUDED\. /) },
      { text: '*.com', effect: 'include', reason: expect.stringMatching(/public suffix/) },
    ]);
  });
});

describe('Burp options', () => {
  const burp = (include: unknown, exclude: unknown = null) =>
    preview(JSON.stringify({ target: { scope: { include, exclude } } }));

  test('a prefix is a run of characters in any case, with the query ignored', () => {
    const { rules, inside } = burp(
      [
        { enabled: 'true', prefix: 'https://a.test/', include_subdomains: true },
        { enabled: true, prefix: 'b.test/app?x=1' },
      ],
      [{ enabled: true, prefix: 'https://a.test/log' }],
    );
    expect(rules.slice(0, 2)).toEqual(['https://a.test', 'https://*.a.test']);
    expect(
      inside('http://b.test/APPLE', 'http://b.test:81/app', 'http://x.b.test/app', 'https://a.test/logout'),
    ).toEqual(['http://b.test/APPLE']);
  });

  test('advanced fields are searched for, and a blank one matches anything', () => {
    const { rules, inside } = burp(
      [
        { enabled: true, protocol: 'Any', host: '^.*\\.a\\.test$', port: '', file: '^/.*' },
        { enabled: true, protocol: 'https', host: '10.1.1-20.1-127', port: '^443$' },
        { enabled: true, protocol: 'HTTP', host: '10.2.0.1/24', port: 80, file: '^/my app' },
      ],
      [
        { enabled: true, protocol: 'any', file: 'logout' },
        { enabled: true, protocol: 'any', host: '^.*\\.gov$' },
      ],
    );
    expect(rules).toEqual([
      '*.a.test:*',
      'https://10.1.1-20.1-127',
      'match: scheme=http host=10.2.0.0/24 port=^80$ path=^/my\\x{20}app',
      '!match: path=logout',
      '!match: host=^.*\\.gov$',
    ]);
    const urls = ['http://x.a.test:81/?logout', 'https://10.1.20.127/'];
    expect(inside(...urls, 'https://x.a.test/u/LogOut.php', 'https://10.1.21.1/')).toEqual(urls);
  });

  test('a code fence around the file and an unknown field in an exclusion change nothing', () => {
    const json = JSON.stringify({ target: { scope: { exclude: [{ file: 'logout', comment: 'x' }] } } });
    expect(preview(['```json', json, '```'].join('\r\n')).rules).toEqual(['!match: path=logout']);
  });

  test('rules that are off, boundless or unreadable are listed', () => {
    const { rules, skipped } = burp(
      [{ enabled: 'false', prefix: 'a.test' }, { enabled: true, protocol: 'any' }, { hostname: 'a.test' }, null],
      [{ enabled: true, file: '^/(?!public)' }],
    );
    expect(rules).toEqual([]);
    expect(skipped.map(({ reason }) => reason)).toEqual(
      [/^NOT EXCLUDED.*look-around/, /switched off/, /every host/, /hostname/, /not a Burp scope rule/].map((reason) =>
        expect.stringMatching(reason),
      ),
    );
  });
});

describe('a ZAP context', () => {
  const zap = (body: string) =>
    preview(`<?xml version="1.0"?><configuration><context>${body}</context></configuration>`);

  test('matches the whole URL, in any case and without the query', () => {
    const { rules, inside } = zap(`<incregexes>\\Qhttps://a.test\\E.*</incregexes>
      <incregexes>http://localhost:3000.*</incregexes>
      <incregexes><![CDATA[https?://b\\.test/a&b/.*]]></incregexes>
      <excregexes>https://a.test/log&#111;ut</excregexes>
      <tech><incregexes>https://c.test/.*</incregexes></tech>`);
    expect(rules).toEqual([
      'https://a.test:*',
      'http://localhost:3000',
      'regex: https?://b\\.test/a&b/.*',
      '!regex: https://a.test/logout',
    ]);
    const urls = ['https://a.test/logout/help', 'http://b.test/A&B/'];
    expect(inside(...urls, 'https://a.test/LOGOUT?now', 'https://a.test.other.test/')).toEqual(urls);
  });

  test('adds nothing when it is not in scope in ZAP', () => {
    const { rules, skipped } = zap('<inscope>false</inscope><incregexes>https://a.test.*</incregexes>');
    expect({ rules, skipped: skipped.length }).toEqual({ rules: [], skipped: 1 });
  });
});

describe('a HackerOne CSV', () => {
  const rows = [
    ['identifier', 'asset_type', 'instruction', 'eligible_for_bounty', 'eligible_for_submission'],
    ['*.a.test', 'WILDCARD', '"Two\nlines, b.test"', 'true', 'true'],
    ['"c.test, d.test"', 'URL', '', 'false', 'TRUE'],
    ['pay.a.test', 'URL', '', 'false', 'false'],
    ['10.0.0.0/24', 'CIDR', '', 'true', 'true'],
    ['io.acme.app', 'GOOGLE_PLAY_APP_ID', '', 'true', 'true'],
    ['https://git.a.test/shop', 'SOURCE_CODE', '', 'true', 'true'],
    ['https://github.com/acme/shop', 'URL', '', 'true', 'true'],
    ['Node.js', 'OTHER', '', 'true', 'true'],
    ['Anything run by vendors', 'OTHER', '', 'false', 'false'],
    ['e.test', 'URL', '', '', ''],
  ];

  test.each([',', ';', '\t'])('separated by %j excludes ineligible rows and leaves out apps', (delimiter) => {
    const { format, rules, skipped, lost } = preview(
      `\ufeffAcme scope\r\n\r\n${rows.map((row) => row.join(delimiter)).join('\r\n')}`,
    );
    expect(format).toBe('HackerOne CSV');
    expect(rules).toEqual(['*.a.test', 'c.test', 'd.test', '!pay.a.test', '10.0.0.0/24']);
    expect(lost).toEqual(['Anything run by vendors', 'e.test']);
    expect(skipped).toHaveLength(6);
  });
});

test.each([
  ['nothing', ' \n', /nothing to import/],
  ['cut JSON', '{"target": {', /JSON cannot be read/],
  ['a comment above JSON', '// scope\n{"target": {"scope": {}}}', /JSON cannot be read/],
  ['other JSON', '{"log": {}}', /target\.scope/],
  ['cut XML', '<configuration><context><incregexes>a', /XML cannot be read/],
  ['an entity', '<!DOCTYPE c [<!ENTITY e "x">]><configuration>&e;</configuration>', /undefined entity/],
  ['other XML', '<items></items>', /not one ZAP context/],
  ['deep XML', '<a>'.repeat(101), /nested/],
  ['an open quote', 'identifier,asset_type,eligible_for_submission\n"a.test,URL,true', /CSV is broken/],
  ['no eligibility', 'identifier,asset_type\na.test,URL', /eligible_for_submission/],
  ['UTF-16', 'a\0.\0t\0', /UTF-8/],
  ['too much text', 'a'.repeat(10_000_001), /at most 10 MB/],
  ['too many entries', 'a.test\n'.repeat(20_001), /at most 20,000/],
])('a file with %s is refused', (_, text, message) => {
  expect(() => previewScopeImport(text)).toThrow(message);
});

const samples = process.env.SIDESCOPE_SAMPLES ?? '';

test.skipIf(samples === '').each([
  ['burp-scope/project-options-2025-simple-empty.json', 0],
  ['burp-scope/project-options-2016-regex-excludes.json', 4],
  ['zap-context/basic.context', 3],
  ['zap-context/auth-manual-resp.context', 3],
])('the sample %s imports whole', (path, count) => {
  const { rules, skipped } = preview(readFileSync(join(samples, path), 'utf8'));
  expect({ count: rules.length, skipped }).toEqual({ count, skipped: [] });
});
