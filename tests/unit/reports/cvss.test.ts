import { expect, test } from 'vitest';
import { scoreCvss } from '../../../lib/core/findings/cvss.ts';

const V3 = 'AV:N/AC:L/PR:L/UI:N/S:U/C:H/I:N/A:N';
const V4 = 'AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N';

test.each([
  [`CVSS:3.1/${V3}`, 6.5, 'medium'],
  ['CVSS:3.0/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N', 6.1, 'medium'],
  ['CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N', 7.5, 'high'],
  ['CVSS:3.1/AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:N/A:N', 3.7, 'low'],
  ['CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:N', 0, 'info'],
  [`CVSS:3.1/${V3}/E:U`, 6, 'medium'],
  [`CVSS:4.0/${V4}`, 9.3, 'critical'],
  [`CVSS:4.0/${V4}/MSI:S/U:Amber`, 10, 'critical'],
])('%s scores %d', (vector, score, severity) => {
  expect(scoreCvss(vector)).toEqual({ vector, score, severity });
});

test.each([
  [V3.toLowerCase(), `CVSS:3.1/${V3}`],
  [` cvss: 3.0 / ${V3.replaceAll('/', ' / ').replaceAll(':', ': ')}/\n`, `CVSS:3.0/${V3}`],
  [`CVSSv3.1 (${V3})`, `CVSS:3.1/${V3}`],
  [`${V3.split('/').toReversed().join('/')}/E:X`, `CVSS:3.1/${V3}`],
  [`${V4}/u:red`, `CVSS:4.0/${V4}/U:Red`],
])('%j is understood', (typed, vector) => {
  expect(scoreCvss(typed).vector).toBe(vector);
});

test.each([
  [' ', 'is empty'],
  ['high', 'not METRIC:VALUE'],
  ['7.5', 'is a score'],
  ['CVSS:3.1/AV:N/AC:L', 'lacks PR, UI, S, C, I, A'],
  [V3.replace('AV:N', 'AV:X'), 'AV is one of N, A, L, P'],
  [`CVSS:4.0/${V4.replace('SI:N', 'SI:S')}`, 'SI:S'],
  [`${V3}/C:L`, 'gives C twice'],
  [`CVSS:3.1/${V3}/AT:N`, 'AT, which version 3.1 does not define'],
  ['AV:N/AC:L/Au:N/C:P/I:P/A:P', 'version 2.0'],
  [V3.repeat(100), 'over 500 characters'],
])('bad vector %# is refused', (typed, cause) => {
  expect(() => scoreCvss(typed)).toThrow(cause);
});
