/** It can show on a locked screen, so it says nothing of the target. The badge calls too, so a failure is let go. */
export function callTester(id: string): Disposable {
  const shown = chrome.notifications.create(id, {
    type: 'basic',
    iconUrl: '/icon/128.png',
    title: 'Sidescope needs your help',
    message: 'The agent has asked you to do something.',
    requireInteraction: true,
  });
  shown.catch(() => {});
  return { [Symbol.dispose]: () => void shown.then(() => chrome.notifications.clear(id)).catch(() => {}) };
}
