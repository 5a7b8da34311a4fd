import { sleep } from '../../core/waiting.ts';
import { attach, type DebugEvent, type DebugSession, sendCommand } from '../debugger.ts';
import { setTabRules, tabsWithRules } from './tab-rules.ts';

const HOST_PAGE = '/agent-tab.html';
const LOAD_LOOKS = 500;
const LOOK_MS = 20;
/** The browser gives a busy worker two seconds to end. */
const LAST_REQUEST_MS = 5000;

export interface HostListener {
  onEvent(session: DebugSession, event: DebugEvent): void;
  /** The tab was closed, or the debugger was taken from it. */
  onLost(): void;
}

const listeners = new Map<number, HostListener>();
/** While a tab is being made, its id is not known, so it would look like a leftover. */
const creations = new Set<Promise<unknown>>();

/** Who drives a tab, if it is one of this worker's own. */
export function hostListener(tabId: number): HostListener | undefined {
  return listeners.get(tabId);
}

async function hostTabIds(): Promise<number[]> {
  const pages = await chrome.runtime.getContexts({ documentUrls: [chrome.runtime.getURL(HOST_PAGE)] });
  return pages.map(({ tabId }) => tabId);
}

/** Opens the extension's page that holds a fenced frame, behind the tester's tab and with the debugger attached. */
export async function openHostTab(listener: HostListener): Promise<number> {
  const creation = chrome.tabs.create({ url: HOST_PAGE, active: false }).then(({ id }) => {
    if (id === undefined) throw new Error('The browser could not open a tab.');
    listeners.set(id, listener);
    return id;
  });
  creations.add(creation);
  const tabId = await creation.finally(() => creations.delete(creation));
  try {
    for (let look = 0; look < LOAD_LOOKS && (await chrome.tabs.get(tabId)).status !== 'complete'; look++)
      await sleep(LOOK_MS);
    await Promise.all([attach(tabId), chrome.tabs.update(tabId, { autoDiscardable: false, muted: true })]);
    return tabId;
  } catch (error) {
    await closeHostTab(tabId);
    throw error;
  }
}

export async function closeHostTab(tabId: number): Promise<void> {
  // It rejects only for a tab that has gone.
  await chrome.tabs.remove(tabId).catch(() => {});
  listeners.delete(tabId);
  // Rules that stay are found again as leftovers.
  setTimeout(() => void setTabRules(tabId, []).catch(() => {}), LAST_REQUEST_MS);
}

/** Closes the tabs of an earlier worker. Their requests have been waiting, unsent, since it ended. */
export async function closeLeftoverTabs(): Promise<void> {
  const found = [...new Set([...(await hostTabIds()), ...(await tabsWithRules())])];
  await Promise.allSettled(creations);
  await Promise.all(found.filter((id) => !listeners.has(id)).map(closeHostTab));
}

/** For a request of such a leftover tab, which would otherwise be let go when the tab closes. */
export function refuseRequest(session: DebugSession, requestId: string): Promise<unknown> {
  // It rejects only for a request that has ended.
  return sendCommand(session, 'Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(() => {});
}

export async function showTab(tabId: number): Promise<void> {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}
