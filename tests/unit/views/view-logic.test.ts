import { afterEach, expect, test, vi } from 'vitest';
import { listedTools } from '../../../lib/catalog/index.ts';
import { formatTime, fromTimeInput, toTimeInput } from '../../../lib/client/format.ts';
import { rowWindow } from '../../../lib/client/row-window.ts';
import { readRules } from '../../../lib/client/rules-form.ts';
import { changeTools, sharedApproval } from '../../../lib/client/tool-settings.ts';
import { applyUpdate, interleave } from '../../../lib/client/transcript.ts';

afterEach(() => vi.unstubAllEnvs());

test.each([3, 100_000, 5_000_000])('the last of %i rows can be scrolled to, and is loaded', (total) => {
  const { height } = rowWindow(total, 42, 0, 600);
  const { first, end, range } = rowWindow(total, 42, Math.max(0, height - 600), 600);
  expect(end).toBe(total);
  expect(end - first).toBeLessThan(30);
  expect(range.offset).toBeLessThanOrEqual(first);
  expect(range.offset + range.limit).toBeGreaterThanOrEqual(end);
});

test('an update keeps earlier items, and local results stay where they were run', () => {
  const [a, b, c, x, y] = ['a', 'b', 'c', 'x', 'y'].map((id) => ({ id }));
  const items = applyUpdate([a, { id: 'partial' }], { from: 1, items: [b, c] });
  expect(items[0]).toBe(a);
  const locals = [x, y].map((item) => ({ position: 1, item }));
  expect(interleave(items, locals).map(({ item }) => item.id)).toEqual(['a', 'x', 'y', 'b', 'c']);
});

test('setting a group to Act leaves locked tools asking, and defaults are not stored', () => {
  const acting = changeTools({}, listedTools, { approval: 'act' });
  expect(Object.keys(acting)).toEqual(listedTools.filter(({ tier }) => tier === 'gated').map(({ name }) => name));
  expect([sharedApproval({}, listedTools), sharedApproval(acting, listedTools)]).toEqual([undefined, 'act']);
  expect(changeTools(changeTools({}, listedTools, { enabled: false }), listedTools, { enabled: true })).toEqual({});
});

test('times are shown and read in the local zone', () => {
  vi.stubEnv('TZ', 'Asia/Kolkata');
  const at = Date.parse('2026-03-04T09:02:00Z');
  expect([formatTime(at), fromTimeInput(toTimeInput(at))]).toEqual(['2026-03-04 14:32:00', at]);
});

test.each([
  [{ requestsPerSecond: '0' }, 'above zero'],
  [{ identifyingHeader: 'no colon' }, '"Name: value"'],
  [{ dailyFrom: '09:00' }, 'both ends'],
  [{ notBefore: '2026-03-05T09:00', notAfter: '2026-03-04T09:00' }, 'end after it starts'],
])('rules of engagement with %j are refused', (fields, cause) => {
  const form = { requestsPerSecond: '10', inFlightPerHost: '4', maxRequests: '1000', ...fields };
  expect(() => readRules((name) => form[name] ?? '')).toThrow(cause);
});
