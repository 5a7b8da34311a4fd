import type { Protocol } from 'devtools-protocol';
import { Cancelled, NotNow } from '../../core/errors.ts';
import type { Exchange, HttpRequest } from '../../core/exchange.ts';
import type { HeldCookie } from '../../core/page/held.ts';
import type { Site } from '../../core/identities/stored.ts';
import { unlessAborted, within } from '../../core/waiting.ts';
import { type DebugEvent, type DebugSession, sendCommand } from '../../platform/debugger.ts';
import { evaluate, PageBusy } from '../../platform/page/evaluate.ts';
import { clickMouse, insertText, moveMouse, pressKey } from '../../platform/page/input.ts';
import type { Desk } from '../desk.ts';
import type { Warrant } from '../egress/egress.ts';
import { requireScope } from '../egress/prepare.ts';
import { Credentials } from './credentials.ts';
import type { Arrival, Blocked, FencedTab, PageFrame, RunOptions, Settling, Spot, TabOptions } from './fenced-tab.ts';
import { frameOffset, framesInScope, isolatedWorld, type LiveFrame } from './frames.ts';
import { Gateway } from './gateway.ts';
import { PageLog, parseTold } from './page-log.ts';
import { Stage } from './stage.ts';

const CATCH_UP_MS = 1000;
const LEAVE_MS = 1000;
const START_MS = 15_000;
const LOST = "Sidescope's tab was closed or reloaded, or the browser's debugging bar was dismissed.";

const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

export class Tab implements FencedTab {
  readonly log = new PageLog();
  readonly stage: Stage;
  readonly identity: string | undefined;
  readonly #desk: Desk;
  readonly #options: TabOptions;
  readonly #credentials: Credentials;
  readonly #gateway: Gateway;
  readonly #closed = new AbortController();
  /** Resolves when the document that the tab was sent to has been asked for. */
  #started = Promise.withResolvers<void>();
  #committed = Promise.withResolvers<void>();

  constructor(desk: Desk, sites: readonly Site[], options: TabOptions) {
    this.#desk = desk;
    this.identity = options.identity;
    const onBlocked = (blocked: Blocked): void => {
      // Of another site's address, only the host is kept.
      const shown = desk.workspace.scope.includes(blocked.url) ? blocked.url : URL.parse(blocked.url)?.origin;
      this.log.add({ kind: 'blocked', text: `${blocked.resourceType} ${shown}: ${blocked.reason}` }, this.url);
      options.onBlocked?.(blocked);
    };
    this.#options = { ...options, onBlocked };
    this.stage = new Stage(options);
    this.#credentials = new Credentials(sites, this.stage);
    this.#gateway = new Gateway(desk, this.stage, this.#credentials, this.#options);
  }

  get url(): string {
    const url = this.log.urls.get(this.stage.mainId ?? '') ?? '';
    return /^https?:/.test(url) && !this.stage.isBlank(url) ? url : 'about:blank';
  }

  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  async open(): Promise<void> {
    await this.stage.open({
      onEvent: (session, event) => this.#onEvent(session, event),
      onLost: () => void this.close(new NotNow(LOST)),
    });
    if (this.closed.aborted) await this.stage.close();
  }

  /** The tab sends under this warrant until the lease is given up. */
  lend(warrant: Warrant): Disposable {
    const returned = new AbortController();
    const pause = AbortSignal.any([returned.signal, warrant.pause ?? []].flat());
    const lent = { ...warrant, pause, signal: AbortSignal.any([warrant.signal, this.closed]) };
    Object.assign(this.#gateway, { warrant: lent, spent: undefined, outcome: {} });
    return {
      [Symbol.dispose]: () => {
        if (this.#gateway.warrant === lent) Object.assign(this.#gateway, { warrant: undefined, spent: undefined });
        returned.abort(new Error('The tool had ended before its turn came.'));
      },
    };
  }

  async navigate(url: string, settling?: Settling): Promise<Arrival> {
    this.#check();
    requireScope(this.#desk.workspace.scope, url);
    const gateway = this.#gateway;
    if (this.stage.mainId === undefined) {
      await this.#guard(Promise.all([this.stage.addPage(url), this.#credentials.prepare(url)]));
    } else if (url.includes('#')) {
      // Otherwise the browser might only scroll.
      await this.#guard(within(START_MS, this.#goBlank(url)));
    }
    this.#started = Promise.withResolvers();
    gateway.from = undefined;
    gateway.outcome = { failure: 'The browser did not ask for it.' };
    await this.#guard(this.stage.go(url).then(() => within(START_MS, this.#started.promise)));
    return this.settle(settling).finally(() => (gateway.from = this.url));
  }

  async settle(settling: Settling = {}): Promise<Arrival> {
    const catchUp = async (): Promise<void> => {
      const [session] = this.stage.sessions;
      // It fails when the page leaves meanwhile, which counts as activity.
      if (session) await within(CATCH_UP_MS, evaluate({ session }, nextTask)).catch(() => {});
    };
    const { activity } = this.#gateway;
    // What the warrant did cover is still waited for.
    const settled = await activity.settle(settling, () => this.#check(activity.open > 0), catchUp);
    this.#check();
    return { url: this.url, ...this.#gateway.outcome, settled };
  }

  async request(request: HttpRequest): Promise<Exchange> {
    this.#check();
    return this.#gateway.request(request);
  }

  frames(): Promise<LiveFrame[]> {
    return this.#guard(framesInScope(this.stage.sessions, this.#desk.workspace.scope, this.stage.mainId));
  }

  async run<Args extends unknown[], Result>(
    work: (...args: Args) => Result,
    args: Args,
    { frame, world }: RunOptions = {},
  ): Promise<Awaited<Result>> {
    const live = await this.#live(frame);
    const contextId = this.log.mainWorld(live.id);
    if (world === 'main' && contextId === undefined) throw new Error('That frame runs no scripts.');
    const place = world === 'main' ? { session: live.session, contextId } : await this.#guard(isolatedWorld(live));
    return this.#guard(evaluate(place, work, ...args));
  }

  click(spot: Spot): Promise<void> {
    return this.#point(spot, clickMouse);
  }

  hover(spot: Spot): Promise<void> {
    return this.#point(spot, moveMouse);
  }

  async type(text: string): Promise<void> {
    this.#check();
    await this.#guard(insertText(this.stage.host, text));
  }

  async press(key: string): Promise<void> {
    this.#check();
    await this.#guard(pressKey(this.stage.host, key));
  }

  cookies(origin: string): HeldCookie[] {
    return this.#credentials.jar.held(origin);
  }

  async close(reason: Error): Promise<void> {
    if (this.closed.aborted) return;
    this.#closed.abort(reason);
    this.#gateway.warrant = undefined;
    // The page ends while the debugger still holds its requests. That fails only where the debugger has gone.
    if (this.url !== 'about:blank') await within(LEAVE_MS, this.#goBlank(this.url)).catch(() => {});
    await this.stage.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close(new Cancelled('The tab has been closed.'));
  }

  async #goBlank(url: string): Promise<void> {
    this.#committed = Promise.withResolvers();
    await Promise.all([this.stage.go(this.stage.blankAt(url)), this.#committed.promise]);
  }

  #check(mayBeSpent = false): void {
    const { warrant, spent } = this.#gateway;
    for (const signal of [warrant?.signal, this.closed, warrant?.pause]) signal?.throwIfAborted();
    if (spent && !mayBeSpent) throw spent;
  }

  async #guard<Result>(work: Promise<Result>): Promise<Result> {
    try {
      return await unlessAborted(work, this.#gateway.warrant?.signal ?? this.closed);
    } catch (error) {
      const [session] = this.stage.sessions;
      // A script that never ends would hold up every later page of its site.
      if (error instanceof PageBusy && session && this.#gateway.activity.open === 0)
        sendCommand(session, 'Runtime.terminateExecution').catch(() => {});
      throw error;
    } finally {
      this.#check();
    }
  }

  async #live(frame: PageFrame | undefined): Promise<LiveFrame> {
    const live = (await this.frames()).find(({ id }) => id === (frame?.id ?? this.stage.mainId));
    if (!live)
      throw new Error(frame?.isMain === false ? 'That frame has gone.' : 'The tab is not on an in-scope page.');
    return live;
  }

  async #point({ x, y, frame }: Spot, act: typeof clickMouse): Promise<void> {
    const live = await this.#live(frame);
    const offset = await this.#guard(frameOffset(live));
    await this.#guard(act(live.session, x + offset.x, y + offset.y));
  }

  #onEvent(session: DebugSession, event: DebugEvent): void {
    const { method, params } = event;
    const { stage } = this;
    const gateway = this.#gateway;
    this.log.hear(session, event, this.url);
    switch (method) {
      case 'Fetch.requestPaused':
        if (params.frameId === stage.mainId && params.resourceType === 'Document' && !stage.isBlank(params.request.url))
          this.#started.resolve();
        return this.#desk.reporting.problems.watch('answer its own tab', gateway.onPaused(session, params));
      case 'Target.attachedToTarget':
        // It fails for a part that has gone. One that has not stays held.
        return void stage.adopt(params).catch(() => {});
      case 'Target.detachedFromTarget':
        return stage.forget(params.sessionId);
      case 'Network.requestWillBeSent': {
        const { request, type = 'Other', frameId, redirectResponse } = params;
        gateway.activity.touch();
        // The browser may refuse a navigation before it is a request, so those are heard of below.
        if (type === 'Document' && !redirectResponse) return;
        return gateway.onAnnounced(request.url, type.toLowerCase(), type === 'Document' && frameId === stage.mainId);
      }
      case 'Page.frameRequestedNavigation':
        if (params.disposition !== 'currentTab') return;
        return gateway.onAnnounced(params.url, 'document', params.frameId === stage.mainId);
      case 'Network.loadingFailed':
        return gateway.onGivenUp(params.requestId);
      case 'Log.entryAdded':
        return gateway.onRemark(params.entry);
      case 'Page.frameStartedLoading':
      case 'Page.frameStoppedLoading':
        if (params.frameId !== stage.mainId) return;
        gateway.activity.loading = method === 'Page.frameStartedLoading';
        return gateway.activity.touch();
      case 'Page.frameNavigated':
        if (params.frame.parentId === undefined) return void this.close(new NotNow(LOST));
        if (params.frame.id !== stage.mainId) return;
        gateway.onNewDocument();
        this.#committed.resolve();
        return this.#onMoved();
      case 'Page.navigatedWithinDocument':
        return params.frameId === stage.mainId ? this.#onMoved() : undefined;
      case 'Page.windowOpen':
        this.log.add({ kind: 'popup', text: `${params.url} was not opened` }, this.url);
        return this.#options.onPopup?.(params.url);
      case 'Runtime.bindingCalled':
        return this.#onTold(session, params);
      default:
    }
  }

  #onMoved(): void {
    if (this.url !== 'about:blank') this.#gateway.from = this.url;
    void this.stage.caption(`Sidescope's tab${this.identity ? `, as ${this.identity}` : ''}`, this.url);
  }

  #onTold(session: DebugSession, { name, payload, executionContextId }: Protocol.Runtime.BindingCalledEvent): void {
    const { frameId: id = '', origin } = this.log.context(session, executionContextId) ?? {};
    if (name !== this.stage.key)
      return this.#options.onSignal?.(payload, {
        id,
        url: this.log.urls.get(id) ?? '',
        isMain: id === this.stage.mainId,
      });
    const { kind, text = '', url = '' } = parseTold(payload) ?? {};
    if (kind === 'cookie' && URL.parse(url)?.origin === origin) this.#credentials.jar.set(text, url, 'script');
    if (kind === 'leaving' && id === this.stage.mainId) void this.#gateway.onLeaving(text);
    if (kind === 'cookie' || kind === 'leaving' || kind === undefined) return;
    const where = this.log.urlOf(session, executionContextId);
    if (kind === 'message') return this.log.add({ kind, text }, where);
    this.log.add({ kind: 'dialog', text: `${kind} dismissed: ${text}` }, where);
    this.#options.onDialog?.(kind, text);
  }
}
