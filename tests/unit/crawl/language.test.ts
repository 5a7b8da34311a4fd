import { expect, test } from 'vitest';
import { withoutLanguageChange } from '../../../lib/core/crawl/language.ts';
import { exchange } from '../access/builders.ts';

test.each([
  ['lang=en-US; sid=1', ['sid=2']],
  // A site may redirect until the visitor has one.
  ['sid=1', ['lang=nl-NL; Path=/', 'sid=2']],
])('a crawl that sent %s keeps %j', (sent, kept) => {
  const set = ['lang=nl-NL; Path=/', 'sid=2'].map((line) => ['Set-Cookie', line]);
  const { response } = withoutLanguageChange(exchange('/?lang=nl-NL', [200, '', set], { headers: [['Cookie', sent]] }));
  expect(response.headers.slice(1).map(([, line]) => line)).toEqual(kept);
});
