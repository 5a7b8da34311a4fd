import { Cancelled, NotNow } from '../../core/errors.ts';
import type { Exchange, HttpRequest } from '../../core/exchange.ts';
import type { HeldCookie } from '../../core/page/held.ts';
import type { Site } from '../../core/identities/stored.ts';
import { unlessAborted, within } from '../../core/waiting.ts';
import { sendCommand } from '../../platform/debugger.ts';
import { evaluate, PageBusy } from '../../platform/page/evaluate.ts';
import { clickMouse, insertText, moveMouse, pressKey } from '../../platform/page/input.ts';
import type { Desk } from '../desk.ts';
import type { Warrant } from '../egress/egress.ts';
import { requireScope } from '../egress/prepare.ts';
import { Credentials } from './credentials.ts';
import type { Arrival, Blocked, FencedTab, PageFrame, RunOptions, Settling, Spot, TabOptions } from './fenced-tab.ts';
import { frameOffset, framesInScope, isolatedWorld, type LiveFrame } from './frames.ts';
import { Gateway } from './gateway.ts';
import { PageLog } from './page-log.ts';
import { Stage } from './stage.ts';
import { Watcher } from './watcher.ts';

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
  readonly #credentials: Credentials;
  readonly #gateway: Gateway;
  readonly #closed = new AbortController();
  readonly #watcher: Watcher;

  readonly #onLost = (): void => void this.close(new NotNow(LOST));

  constructor(desk: Desk, sites: readonly Site[], options: TabOptions) {
    this.#desk = desk;
    this.identity = options.identity;
    const onBlocked = (blocked: Blocked): void => {
      // Of another site's address, only the host is kept.
      const shown = desk.workspace.scope.includes(blocked.url) ? blocked.url : URL.parse(blocked.url)?.origin;
      this.log.add({ kind: 'blocked', text: `${blocked.resourceType} ${shown}: ${blocked.reason}` }, this.url);
      options.onBlocked?.(blocked);
    };
    const stage = (this.stage = new Stage(options));
    const credentials = (this.#credentials = new Credentials(sites, stage));
    const gateway = (this.#gateway = new Gateway(desk, stage, credentials, { ...options, onBlocked }));
    const { problems } = desk.reporting;
    this.#watcher = new Watcher({
      stage,
      gateway,
      credentials,
      log: this.log,
      problems,
      options,
      onLost: this.#onLost,
    });
  }

  get url(): string {
    return this.#watcher.url;
  }

  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  async open(): Promise<void> {
    await this.stage.open({ onEvent: (session, event) => this.#watcher.onEvent(session, event), onLost: this.#onLost });
    if (this.closed.aborted) await this.stage.close();
  }

  /** The tab sends under this warrant until the lease is given up. */
  async lend(warrant: Warrant): Promise<Disposable> {
    const returned = new AbortController();
    const pause = AbortSignal.any([returned.signal, warrant.pause ?? []].flat());
    const lent = { ...warrant, pause, signal: AbortSignal.any([warrant.signal, this.closed]) };
    Object.assign(this.#gateway, { warrant: lent, spent: undefined, outcome: {} });
    using lease = new DisposableStack();
    lease.defer(() => {
      if (this.#gateway.warrant === lent) Object.assign(this.#gateway, { warrant: undefined, spent: undefined });
      returned.abort(new Error('The tool had ended before its turn came.'));
      this.#desk.reporting.problems.watch('fence its own tab', this.#gateway.secure());
    });
    await this.#gateway.secure();
    return lease.move();
  }

  async navigate(url: string, settling?: Settling): Promise<Arrival> {
    this.#check();
    requireScope(this.#desk.workspace.scope, url);
    const gateway = this.#gateway;
    await gateway.secure();
    if (this.stage.mainId === undefined) {
      await this.#guard(Promise.all([this.stage.addPage(url), this.#credentials.prepare(url)]));
    } else if (url.includes('#')) {
      // Otherwise the browser might only scroll.
      await this.#guard(within(START_MS, this.#goBlank(url)));
    }
    // This also proves the fence, so it comes before anything is sent.
    await this.#guard(this.#credentials.prepare(url));
    const asked = this.#watcher.nextRequest();
    gateway.from = undefined;
    gateway.outcome = { failure: 'The browser did not ask for it.' };
    await this.#guard(this.stage.go(url).then(() => within(START_MS, asked)));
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
    // The page is barred, and ends while the debugger still holds its requests. Should either fail, it is closed anyway.
    if (this.url !== 'about:blank')
      await Promise.allSettled([this.#gateway.secure(), within(LEAVE_MS, this.#goBlank(this.url))]);
    await this.stage.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close(new Cancelled('The tab has been closed.'));
  }

  async #goBlank(url: string): Promise<void> {
    await Promise.all([this.#watcher.nextDocument(), this.stage.go(this.stage.blankAt(url))]);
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
}
