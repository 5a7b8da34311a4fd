import browser from 'webextension-polyfill';

/** What the tester pointed at. */
export interface Pointed {
  /** The page or frame that it is in. */
  pageUrl: string;
  /** An image's source, or else a link's address. */
  targetUrl?: string;
  selection?: string;
}

const MENU = 'send-to-sidescope';

/** The right-click item and the keyboard shortcut. Both open the side panel. */
export function onSendGesture(listener: (pointed: Pointed) => void): void {
  browser.runtime.onInstalled.addListener(() => {
    void browser.contextMenus.removeAll().then(() =>
      browser.contextMenus.create({
        id: MENU,
        title: 'Send to Sidescope',
        contexts: ['page', 'frame', 'link', 'image', 'selection'],
        documentUrlPatterns: ['http://*/*', 'https://*/*'],
      }),
    );
  });

  const send = (tab: browser.Tabs.Tab | undefined, pointed: Pointed): void => {
    // Nothing may be awaited first, or the gesture that allows this is gone.
    if (tab?.windowId !== undefined) chrome.sidePanel.open({ windowId: tab.windowId }).catch(console.error);
    listener(pointed);
  };
  browser.contextMenus.onClicked.addListener(({ frameUrl, pageUrl, linkUrl, srcUrl, selectionText }, tab) => {
    send(tab, { pageUrl: frameUrl ?? pageUrl ?? '', targetUrl: srcUrl ?? linkUrl, selection: selectionText });
  });
  browser.commands.onCommand.addListener((_, tab) => send(tab, { pageUrl: tab?.url ?? '' }));
}
