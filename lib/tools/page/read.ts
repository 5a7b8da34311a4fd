import { counted, pageOf, shorten } from '../../core/describe/budget.ts';
import type { PageEvent } from '../../core/page/events.ts';
import type { Handler, Planner } from '../handler.ts';
import type { Snapshot, StorageListing, StoredValue } from './needs.ts';

const same = (line: string): string => line;

export function headline({ title, url }: Pick<Snapshot, 'title' | 'url'>): string {
  return `${shorten(url, 300)}${title && ` ${JSON.stringify(shorten(title, 100))}`}`;
}

export function eventLine({ kind, text }: PageEvent): string {
  return `${kind} ${shorten(text.replace(/\s+/g, ' '), 400)}`;
}

export const listTabs: Handler<'list_tabs'> = async (_, { pages }) => {
  const lines = (await pages.list()).map((tab) => {
    const whose = tab.isOwn ? `yours${tab.identity ? `, as ${tab.identity}` : ''}` : "the tester's";
    return `tab_id ${tab.id} (${whose}) ${headline(tab)}`;
  });
  return pageOf(lines, 0, same).join('\n') || 'No tab is on an in-scope page. navigate_page opens one of your own.';
};

export const snapshotPage: Handler<'snapshot_page'> = async ({ tab_id, find = '', offset = 0 }, { pages }) => {
  const snapshot = await pages.snapshot(tab_id);
  const lines = snapshot.lines.filter((line) => line.toLowerCase().includes(find.toLowerCase()));
  const head = `${headline(snapshot)}${snapshot.isOwn ? '' : " (the tester's tab, to read only)"}`;
  const none = find === '' ? 'The page shows nothing.' : 'No line has that.';
  return `${head}\n${pageOf(lines, offset, same).join('\n') || none}`;
};

function valueLine(kind: string, { name, handle, length, keys }: StoredValue): string {
  const shape = keys.length > 0 ? `, JSON with ${shorten(keys.join(' '), 150)}` : '';
  return `${kind} ${JSON.stringify(shorten(name, 100))} ${handle ? `${handle} ` : ''}(${counted(length, 'char')}${shape})`;
}

function cookieLine(cookie: StorageListing['cookies'][number]): string {
  const { domain, path, expires, flags } = cookie;
  const said = flags
    ? [
        flags.httpOnly ? 'HttpOnly' : 'no HttpOnly',
        flags.secure ? 'Secure' : 'no Secure',
        `SameSite ${flags.sameSite ?? 'unset'}`,
      ]
    : ['flags not kept with the identity'];
  const until = expires === undefined ? 'for the session' : `until ${new Date(expires).toJSON()?.slice(0, 16)}Z`;
  return `${valueLine('cookie', cookie)} ${[domain + shorten(path, 100), ...said, until].join(', ')}`;
}

export const inspectStorage: Handler<'inspect_storage'> = async ({ tab_id, offset = 0 }, { pages }) => {
  const { origin, cookies, local, session, unlisted, databases } = await pages.storage(tab_id);
  const lines = [
    ...cookies.map(cookieLine),
    ...local.map((value) => valueLine('localStorage', value)),
    ...session.map((value) => valueLine('sessionStorage', value)),
    ...databases.map((name) => `IndexedDB ${JSON.stringify(shorten(name, 100))}`),
    ...(unlisted > 0 ? [`[${unlisted} more keys are not listed]`] : []),
  ];
  return `${origin}\n${pageOf(lines, offset, same).join('\n') || 'No cookies and nothing stored.'}`;
};

export const readPageEvents: Handler<'read_page_events'> = async ({ tab_id, offset = 0 }, { pages }) => {
  const { events, isOwn } = await pages.events(tab_id);
  const limit = isOwn ? '' : ' Messages and dialogs are followed only in your own tab.';
  const newest = events.toReversed();
  const lines = pageOf(newest, offset, (event, position) => {
    const isNewPlace = position === 0 || newest[offset + position - 1]?.url !== event.url;
    return `${isNewPlace ? `On ${shorten(event.url, 200)}\n` : ''} ${eventLine(event)}`;
  });
  return [`${counted(events.length, 'event')}.${limit}`, ...lines].join('\n');
};

export const planScreenshot: Planner<'take_screenshot'> = async ({ tab_id }, { pages }) => {
  const { tabId, url, isOwn } = await pages.find(tab_id);
  const summary = `Picture ${isOwn ? "the agent's" : 'your'} tab on ${shorten(url, 300)}. Nothing in a picture is masked`;
  return { summary, binding: { tabId, url } };
};

export const takeScreenshot: Handler<'take_screenshot'> = async (_, { pages }) => {
  const { url, image } = await pages.screenshot();
  return { text: `The visible part of ${shorten(url, 300)}`, image };
};
