import browser from 'webextension-polyfill';

export interface Tab {
  id: number;
  /** Empty for a page that is not on the web. */
  url: string;
}

export async function listTabs(): Promise<Tab[]> {
  const tabs = await browser.tabs.query({});
  return tabs.flatMap(({ id, url = '' }) => (id === undefined ? [] : [{ id, url }]));
}

export async function tabUrl(tabId: number): Promise<string> {
  const tab = await browser.tabs.get(tabId).catch(() => undefined);
  return tab?.url ?? '';
}

/** Fires when a tab's page has changed, and when it has finished loading. */
export function onTabNavigated(listener: (tabId: number) => void): void {
  browser.tabs.onUpdated.addListener((tabId, { url, status }) => {
    if (url !== undefined || status !== undefined) listener(tabId);
  });
}

export async function openBlankTab(): Promise<number> {
  const { id } = await browser.tabs.create({ url: 'about:blank' });
  if (id === undefined) throw new Error('The browser could not open a tab.');
  return id;
}

/** Resolves when the page has loaded, or failed to. */
export async function navigateTab(tabId: number, url: string): Promise<void> {
  const loaded = Promise.withResolvers<void>();
  const listener = (id: number, { status }: browser.Tabs.OnUpdatedChangeInfoType, tab: browser.Tabs.Tab): void => {
    if (id === tabId && status === 'complete' && tab.url?.startsWith('http')) loaded.resolve();
  };
  browser.tabs.onUpdated.addListener(listener);
  try {
    await browser.tabs.update(tabId, { url });
    await loaded.promise;
  } finally {
    browser.tabs.onUpdated.removeListener(listener);
  }
}
