import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { exportBurpScope, exportScopeList } from '../../../lib/core/scope/export.ts';
import { previewScopeImport } from '../../../lib/core/scope/import.ts';
import { normalizeRule } from '../../../lib/core/scope/rule.ts';
import { compileScope } from '../../../lib/core/scope/scope.ts';
import { anyRule, anyRules, anyUrl, scopeOf, seeded } from './builders.ts';

const urls = fc.array(anyUrl, { minLength: 20, maxLength: 20 });

const RESPELLINGS: ((url: string) => string)[] = [
  (url) => url.replace(/^\w+:\/\/[^/]+/, (origin) => origin.toUpperCase()),
  (url) => url.replace(/\/\/[\w.-]+/, '$&.'),
  (url) => url.replace('//', '//a.example.test:pw@'),
  (url) => url.replace(/^(https:\/\/[\w.-]+)\//, '$1:443/').replace(/^(http:\/\/[\w.-]+)\//, '$1:80/'),
  (url) => url.replace('http', 'ws'),
  (url) => url.replace('xn--bcher-kva', 'BÜCHER').replace('db8::1', 'db8:0:0::0001'),
  (url) => url.replace('10.0.0.5', '0xa.5').replace('169.254.169.254', '2852039166'),
  (url) => url.replace(/\/\/(\d[\d.]+)/, '//[::ffff:$1]'),
  (url) => `${url}#/logout`,
];

test('the spellings of one URL get the same verdict', async () => {
  await fc.assert(
    fc.property(anyRules, anyUrl, (rules, url) => {
      const scope = compileScope(rules);
      for (const respell of RESPELLINGS) expect(scope.check(respell(url))).toEqual(scope.check(url));
    }),
    seeded(300),
  );
});

test('an include never shrinks the scope, and an exclusion never widens it', async () => {
  await fc.assert(
    fc.property(anyRules, anyRule, urls, (rules, added, tried) => {
      const scopes = [compileScope(rules), compileScope([added, ...rules])];
      const [narrow, wide] = added.effect === 'include' ? scopes : scopes.toReversed();
      expect(tried.filter((url) => narrow.includes(url) && !wide.includes(url))).toEqual([]);
    }),
    seeded(300),
  );
});

test('an exclusion wins over everything that the same text would include', async () => {
  await fc.assert(
    fc.property(anyRules, anyRule, urls, (rules, { text }, tried) => {
      const alone = compileScope([{ effect: 'include', text }]);
      const scope = compileScope([...alone.rules, ...rules, { effect: 'exclude', text }]);
      expect(tried.filter((url) => alone.includes(url) && scope.includes(url))).toEqual([]);
    }),
    seeded(300),
  );
});

test('many patterns run together give the answers that they give one by one', async () => {
  const idle = Array.from({ length: 17 }, (_, index) => [
    { effect: 'exclude', text: `match: path=^/unused${index}` },
    { effect: 'include', text: `regex: https?://.*example\\.test.*/unused${index}` },
  ]).flat();
  await fc.assert(
    fc.property(anyRules, urls, (rules, tried) => {
      const [few, many] = [compileScope(rules), compileScope([...idle, ...rules])];
      expect(tried.filter((url) => many.includes(url))).toEqual(tried.filter((url) => few.includes(url)));
    }),
    seeded(150),
  );
});

test('a suggestion, once added, brings the URL in', async () => {
  await fc.assert(
    fc.property(anyRules, anyUrl, (rules, url) => {
      const { suggestion } = compileScope(rules).check(url);
      fc.pre(suggestion !== undefined);
      expect(compileScope([...rules, { effect: 'include', text: suggestion }]).includes(url)).toBe(true);
    }),
    seeded(300),
  );
});

const PIECES =
  String.raw`a b.test example 10 0 1 24 255 10.0.0.1 . . .. * *. / / : :: :80 - _ , ; ? = & # @ % %2e %2f %25 \ \. \Q \E
  [ ] ( ) (?i) {2} | ^ $ + .* " ' < > ü ß xn-- https:// regex: match: host= path= port= rule: not scope`.split(/\s+/);
const noise = fc
  .array(fc.oneof({ arbitrary: fc.constantFrom(...PIECES, ' ', '\n'), weight: 30 }, fc.string({ unit: 'binary' })))
  .map((pieces) => pieces.join(''));

/** The result, or undefined after a refusal. Any error but a plain one of our own fails the test. */
function unlessRefused<T>(run: () => T) {
  try {
    return run();
  } catch (error) {
    expect((error as Error).constructor, String(error)).toBe(Error);
    return undefined;
  }
}

test('any text is refused or becomes a rule that is stable, exports and imports back', async () => {
  const start = fc.constantFrom('', 'a.test', 'https://a.test/', '10.0.0.1', 'regex: https://a\\.test', 'match: host=');
  await fc.assert(
    fc.property(fc.constantFrom('include', 'exclude'), start, noise, (effect, head, tail) => {
      const rule = unlessRefused(() => normalizeRule({ effect, text: head + tail }));
      if (!rule) return;
      expect(normalizeRule(rule)).toEqual(rule);
      expect(previewScopeImport(exportScopeList([rule])).rules).toEqual([rule]);
      expect(JSON.parse(exportBurpScope([rule]).json)).toHaveProperty('target.scope');
    }),
    seeded(3000),
  );
});

test('any text gets a verdict, and the same one from the cache', async () => {
  const rules = ['*.b.test', 'a.test/a', '10.0.0.0/8', '!a.test/a/example', '!regex: .*scope.*'];
  const warm = scopeOf(...rules);
  const start = fc.constantFrom('', 'http://', 'https://a.test', 'https://a.test/a/', 'https://a.b.test', 'http://10.');
  await fc.assert(
    fc.property(start, noise, (head, tail) => {
      expect(warm.includes(head + tail)).toBe(scopeOf(...rules).check(head + tail).inScope);
    }),
    seeded(1500),
  );
});

test.each([
  'In scope\n- a.test, *.b.test\nOut of scope:\nhttps://a.test/x\n',
  '{"target":{"scope":{"include":[{"prefix":"a.test/x"},{"host":"^a$","port":"1"}],"exclude":[{"file":"x"}]}}}',
  '<configuration><context><incregexes>https://a.test/.*</incregexes><excregexes>x</excregexes></context></configuration>',
  'identifier,asset_type,eligible_for_submission\n"a.test,b.test",URL,true\n*.c.test,WILDCARD,false\n',
])('a damaged file is refused or gives canonical rules: %#', async (file) => {
  await fc.assert(
    fc.property(fc.nat(file.length), fc.nat(5), noise, (at, cut, inserted) => {
      const preview = unlessRefused(() => previewScopeImport(file.slice(0, at) + inserted + file.slice(at + cut)));
      expect(preview?.rules.map(normalizeRule)).toEqual(preview?.rules);
    }),
    seeded(600),
  );
});
