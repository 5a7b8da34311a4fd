import { Denied } from '../../core/errors.ts';
import type { OpenTab } from '../../core/page/api.ts';
import type { PageEvent } from '../../core/page/events.ts';
import { handleOfStored } from '../../core/secrets/stored-value.ts';
import { isRecord, parseJson } from '../../core/select/json.ts';
import { sendCommand } from '../../platform/debugger.ts';
import { shownFrames } from '../../platform/page/element-scripts.ts';
import { answered, evaluate } from '../../platform/page/evaluate.ts';
import { readDatabaseNames, readStorage } from '../../platform/page/read-storage.ts';
import { browserCookies, replayLog, screenshot } from '../../platform/page/read-tab.ts';
import type { StorageListing, StoredValue } from '../../tools/page/needs.ts';
import type { Desk } from '../desk.ts';
import { inScopeTabs } from '../identities/tabs.ts';
import { flatten, framesInScope, isolatedWorld, type LiveFrame } from './frames.ts';
import { PageLog } from './page-log.ts';
import type { Tab } from './tab.ts';
import { sleep } from '../../core/waiting.ts';

const READ_ATTEMPTS = 5;
const SETTLE_MS = 100;

const MOST_ENTRIES = 300;

/** An in-scope page that a tool reads. */
export interface Source {
  tabId: number;
  frames: [LiveFrame, ...LiveFrame[]];
  /** Missing for a tab of the tester's. */
  own?: Tab;
}

/** The agent's tab first, then the tester's by their last use. */
export async function openTabs({ pages, workspace }: Desk): Promise<OpenTab[]> {
  const own = pages.agentTab.current;
  const theirs = (await inScopeTabs(workspace)).map((tab) => ({ ...tab, isOwn: false }));
  if (!own) return theirs;
  const url = workspace.scope.includes(own.url) ? own.url : 'about:blank';
  return [{ id: own.stage.tabId, url, title: '', isOwn: true, identity: own.identity }, ...theirs];
}

export async function findSource(desk: Desk, wanted: number | undefined): Promise<Source> {
  const { scope, engagement } = desk.workspace;
  const tab = (await openTabs(desk)).find(({ id }) => wanted === undefined || id === wanted);
  const which = wanted === undefined ? 'No tab is' : `Tab ${wanted} is not`;
  const none = new Error(`${which} on an in-scope page. Call list_tabs, or navigate_page.`);
  if (!tab || tab.url === 'about:blank') throw none;
  const own = tab.isOwn ? desk.pages.agentTab.current : undefined;
  if (!own && !engagement.recording) throw new Denied("Recording is paused, so the tester's tabs are not read.");
  const [main, ...others] = await (own?.frames() ?? framesInScope([{ tabId: tab.id }], scope));
  if (!main) throw none;
  return { tabId: tab.id, frames: [main, ...others], own };
}

/** A tab can go anywhere while it is read, so what was read counts only if its documents are still the same. */
export async function readFrom<Result>(
  desk: Desk,
  wanted: number | undefined,
  read: (source: Source) => Promise<Result>,
): Promise<Result> {
  for (let attempt = 1; attempt <= READ_ATTEMPTS; attempt++) {
    const source = await findSource(desk, wanted);
    const [outcome] = await Promise.allSettled([read(source)]);
    const { frames } = await findSource(desk, source.tabId);
    if (source.frames.every(({ loaderId }) => frames.some((frame) => frame.loaderId === loaderId))) {
      if (outcome.status === 'rejected') throw outcome.reason;
      return outcome.value;
    }
    await sleep(attempt * SETTLE_MS);
  }
  throw new Error('The page kept changing while it was read. Try again.');
}

export async function listStorage(
  { workspace }: Desk,
  { tabId, frames: [main], own }: Source,
): Promise<StorageListing> {
  const { vault, lens } = workspace.secrets;
  const { origin } = new URL(main.url);
  const world = await isolatedWorld(main);
  const [cookies, { local, session }, databases] = await Promise.all([
    own?.cookies(origin) ?? browserCookies(tabId, main.url),
    evaluate(world, readStorage),
    evaluate(world, readDatabaseNames),
  ]);
  const hide = (kind: string, { name, value }: { name: string; value: string }): StoredValue => {
    const json = parseJson(value);
    return {
      name: lens.text(name),
      handle: handleOfStored(vault, value, `${kind} ${name}`),
      length: value.length,
      keys: isRecord(json)
        ? Object.keys(json)
            .slice(0, 12)
            .map((key) => lens.text(key))
        : [],
    };
  };
  // Every value is learnt before any name is masked, since one can be the other's key.
  for (const [kind, entries] of Object.entries({ cookie: cookies, localStorage: local, sessionStorage: session }))
    for (const entry of entries.slice(0, MOST_ENTRIES)) hide(kind, entry);
  return {
    origin,
    cookies: cookies.map(({ value, ...cookie }) => ({
      ...cookie,
      path: lens.text(cookie.path),
      ...hide('cookie', { ...cookie, value }),
    })),
    local: local.slice(0, MOST_ENTRIES).map((entry) => hide('localStorage', entry)),
    session: session.slice(0, MOST_ENTRIES).map((entry) => hide('sessionStorage', entry)),
    unlisted: [local, session].reduce((sum, { length }) => sum + Math.max(0, length - MOST_ENTRIES), 0),
    databases: databases.map((name) => lens.text(name)),
  };
}

/** Oldest first, and masked. */
export async function listEvents({ workspace }: Desk, { tabId, frames, own }: Source): Promise<PageEvent[]> {
  const { scope, secrets } = workspace;
  const log = own?.log ?? new PageLog();
  if (!own) {
    for (const { id, url } of frames) log.urls.set(id, url);
    // A remark that names no frame is taken for the page's only where no other frame could have caused it.
    const { frameTree } = await answered(sendCommand({ tabId }, 'Page.getFrameTree'));
    const unplaced = flatten(frameTree).length === frames.length ? frames[0].url : '';
    await replayLog(tabId, (session, event) => log.hear(session, event, unplaced));
  }
  return log.events
    .filter(({ url }) => scope.includes(url))
    .map(({ kind, text, url }) => ({ kind, text: secrets.lens.text(text), url: secrets.lens.url(url) }));
}

export async function picture({ workspace }: Desk, { tabId, frames, own }: Source): Promise<string> {
  for (const frame of own ? [] : frames) {
    const shown = await evaluate(await isolatedWorld(frame), shownFrames);
    if (shown.some((url) => !workspace.scope.includes(url)))
      throw new Denied(
        'That page shows a frame that is out of scope, or may be. Open it with navigate_page, and picture that.',
      );
  }
  return screenshot(tabId);
}
