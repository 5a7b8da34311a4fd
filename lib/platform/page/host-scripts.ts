import type { SiteCookie } from '../../core/identities/stored.ts';
import type { SiteStorage } from '../../core/page/held.ts';

/* These functions are sent as source to the page that holds the fenced frame, or to a keeper. */

/**
 * A credentialless frame has cookies, storage, caches, workers and channels that last only as long as the tab, and
 * that no other tab shares. The sandbox leaves out popups, downloads, dialogs and navigation of the tab itself.
 */
export function addFrame(id: string, url: string, hidden: boolean): Promise<void> {
  if (!('credentialless' in HTMLIFrameElement.prototype))
    throw new Error("This browser cannot keep a page apart from the tester's own cookies. Use Chrome or Chromium.");
  const frame = Object.assign(document.createElement('iframe'), { id, hidden, title: 'The page', src: url });
  frame.setAttribute('credentialless', '');
  frame.setAttribute('sandbox', 'allow-scripts allow-same-origin allow-forms');
  frame.allow = "deferred-fetch-minimal 'none'";
  document.body.append(frame);
  return new Promise((resolve) => frame.addEventListener('load', () => resolve()));
}

export function sendFrameTo(id: string, url: string): void {
  document.querySelector<HTMLIFrameElement>(`#${id}`)?.contentWindow?.location.replace(url);
}

export function showCaption(label: string, address: string): void {
  document.querySelector('#label')?.replaceChildren(label);
  document.querySelector('#address')?.replaceChildren(address);
}

export function canFetch(url: string): Promise<boolean> {
  return fetch(url).then(
    () => true,
    () => false,
  );
}

export function keepCookies(key: string, cookies: SiteCookie[]): void {
  Reflect.set(window, key, cookies);
}

export function fillStorage({ local, session }: SiteStorage): void {
  for (const { name, value } of local) localStorage.setItem(name, value);
  for (const { name, value } of session) sessionStorage.setItem(name, value);
}
