import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LateStart } from '../../../lib/engine/capture/late-start.ts';

const silent = { addListener: () => {}, removeListener: () => {} };
beforeEach(() => void vi.stubGlobal('chrome', { webRequest: new Proxy({}, { get: () => silent }) }));
afterEach(() => vi.useRealTimers());

test('a tab that is not yet attached stops being recorded when recording is turned off', async () => {
  vi.useFakeTimers();
  const add = vi.fn();
  const workspace = { engagement: { recording: true }, scope: { includes: () => true }, history: { add } };
  const late = new LateStart(1, workspace as never, () => {});
  for (const url of ['https://shop.test/on', 'https://shop.test/off']) {
    const request = { tabId: 1, type: 'script', method: 'GET', url, startedAt: 0, endedAt: 0, headers: [] };
    late.started(request);
    late.ended(request);
    workspace.engagement.recording = false;
  }
  await vi.runAllTimersAsync();
  expect(add.mock.calls.map(([{ request }]) => request.url)).toEqual(['https://shop.test/on']);
});
