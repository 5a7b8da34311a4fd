import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CUSTOM_CHECK_EXAMPLE, parseCustomCheck } from '../../../lib/core/checks/custom.ts';
import { BUILT_IN_CHECKS } from '../../../lib/core/checks/index.ts';
import { PassiveScanner } from '../../../lib/core/checks/scanner.ts';
import { Vault } from '../../../lib/core/secrets/vault.ts';
import { exchange, expectHighlightsStand, html, json, page, RANDOM, scannerOf, script, SIGNED_IN } from './builders.ts';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const written = (changes) => JSON.stringify({ ...JSON.parse(CUSTOM_CHECK_EXAMPLE), ...changes });
const custom = (...conditions) => parseCustomCheck(written({ id: 'mine', conditions }));
const ids = (observations) => observations.map(({ cause }) => cause.check);

test('every built-in check has an id of its own, tests and a line in the manual', () => {
  const tests = readdirSync(import.meta.dirname)
    .map(read)
    .join();
  const manual = read('../../../docs/checks.md');
  expect(new Set(BUILT_IN_CHECKS.map(({ id }) => id)).size).toBe(BUILT_IN_CHECKS.length);
  const lacking = BUILT_IN_CHECKS.filter(
    ({ id }) => !tests.includes(`testCheck('${id}'`) || !manual.includes(`\`${id}\``),
  );
  expect(lacking).toEqual([]);
});

test('cookies whose names differ only by a hash are one cause', () => {
  const lines = ['sess_0a1b2c3d4e5f6a7b', 'sess_9f8e7d6c5b4a3f2e', 'sid'].map((name) => `${name}=${RANDOM}`);
  const observations = scannerOf().inspect(exchange({ headers: { 'Set-Cookie': lines } }));
  const causes = observations.map(({ cause }) => cause).filter(({ check }) => check === 'cookie-no-httponly');
  expect(causes.map(({ key }) => key)).toEqual(['sess_*', 'sid']);
});

test("of an audit's probe, only errors and echoes are judged", () => {
  const answer = { body: html('You have an error in your SQL syntax'), headers: { 'Set-Cookie': `sid=${RANDOM}` } };
  const found = (resourceType) => ids(scannerOf().inspect(exchange({ ...answer, source: 'agent', resourceType })));
  expect(found('fetch')).toContain('cookie-no-httponly');
  expect(found('probe')).not.toContain('cookie-no-httponly');
  const failure = { ...answer, status: 500, source: 'agent', resourceType: 'probe' };
  expect(ids(scannerOf().inspect(exchange(failure)))).toEqual(['database-error']);
});

test('a repeated body gives the same result, and one that differs by a byte is read afresh', () => {
  const scanner = scannerOf();
  const bundle = (name) => exchange(script(`${'run();'.repeat(2000)}${name}="${RANDOM}";${'run();'.repeat(2000)}`));
  const results = ['apiSecret', 'apiSecret', 'apiSecreX'].map((name) => ids(scanner.inspect(bundle(name))));
  expect(results).toEqual([['hard-coded-secret'], ['hard-coded-secret'], []]);
});

test('a check that throws is reported, and the others still run', () => {
  const lens = {
    text: (text) => text,
    url: () => {
      throw new Error('No lens.');
    },
    headers: (headers) => headers,
  };
  const scanner = new PassiveScanner([custom({ part: 'url', matches: 'a' })], lens);
  expect(ids(scanner.inspect(exchange()))).toContain('csp-missing');
  expect(scanner.failures).toEqual(new Map([['mine', 'No lens.']]));
});

describe('a retest', () => {
  const POLICY = { 'Content-Security-Policy': "default-src 'self'" };
  const cookie = (attributes) => ({ headers: { 'Set-Cookie': `sid=${RANDOM}; ${attributes}` } });
  const trace = page('goroutine 1 [running]:', { status: 500 });
  const listing = { url: '/up/', body: html('<a href=a>a</a>', 'Index of /up/'), sent: SIGNED_IN };
  const form = '<form method=post action=/email><input name=to></form>';
  const signedIn = (content) => page(content, { sent: SIGNED_IN });

  test.each([
    ['csp-missing', '', {}, {}, 'still present'],
    ['csp-missing', '', {}, { headers: POLICY }, 'fixed'],
    ['csp-missing', '', {}, { status: 302, headers: POLICY }, 'inconclusive'],
    ['csp-missing', '', {}, page('<input type=password>', { headers: POLICY }), 'inconclusive'],
    ['csp-missing', '', {}, { body: html('', 'Not found'), headers: POLICY }, 'inconclusive'],
    ['csp-missing', '', {}, { response: undefined }, 'inconclusive'],
    [
      'csp-unsafe-inline',
      '',
      { headers: { 'Content-Security-Policy': "script-src 'unsafe-inline'" } },
      {},
      'inconclusive',
    ],
    ['cookie-no-httponly', 'sid', cookie(''), cookie('HttpOnly'), 'fixed'],
    ['cookie-no-httponly', 'sid', cookie(''), {}, 'inconclusive'],
    ['stack-trace', 'Go', trace, { status: 500 }, 'fixed'],
    ['stack-trace', 'Go', trace, { status: 502 }, 'inconclusive'],
    ['stack-trace', 'Go', trace, { status: 500, incomplete: 'cut' }, 'inconclusive'],
    ['directory-listing', '', listing, { status: 404 }, 'fixed'],
    ['directory-listing', '', listing, { status: 403 }, 'inconclusive'],
    ['password-hash-exposed', '', json({ password: 'ab'.repeat(16) }), json({ error: 'Expired' }), 'inconclusive'],
    ['secret-in-url', 'jwt', { url: `/?jwt=${RANDOM}` }, { url: `/?jwt=${RANDOM}` }, 'inconclusive'],
    ['form-no-csrf-token', '', signedIn(form), signedIn(''), 'inconclusive'],
    ['form-no-csrf-token', '', signedIn(form), signedIn(form), 'inconclusive'],
    ['deleted', '', {}, {}, 'inconclusive'],
  ])('%#: of %s', (check, key, before, now, verdict) => {
    const fresh = exchange({ ...now, source: 'agent' });
    expect(scannerOf().recheck({ check, key }, exchange(before), fresh)).toMatchObject({ verdict });
  });
});

describe('a custom check', () => {
  test('the example flags its header, and is retested', () => {
    const scanner = scannerOf([parseCustomCheck(CUSTOM_CHECK_EXAMPLE)]);
    const flawed = exchange(json({}, { headers: { 'X-Debug-Token': 'abc' } }));
    const [{ cause, evidence }] = scanner.inspect(flawed);
    expect(evidence[0].highlights).toEqual([{ part: 'response.headers', text: 'X-Debug-Token:' }]);
    expect(scanner.inspect(exchange(json({})))).toEqual([]);
    expect(scanner.recheck(cause, flawed, exchange(json({}))).verdict).toBe('fixed');
  });

  test('cannot test a guess at a secret, and marks only real text', () => {
    const leaky = exchange(json({ note: `was ${RANDOM} once` }, { sent: SIGNED_IN }));
    const vault = new Vault([]);
    vault.learn(leaky);
    const run = (condition) => new PassiveScanner([custom(condition)], vault.lens).inspect(leaky);
    for (const part of ['request.headers', 'response.body']) {
      expect(run({ part, matches: RANDOM.slice(0, 4) })).toEqual([]);
      expect(run({ part, lacks: RANDOM.slice(0, 4) })).toHaveLength(1);
    }
    const around = run({ part: 'response.body', matches: 'was .* once' });
    expect(around[0].evidence[0].highlights).toHaveLength(2);
    expectHighlightsStand(leaky, around);
  });

  test('finds nothing lacking in a part that was not recorded whole', () => {
    const scanner = scannerOf([custom({ part: 'response.body', lacks: 'footer' })]);
    expect(scanner.inspect(exchange(json({}, { incomplete: 'cut' })))).toEqual([]);
  });

  test.each([
    ['{"id": ', /not valid JSON/],
    [written({ id: 'csp-missing' }), /^id: A built-in check has this id/],
    [written({ severity: 'dire' }), /^severity: Use one of critical, high/],
    [written({ remedy: undefined }), /^remedy: It is missing/],
    [written({ code: 'run()' }), /Remove or respell "code"/],
    [written({ conditions: [{ part: 'url' }] }), /^conditions\[0\]: Give either/],
    [written({ conditions: [{ part: 'url', matches: '(?=a)' }] }), /^conditions\[0\]\.matches: .*RE2/],
  ])('%#: a mistake is named with its place', (text, message) => {
    expect(() => parseCustomCheck(text)).toThrow(message);
  });
});
