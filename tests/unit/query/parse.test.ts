import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { QUERY_FIELDS } from '../../../lib/core/query/fields.ts';
import { parseQuery, QueryError } from '../../../lib/core/query/parse.ts';
import type { Query } from '../../../lib/core/query/query.ts';

const NOW = Date.UTC(2030, 0, 10);

function show(query: Query): string {
  if ('parts' in query) return `${query.kind}(${query.parts.map(show).join(', ')})`;
  if (query.kind === 'not') return `not(${show(query.part)})`;
  if (query.kind === 'status') return `${query.min}..${query.max}`;
  if (query.kind === 'since') return `${(NOW - query.time) / 60_000} minutes ago`;
  return `${query.field}${'literal' in query.needle ? `=${query.needle.literal}` : `~${query.needle.pattern.source}`}`;
}

function failure(text: string): QueryError | undefined {
  try {
    parseQuery(text);
    return undefined;
  } catch (error) {
    if (error instanceof QueryError) return error;
    throw error;
  }
}

test.each([
  [' ', 'and()'],
  ['HOST:Shop.test  method:POST', 'and(host=shop.test, method=post)'],
  ['a b OR c and d or e', 'or(and(anywhere=a, anywhere=b), and(anywhere=c, anywhere=d), anywhere=e)'],
  ['-(tag:a OR(tag:b)) NOT c', 'and(not(or(tag=a, tag=b)), not(anywhere=c))'],
  ['not found order', 'and(anywhere=not, anywhere=found, anywhere=order)'],
  [String.raw`body:"say \"hi\" C:\tmp \\"`, 'body=say "hi" c:\\tmp \\'],
  [String.raw`body:~"Ord-\d+ \"x"`, String.raw`body~Ord-\d+ \"x`],
  ['(path:~^/(a|b)$)', 'path~^/(a|b)$'],
  ['(alert(1))', 'anywhere=alert(1)'],
  ['"OR" "-1" "stauts:200"', 'and(anywhere=or, anywhere=-1, anywhere=stauts:200)'],
  ['host:localhost:3000', 'host=localhost:3000'],
  ['status:404', '404..404'],
  ['status:5XX', '500..599'],
  ['status:40x', '400..409'],
  ['status:>=400', '400..Infinity'],
  ['status:>400', '401..Infinity'],
  ['status:<400', '1..399'],
  ['status:200-299', '200..299'],
  ['status:0', '0..0'],
  ['since:15m', '15 minutes ago'],
  ['since:2H', '120 minutes ago'],
  ['since:3d', '4320 minutes ago'],
  ['since:2030-01-09T23:00Z', '60 minutes ago'],
  ['since:"2030-01-10 01:00:00+02:00"', '60 minutes ago'],
])('%s', (text, expected) => {
  expect(show(parseQuery(text, NOW))).toBe(expected);
});

test.each([
  'https://a.test/x?y=1',
  '{{secret:3}}',
  'localhost:3000',
  'a.test:8443',
  'content-type:json',
  '12:30',
  '/a?b=c:d',
])('%s is a value', (text) => {
  expect(show(parseQuery(text))).toBe(`anywhere=${text}`);
});

test('a date with no zone is local midnight', () => {
  expect(parseQuery('since:2030-01-31')).toEqual({ kind: 'since', time: new Date(2030, 0, 31).getTime() });
});

test.each([
  ['order:1003', 0, /no such field. To look for 1003 everywhere, write only 1003/],
  ['host:a stauts:200', 7, /character 8 \(stauts:200\).*no such field.*status:/],
  ['req.headers:x', 0, /req\.header:/],
  ['status:ok', 7, /404, 5xx, >=400/],
  ['status: 200', 0, /value is missing/],
  ['body:""', 0, /value is missing/],
  ['status:(200 OR 404)', 7, /status:a OR status:b/],
  ['since:yesterday', 6, /15m, 2h, 3d/],
  ['since:2030-02-30', 6, /date/],
  ['a body:"b', 7, /never closed/],
  ['"role":"admin"', 5, /closing quote/],
  ['a (b', 2, /never closed/],
  ['a b)', 3, /closes nothing/],
  ['a OR', 4, /at its end.*term is missing/],
  ['()', 1, /term is missing/],
  ['body:~"(a"', 5, /missing closing \)/],
  ['body:~"a(?=b)"', 5, /no look-around/],
  [`${'('.repeat(5000)}a`, 33, /32 levels/],
  [`${'-'.repeat(5000)}a`, 33, /32 levels/],
  [`~${'a'.repeat(600)} `.repeat(2), 602, /1000 characters in all/],
  ['~a '.repeat(17), 48, /16 regular expressions/],
  ['a'.repeat(1_000_000), 10_000, /10000 characters/],
])('error %# points at the place and says what is allowed', (text, position, message) => {
  expect(failure(text)).toMatchObject({ position, message: expect.stringMatching(message) });
});

test('any text gives a query, or an error with a place in it', async () => {
  const pieces = [
    ...QUERY_FIELDS.map(({ name }) => `${name}:`),
    ' ',
    ' ',
    'OR',
    'AND',
    '5xx',
    '2h',
    '(?i)',
    '{9}',
    ...Array.from('()"\\~-:*[]|a1'),
  ];
  const text = fc.array(
    fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary', maxLength: 2 })),
  );
  const property = fc.property(text, (parts) => {
    const position = failure(parts.join(''))?.position ?? 0;
    expect(position >= 0 && position <= parts.join('').length).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 5000 });
});

test('any text can be searched for by quoting it', async () => {
  const property = fc.property(fc.stringMatching(/^[a-z ()"\\~:-]+$/), (value) => {
    expect(show(parseQuery(`url:${JSON.stringify(value)}`))).toBe(`url=${value}`);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
