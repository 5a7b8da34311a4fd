import type { SignedInTab } from '../core/identities/identities-api.ts';
import type { SiteCookie } from '../core/identities/stored.ts';
import { sendCommand } from './debugger.ts';

const STORED_TEXT = '[localStorage, sessionStorage].flatMap((store) => Object.values(store)).join("\\n").slice(0, 1e6)';

/** The active tabs first, then the latest used. */
export async function tabsByUse(): Promise<SignedInTab[]> {
  const tabs = await chrome.tabs.query({});
  return tabs
    .toSorted((a, b) => Number(b.active) - Number(a.active) || (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0))
    .flatMap(({ id, url = '', title = '' }) => (id === undefined ? [] : [{ id, url, title }]));
}

/** The cookies that an attached tab would send to any of these URLs, `HttpOnly` ones included. */
export async function tabCookies(tabId: number, urls: string[]): Promise<SiteCookie[]> {
  const { cookies } = await sendCommand({ tabId }, 'Network.getCookies', { urls });
  return cookies.map(({ name, value, path, session, expires }) => ({
    name,
    value,
    path,
    ...(!session && { expires: expires * 1000 }),
  }));
}

/** The values in a tab's web storage. Empty where the page has none, as in a sandbox. */
export async function tabStorageText(tabId: number): Promise<string> {
  const { result } = await sendCommand({ tabId }, 'Runtime.evaluate', { expression: STORED_TEXT, silent: true });
  return typeof result.value === 'string' ? result.value : '';
}

/** Drops a site's cookies and web storage without a word to its server, and reloads the tab. */
export async function forgetSignIn(tabId: number, urls: string[]): Promise<void> {
  const { cookies } = await sendCommand({ tabId }, 'Network.getCookies', { urls });
  for (const { name, domain, path, partitionKey } of cookies)
    await sendCommand({ tabId }, 'Network.deleteCookies', { name, domain, path, partitionKey });
  const expression = 'localStorage.clear(); sessionStorage.clear()';
  await sendCommand({ tabId }, 'Runtime.evaluate', { expression, silent: true });
  await chrome.tabs.reload(tabId);
}
