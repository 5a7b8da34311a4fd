import { expect, test } from 'vitest';
import { DEFAULT_RULES } from '../../../lib/core/engagement.ts';
import { standingLeave } from '../../../lib/core/policy.ts';
import { looksStateChanging } from '../../../lib/core/request/routine.ts';
import { closedBecause } from '../../../lib/core/time-window.ts';
import { parseServerUrl } from '../../../lib/engine/link/server-address.ts';

const runs = (situation) =>
  standingLeave({ hasConcerns: false, routine: false, setting: undefined, ...situation }) !== undefined;

test.each([
  // tier, setting, then whether it runs in manual, smart and autonomous mode
  ['allow', undefined, [true, true, true]],
  ['allow', 'ask', [false, true, true]],
  ['gated', undefined, [false, false, true]],
  ['gated', 'act', [true, false, true]],
  ['locked', 'act', [false, false, false]],
])('a tool that is %s and set to %s', (tier, approval, expected) => {
  const inEachMode = (more) =>
    ['manual', 'smart', 'autonomous'].map((mode) => runs({ tier, mode, setting: { approval }, ...more }));
  expect(inEachMode({})).toEqual(expected);
  expect(inEachMode({ hasConcerns: true, routine: true })).toEqual([false, false, false]);
});

test('a routine read runs in smart mode, and not in manual', () => {
  expect(['manual', 'smart'].map((mode) => runs({ tier: 'gated', mode, routine: true }))).toEqual([false, true]);
});

test.each([
  '/logout',
  '/abmelden',
  '/admin/impersonate/5',
  '/unfollow?user=3',
  '/coupons/7/redeem',
  '/auth/sign-out',
  '/user/logOff.do',
  '/items/4/delete',
  '/doku.php?do=logout',
  '/api/removeItem',
  '/%64elete/4',
  '/graphql?query=mutation%7Bx%7D',
  '/cart?action=add',
])('%s looks state-changing', (path) => expect(looksStateChanging(`https://app.example.test${path}`)).toBe(true));

test.each(['/api/orders/12', '/settings', '/address', '/assets/app.js', '/blog/posts?page=2', '/payments'])(
  '%s looks like a read',
  (path) => expect(looksStateChanging(`https://delete.example.test${path}`)).toBe(false),
);

test.each([
  ['09:00', '17:00', ['09:00', '16:59'], ['08:59', '17:00']],
  ['22:00', '06:00', ['22:00', '00:00', '05:59'], ['06:00', '21:59']],
])('daily hours from %s to %s', (from, until, open, closed) => {
  const at = (time) => closedBecause({ ...DEFAULT_RULES, dailyHours: { from, until } }, new Date(`2027-03-01T${time}`));
  for (const time of open) expect(at(time)).toBeUndefined();
  for (const time of closed) expect(at(time)).toContain(from);
});

test('the dates of an engagement bound its sending', () => {
  const at = (time) => closedBecause({ ...DEFAULT_RULES, notBefore: 1000, notAfter: 2000 }, new Date(time));
  expect([999, 1000, 2000, 2001].map(at)).toEqual([
    expect.stringContaining('starts'),
    undefined,
    undefined,
    expect.stringContaining('ended'),
  ]);
});

test('plain HTTP is only for an agent server on this machine', () => {
  expect(
    [' 127.0.0.1:9080 ', 'HTTP://localhost:9080/', 'http://[::1]:1', 'https://agent.example.test/team/'].map(
      parseServerUrl,
    ),
  ).toEqual(['http://127.0.0.1:9080', 'http://localhost:9080', 'http://[::1]:1', 'https://agent.example.test/team']);
  for (const url of [
    'http://agent.example.test',
    'http://127.0.0.1.example.test',
    'http://localhost@agent.example.test',
    'ftp://localhost',
    '',
  ]) {
    expect(() => parseServerUrl(url)).toThrow(/Plain HTTP|Write the address/);
  }
});
