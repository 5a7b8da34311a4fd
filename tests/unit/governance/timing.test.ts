import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { DEFAULT_RULES, newEngagement } from '../../../lib/core/engagement.ts';
import { Expired } from '../../../lib/core/errors.ts';
import { Pacer } from '../../../lib/core/pacer.ts';
import { Approvals } from '../../../lib/engine/dispatch/approvals.ts';
import { State } from '../../../lib/engine/state.ts';

const { signal } = new AbortController();

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function turns(pacer, hosts) {
  const start = performance.now();
  const times = Promise.all(
    hosts.map((host) => pacer.turn(host, signal).then(() => Math.round(performance.now() - start))),
  );
  await vi.runAllTimersAsync();
  return times;
}

test('turns are evenly spaced across hosts, and a rest saves up no burst', async () => {
  const pacer = new Pacer(() => DEFAULT_RULES);
  expect(await turns(pacer, ['a', 'b', 'a'])).toEqual([0, 100, 200]);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(await turns(pacer, ['a', 'a', 'a'])).toEqual([0, 100, 200]);
});

test('a rate too fine for timers still holds on average', async () => {
  const times = await turns(new Pacer(() => ({ ...DEFAULT_RULES, requestsPerSecond: 4000 })), Array(401).fill('a'));
  expect(times.at(-1)).toBeGreaterThanOrEqual(99);
  expect(times.at(-1)).toBeLessThanOrEqual(101);
});

test('a back-off doubles, follows Retry-After, ends with a success, and spares other hosts', async () => {
  const pacer = new Pacer(() => DEFAULT_RULES);
  const after = async (status, headers = []) => {
    pacer.observe('busy', { status, headers });
    return turns(pacer, ['busy', 'other']);
  };
  expect(await after(429)).toEqual([1000, 0]);
  expect((await after(503))[0]).toBe(2000);
  expect((await after(429, [['Retry-After', '30']]))[0]).toBe(30_000);
  await after(200);
  expect((await after(429))[0]).toBe(1000);
});

test('a very long Retry-After is explained rather than waited out', async () => {
  const pacer = new Pacer(() => DEFAULT_RULES);
  pacer.observe('busy', { status: 503, headers: [['Retry-After', '3600']] });
  await expect(pacer.turn('busy', signal)).rejects.toThrow('no requests until');
});

test('a place that was given up while waiting goes to the next in line', async () => {
  const pacer = new Pacer(() => ({ ...DEFAULT_RULES, inFlightPerHost: 1 }));
  const first = await pacer.enter('a', signal);
  const impatient = new AbortController();
  const [second, third] = [pacer.enter('a', impatient.signal), pacer.enter('a', signal)];
  impatient.abort(new Error('Stop'));
  first[Symbol.dispose]();
  await expect(second).rejects.toThrow('Stop');
  await expect(third).resolves.toBeDefined();
});

test('an unanswered card expires after ten minutes', async () => {
  const state = new State(newEngagement('Test', ''));
  const answer = new Approvals(state).ask({ concerns: [] }, signal).catch((error) => error);
  await vi.advanceTimersByTimeAsync(599_999);
  expect(state.current.approvals).toHaveLength(1);
  await vi.advanceTimersByTimeAsync(1);
  expect(await answer).toBeInstanceOf(Expired);
  expect(state.current.approvals).toEqual([]);
});
