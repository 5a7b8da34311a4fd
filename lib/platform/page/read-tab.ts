import type { HeldCookie } from '../../core/page/held.ts';
import { type DebugEvent, type DebugSession, listenToTab, sendCommand } from '../debugger.ts';
import { answered } from './evaluate.ts';

export async function browserCookies(tabId: number, url: string): Promise<HeldCookie[]> {
  const { cookies } = await answered(sendCommand({ tabId }, 'Network.getCookies', { urls: [url] }));
  return cookies.map(({ name, value, domain, path, session, expires, httpOnly, secure, sameSite }) => ({
    name,
    value,
    domain,
    path,
    expires: session ? undefined : expires * 1000,
    flags: { httpOnly, secure, sameSite },
  }));
}

/** The browser keeps what a document has logged, and tells it all again to whoever starts listening. */
export async function replayLog(
  tabId: number,
  hear: (session: DebugSession, event: DebugEvent) => void,
): Promise<void> {
  const session = { tabId };
  using _ = listenToTab(tabId, hear);
  try {
    await answered(Promise.all([sendCommand(session, 'Runtime.enable'), sendCommand(session, 'Log.enable')]));
  } finally {
    void Promise.allSettled([sendCommand(session, 'Runtime.disable'), sendCommand(session, 'Log.disable')]);
  }
}

/** A JPEG in Base64. */
export async function screenshot(tabId: number): Promise<string> {
  const session = { tabId };
  // A tab in the background draws nothing unless something is watching it.
  await answered(sendCommand(session, 'Page.startScreencast', { maxWidth: 16, maxHeight: 16 }));
  try {
    return (await answered(sendCommand(session, 'Page.captureScreenshot', { format: 'jpeg', quality: 70 }))).data;
  } finally {
    sendCommand(session, 'Page.stopScreencast').catch(() => {});
  }
}
