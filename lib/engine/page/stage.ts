import type { Protocol } from 'devtools-protocol';
import { EMPTY_BODY, type HttpResponse } from '../../core/exchange.ts';
import { documentHeaders } from '../../core/page/fence-headers.ts';
import { STAND_IN } from '../../core/page/top-window.ts';
import { type DebugSession, sendCommand } from '../../platform/debugger.ts';
import { evaluate, sourceOf } from '../../platform/page/evaluate.ts';
import { addFrame, canFetch, sendFrameTo, showCaption } from '../../platform/page/host-scripts.ts';
import { closeHostTab, type HostListener, openHostTab } from '../../platform/page/host-tab.ts';
import { mirrorCookies, nameTop, removeSideDoors, standInForTab } from '../../platform/page/start-scripts.ts';
import type { TabOptions } from './fenced-tab.ts';
import type { PausedRequest } from './paused-request.ts';

const PAGE = 'page';
const KEEPER = 'keeper';
const NO_ALLOWLIST =
  'This browser cannot keep a page from connecting outside the scope, as it does not enforce Connection-Allowlist. ' +
  'Update it, or use your own tab and replay_request.';
const BLANK: HttpResponse = {
  status: 200,
  statusText: 'OK',
  protocol: '',
  headers: [['Content-Type', 'text/html']],
  body: EMPTY_BODY,
};
/** Service workers are left out: the only ones that could match are the tester's, which must not be held. */
const AUTO_ATTACH = {
  autoAttach: true,
  waitForDebuggerOnStart: true,
  flatten: true,
  filter: [{ type: 'iframe' }, { type: 'worker' }, { type: 'worklet' }],
};

/** The browser's side of a fenced tab: an extension page, the frame in it, and a debugger session for each part. */
export class Stage {
  /** Names what this tab adds to a page. No page knows it beforehand. */
  readonly key = `_${crypto.randomUUID().replaceAll('-', '')}`;
  tabId = -1;
  isClosed = false;
  /** The frame that holds the page, once there is one. */
  mainId: string | undefined;
  readonly #options: TabOptions;
  /** By the id of each one's outermost frame. */
  readonly #sessions = new Map<string, DebugSession>();
  readonly #keeperIds = new Map<string, string>();

  constructor(options: TabOptions) {
    this.#options = options;
  }

  get host(): DebugSession {
    return { tabId: this.tabId };
  }

  /** The page's own comes first. */
  get sessions(): DebugSession[] {
    const main = this.#sessions.get(this.mainId ?? '');
    const keepers = new Set(this.#keeperIds.values());
    const others = [...this.#sessions].filter(([id]) => id !== this.mainId && !keepers.has(id));
    return main ? [main, ...others.map(([, session]) => session)] : [];
  }

  async open(listener: HostListener): Promise<void> {
    this.tabId = await openHostTab(listener);
    await Promise.all([
      sendCommand(this.host, 'Fetch.enable', {}),
      sendCommand(this.host, 'Page.enable'),
      sendCommand(this.host, 'Target.setAutoAttach', AUTO_ATTACH),
      // Otherwise a tab in the background would have slow timers and no animation frames.
      sendCommand(this.host, 'Emulation.setFocusEmulationEnabled', { enabled: true }),
    ]);
  }

  close(): Promise<void> {
    this.isClosed = true;
    return closeHostTab(this.tabId);
  }

  /** A frame or worker runs only once it is fenced. If that fails, it stays held. */
  async adopt({ sessionId, targetInfo }: Protocol.Target.AttachedToTargetEvent): Promise<void> {
    const session = { tabId: this.tabId, sessionId };
    const isFrame = targetInfo.type === 'iframe';
    if (isFrame) this.#sessions.set(targetInfo.targetId, session);
    // A worker's requests are held by its frame's session.
    await (isFrame ? this.#fenceFrame(session) : this.#fenceWorker(session, targetInfo.type));
    await sendCommand(session, 'Runtime.runIfWaitingForDebugger');
  }

  forget(sessionId: string): void {
    for (const [id, session] of this.#sessions) if (session.sessionId === sessionId) this.#sessions.delete(id);
  }

  isBlank(url: string): boolean {
    return url.includes(`/${this.key}/`);
  }

  /** The blank documents of this tab's own are never asked of the target. A page can script them, so they reach nothing. */
  serveBlank(paused: PausedRequest): Promise<void> {
    const { frameId, request } = paused.event;
    if (request.url.endsWith(PAGE)) this.mainId ??= frameId;
    else if (request.url.endsWith(KEEPER) && !this.#keeperIds.has(request.url))
      this.#keeperIds.set(request.url, frameId);
    return paused.answer(BLANK, documentHeaders(BLANK, request.url, []));
  }

  blankAt(url: string, name = PAGE): string {
    return `${new URL(url).origin}/${this.key}/${name}`;
  }

  async addKeeper(origin: string): Promise<DebugSession> {
    const url = this.blankAt(origin, KEEPER);
    await evaluate({ session: this.host }, addFrame, '', url, true);
    const session = this.#sessions.get(this.#keeperIds.get(url) ?? '');
    if (!session) throw new Error(`The browser would not open a frame on ${origin}.`);
    // A keeper may reach nothing. Where the browser lets it try, the worker answers, so the probe is never sent.
    if (await evaluate({ session }, canFetch, this.blankAt(origin, 'probe'))) throw new Error(NO_ALLOWLIST);
    return session;
  }

  addPage(url: string): Promise<void> {
    return evaluate({ session: this.host }, addFrame, PAGE, this.blankAt(url), false);
  }

  go(url: string): Promise<void> {
    return evaluate({ session: this.host }, sendFrameTo, PAGE, url);
  }

  async caption(label: string, address: string): Promise<void> {
    // It fails only for a tab that is closing.
    await evaluate({ session: this.host }, showCaption, label, address).catch(() => {});
  }

  async #fenceFrame(session: DebugSession): Promise<void> {
    const { startScript, signalName } = this.#options;
    const own =
      sourceOf(removeSideDoors) +
      sourceOf(nameTop, STAND_IN) +
      sourceOf(mirrorCookies, this.key) +
      sourceOf(standInForTab, this.key);
    await Promise.all([
      sendCommand(session, 'Fetch.enable', {}),
      sendCommand(session, 'Target.setAutoAttach', AUTO_ATTACH),
      // It reports what the browser refuses by itself. Bodies are never read from here.
      sendCommand(session, 'Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 }),
      sendCommand(session, 'Network.setCacheDisabled', { cacheDisabled: true }),
      sendCommand(session, 'Page.enable'),
      sendCommand(session, 'Page.setInterceptFileChooserDialog', { enabled: true, cancel: true }),
      sendCommand(session, 'Runtime.enable'),
      sendCommand(session, 'Log.enable'),
      ...[this.key, signalName ?? []].flat().map((name) => sendCommand(session, 'Runtime.addBinding', { name })),
      ...[own, startScript ?? []]
        .flat()
        .map((source) => sendCommand(session, 'Page.addScriptToEvaluateOnNewDocument', { source })),
    ]);
  }

  async #fenceWorker(session: DebugSession, type: string): Promise<void> {
    if (type !== 'worker') return;
    await Promise.all([
      sendCommand(session, 'Target.setAutoAttach', AUTO_ATTACH),
      sendCommand(session, 'Network.enable', { maxTotalBufferSize: 1, maxResourceBufferSize: 1, maxPostDataSize: 1 }),
      sendCommand(session, 'Runtime.evaluate', { expression: sourceOf(removeSideDoors) }),
    ]);
  }
}
