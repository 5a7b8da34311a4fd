import browser from 'webextension-polyfill';
import type { ViewRequest, WorkerMessage } from '../core/worker-api.ts';

export interface CurrentTab {
  id: number;
  windowId: number;
  /** Empty for a page that the extension may not see, such as the browser's own. */
  url: string;
}

/** Returns the function that posts to the worker. */
export function openPort(
  name: string,
  onMessage: (message: WorkerMessage) => void,
  onClose: () => void,
): (request: ViewRequest) => void {
  const port = browser.runtime.connect({ name });
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only our own worker holds the other end
  port.onMessage.addListener((message) => onMessage(message as WorkerMessage));
  port.onDisconnect.addListener(() => {
    // Reading it tells the browser that a failed connection was noticed.
    if (browser.runtime.lastError) console.warn(browser.runtime.lastError.message);
    onClose();
  });
  return (request) => port.postMessage(request);
}

/** Keeps a port open for its name alone. Returns the function that closes it. */
export function holdPort(name: string): () => void {
  const port = browser.runtime.connect({ name });
  return () => port.disconnect();
}

/** Reports this window's active tab now and whenever it changes. Returns the function that ends the watch. */
export function watchCurrentTab(report: (tab: CurrentTab) => void): () => void {
  const look = async (): Promise<void> => {
    const [tab] = await browser.tabs.query({ active: true, currentWindow: true });
    if (tab?.id === undefined || tab.windowId === undefined) return;
    report({ id: tab.id, windowId: tab.windowId, url: tab.url ?? '' });
  };
  const changed = (): void => void look();
  browser.tabs.onActivated.addListener(changed);
  browser.tabs.onUpdated.addListener(changed);
  changed();
  return () => {
    browser.tabs.onActivated.removeListener(changed);
    browser.tabs.onUpdated.removeListener(changed);
  };
}

export function reloadTab(id: number): Promise<void> {
  return browser.tabs.reload(id);
}

/** The browser allows this only straight from a click, with nothing awaited before it. */
export function openSidePanel(windowId: number): Promise<void> {
  return chrome.sidePanel.open({ windowId });
}

/** Opens one of our pages at a section, in the tab that already shows it if there is one. */
export async function openPage(name: 'options' | 'workbench', section = ''): Promise<void> {
  const page = browser.runtime.getURL(`/${name}.html`);
  // With a fragment, even an empty one, a page that is already open does not load again.
  const url = `${page}#${section}`;
  const contexts = await chrome.runtime.getContexts({ contextTypes: ['TAB'] });
  const open = contexts.find(({ documentUrl }) => documentUrl?.startsWith(page));
  if (open === undefined) {
    await browser.tabs.create({ url });
    return;
  }
  await browser.tabs.update(open.tabId, { url, active: true });
  await browser.windows.update(open.windowId, { focused: true });
}

export function copyText(text: string): Promise<void> {
  return navigator.clipboard.writeText(text);
}

export function download(fileName: string, content: Blob): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(content);
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}
