/*
 * An extension may have one offscreen document, which does what a service worker cannot.
 * The two talk over broadcast channels: a second listener for ports would hide the worker's end from the views.
 */

let opening: Promise<void> | undefined;

async function open(): Promise<void> {
  if (await chrome.offscreen.hasDocument()) return;
  const justification = 'Runs approved scripts, and sends requests to a site whose certificate the tester accepted.';
  await chrome.offscreen.createDocument({ url: '/fetch-page.html', reasons: ['WORKERS'], justification });
}

export function openHiddenPage(): Promise<void> {
  return (opening ??= open().finally(() => (opening = undefined)));
}

export function openChannel(name: string): BroadcastChannel & Disposable {
  const channel = new BroadcastChannel(name);
  return Object.assign(channel, { [Symbol.dispose]: () => channel.close() });
}
