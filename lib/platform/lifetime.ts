import browser from 'webextension-polyfill';

const PULSE_MS = 20_000;

/**
 * Chrome ends a worker after 30 s without an extension call, even in mid-stream. A regular call keeps it alive,
 * and the alarm starts it again after a crash or sleep, so that the agent server can always reach it.
 */
export function stayAlive(): void {
  setInterval(() => void browser.runtime.getPlatformInfo(), PULSE_MS);
  // The listeners have nothing to do: an event with a listener starts the worker.
  browser.runtime.onStartup.addListener(() => {});
  browser.alarms.onAlarm.addListener(() => {});
  void browser.alarms.create('revive', { periodInMinutes: 0.5 });
}
