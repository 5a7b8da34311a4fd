import { expect, test } from 'vitest';
import { withoutSettings } from '../../../lib/core/scan/absorbable.ts';
import { exchange } from '../access/builders.ts';

test.each([
  ['query:q', ['i_like_tea=e41b09c27d5a8f36']],
  ['cookie:i_like_tea', []],
])("after a probe of %s, a user's jar takes %j", (point, kept) => {
  const set = ['i_like_tea=e41b09c27d5a8f36', 'theme=dark'].map((line) => ['Set-Cookie', line]);
  const value = "'%20AND%2016857-7097=9760%20AND%20'a'%20LIKE%20'a";
  const probed = exchange('/', [200, '', set], { headers: [['Cookie', `i_like_tea=${value}`]] });
  const { response } = withoutSettings(probed, [{ point, value }]);
  expect(response.headers.slice(1).map(([, line]) => line)).toEqual(kept);
});
