import browser from 'webextension-polyfill';

export interface Badge {
  text: string;
  color: string;
  title: string;
}

const NOTIFICATION = 'approval';

/** With a `tabId` it is that tab's own badge, and `undefined` gives the tab the common one again. */
export async function showBadge(badge: Badge | undefined, tabId?: number): Promise<void> {
  // A tab can close at any moment, and then there is nothing to show it on.
  await Promise.allSettled([
    browser.action.setBadgeText({ tabId, text: badge?.text ?? (tabId === undefined ? '' : null) }),
    browser.action.setTitle({ tabId, title: badge?.title ?? 'Sidescope' }),
    badge && browser.action.setBadgeBackgroundColor({ tabId, color: badge.color }),
  ]);
}

export async function showNotification(title: string, message: string): Promise<void> {
  await chrome.notifications.create(NOTIFICATION, {
    type: 'basic',
    iconUrl: '/icon/128.png',
    title,
    message,
    requireInteraction: true,
  });
}

export async function clearNotification(): Promise<void> {
  await browser.notifications.clear(NOTIFICATION);
}

export function openPanelOnNotificationClick(): void {
  // The panel opens only in the click's own turn, which leaves no time to look a window up.
  let windowId: number | undefined;
  void browser.windows.getLastFocused().then(
    ({ id }) => (windowId = id),
    () => {},
  );
  browser.windows.onFocusChanged.addListener((id) => {
    if (id !== browser.windows.WINDOW_ID_NONE) windowId = id;
  });
  browser.notifications.onClicked.addListener(() => {
    const inTab = (): Promise<unknown> => browser.tabs.create({ url: '/sidepanel.html' });
    void (windowId === undefined ? inTab() : chrome.sidePanel.open({ windowId }).catch(inTab));
  });
}
