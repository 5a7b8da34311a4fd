import { errorMessage } from '../../core/errors.ts';
import { Serial, within } from '../../core/waiting.ts';
import {
  attach,
  attachIfShared,
  type DebugEvent,
  type DebugSession,
  detach,
  reportNetwork,
  sendCommand,
} from '../../platform/debugger.ts';
import { closeLeftoverTabs, hostListener, refuseRequest } from '../../platform/page/host-tab.ts';
import { listTabs, navigateTab, openBlankTab, tabUrl } from '../../platform/tabs.ts';
import type { TabRequest } from '../../platform/wire/tab-requests.ts';
import { BY_TESTER, type Engagements } from '../engagements.ts';
import type { Reporting } from '../problems.ts';
import { LateStart } from './late-start.ts';
import { Recorder } from './recorder.ts';
import { Strays } from './strays.ts';

const BUSY_PAGE_MS = 3000;
const REMINDER_MS = 10 * 60_000;
const PAGE_LOAD_MS = 15_000;

/** Keeps the debugger attached to exactly those tabs that are on an in-scope page. */
export class Capture {
  readonly #engagements: Engagements;
  readonly #reporting: Reporting;
  readonly #recorder: Recorder;
  readonly #attached = new Set<number>();
  /** Tabs that are on their way to an in-scope page, and that page's address. */
  readonly #arriving = new Map<number, string>();
  readonly #lateStarts = new Map<number, LateStart>();
  readonly #strays = new Map<number, Strays>();
  readonly #followed = new WeakMap<object, LateStart>();
  readonly #serial = new Serial();
  #streamWarningAfter = 0;

  constructor(engagements: Engagements, reporting: Reporting) {
    this.#engagements = engagements;
    this.#reporting = reporting;
    this.#recorder = new Recorder(() => engagements.workspace);
    this.#recorder.onUnknownStream = () => {
      if (Date.now() < this.#streamWarningAfter) return;
      this.#streamWarningAfter = Date.now() + REMINDER_MS;
      reporting.problems.raise(
        'stream',
        'A tab has a WebSocket or event stream that opened before recording began or restarted. Its messages are not being recorded: reload that tab.',
      );
    };
    this.#recorder.onRequest = (tabId, method, url) => {
      this.#lateStarts.get(tabId)?.reported(method, url);
      this.#strays.get(tabId)?.reported(method, url);
    };
  }

  /** Also lets go of tabs that an earlier worker attached. */
  async syncAll(): Promise<void> {
    await closeLeftoverTabs();
    await Promise.all((await listTabs()).map(({ id }) => this.sync(id, true)));
  }

  sync(tabId: number, unsure = false): Promise<void> {
    return this.#serial.run(async () => {
      if (hostListener(tabId)) return;
      const wanted = this.#wants(await tabUrl(tabId)) || this.#wants(this.#arriving.get(tabId) ?? '');
      if (wanted && !this.#attached.has(tabId)) await this.#attach(tabId);
      if (!wanted && (unsure || this.#attached.has(tabId))) await this.#detach(tabId);
    });
  }

  /** Attaches before the first request, so that nothing is missed. */
  async open(url: string): Promise<void> {
    const tabId = await openBlankTab();
    this.#arriving.set(tabId, url);
    await this.sync(tabId);
    await within(PAGE_LOAD_MS, navigateTab(tabId, url));
    this.#arriving.delete(tabId);
    await this.sync(tabId);
  }

  /** Resolves when the exchanges that have finished are searchable. */
  settled(): Promise<void> {
    return this.#recorder.settled();
  }

  drain(): Promise<void> {
    return this.#recorder.drain();
  }

  onEvent(session: DebugSession, event: DebugEvent): void {
    const fenced = hostListener(session.tabId);
    if (fenced) return fenced.onEvent(session, event);
    if (event.method === 'Fetch.requestPaused') return void refuseRequest(session, event.params.requestId);
    // A worker's script has no loader, and its request has the worker's own id. It fails for one that has gone.
    if (event.method === 'Network.requestWillBeSent' && event.params.type === 'Script' && !event.params.loaderId)
      attachIfShared(session.tabId, event.params.requestId).catch(() => {});
    if (event.method !== 'Target.attachedToTarget') return this.#recorder.handle(session, event);
    const child = { tabId: session.tabId, sessionId: event.params.sessionId };
    // Sent together and not awaited in turn: a service worker answers nothing until it is told to run.
    // Either fails only for a target that has gone or that has no network.
    void Promise.allSettled([reportNetwork(child), sendCommand(child, 'Runtime.runIfWaitingForDebugger')]);
  }

  async onDetached(tabId: number, byTester: boolean): Promise<void> {
    const fenced = hostListener(tabId);
    if (fenced) return fenced.onLost();
    this.#setAttached(tabId, false);
    const drained = this.#recorder.drain(tabId);
    if (!byTester) return drained.then(() => this.sync(tabId));
    // Attaching again would bring the bar straight back, against the tester's wish.
    const record = (recording: boolean): Promise<void> => this.#engagements.update(() => ({ recording }), BY_TESTER);
    this.#reporting.problems.raise(
      'dismissed',
      "Recording is off, because the browser's debugging bar was dismissed.",
      {
        label: 'Record again',
        run: () => record(true),
      },
    );
    await record(false);
  }

  onNavigationStarted(request: TabRequest): void {
    const { tabId, url } = request;
    if (tabId < 0 || hostListener(tabId) || !this.#wants(url)) return;
    this.#arriving.set(tabId, url);
    if (this.#attached.has(tabId) && !this.#lateStarts.has(tabId)) return;
    const late = this.#lateStarts.get(tabId) ?? this.#startLate(tabId);
    late.started(request);
    this.#followed.set(request, late);
    this.#reporting.problems.watch('record a tab', this.sync(tabId));
  }

  onNavigationEnded(request: TabRequest): void {
    const { tabId, url } = request;
    this.#followed.get(request)?.ended(request);
    if (this.#arriving.get(tabId) !== url) return;
    // The tab shows its new address a moment later, or never, as for a download.
    setTimeout(() => {
      if (this.#arriving.get(tabId) === url) this.#arriving.delete(tabId);
      this.#reporting.problems.watch('record a tab', this.sync(tabId));
    }, 500);
  }

  #startLate(tabId: number): LateStart {
    const late: LateStart = new LateStart(tabId, this.#engagements.workspace, () => {
      if (this.#lateStarts.get(tabId) === late) this.#lateStarts.delete(tabId);
    });
    this.#lateStarts.set(tabId, late);
    return late;
  }

  #wants(url: string): boolean {
    const { engagement, scope } = this.#engagements.workspace;
    return engagement.recording && scope.includes(url);
  }

  async #attach(tabId: number): Promise<void> {
    const { problems } = this.#reporting;
    try {
      if ((await attach(tabId)) === 'kept') {
        problems.raise(
          'restarted',
          `The extension restarted at ${new Date().toTimeString().slice(0, 8)}. Recording goes on, but requests that were under way just then may be missing.`,
        );
      }
      await within(BUSY_PAGE_MS, reportNetwork({ tabId }));
    } catch (error) {
      // A browser page, such as a new tab, cannot be attached until it has left. It is tried again on arrival.
      const url = await tabUrl(tabId);
      if (this.#wants(url))
        problems.raise(
          `tab ${tabId}`,
          `The tab on ${new URL(url).host} is not being recorded: ${errorMessage(error)}`,
          { label: 'Try again', run: () => this.sync(tabId) },
        );
      return detach(tabId);
    }
    problems.clear(`tab ${tabId}`);
    problems.clear('dismissed');
    this.#setAttached(tabId, true);
    void this.#lateStarts.get(tabId)?.attached();
  }

  async #detach(tabId: number): Promise<void> {
    const wasAttached = this.#attached.has(tabId);
    this.#setAttached(tabId, false);
    if (wasAttached) await within(BUSY_PAGE_MS, this.#recorder.drain(tabId));
    await detach(tabId);
  }

  #watchStrays(tabId: number, attached: boolean): void {
    void this.#strays.get(tabId)?.end();
    if (!attached) return void this.#strays.delete(tabId);
    const strays: Strays = new Strays(
      tabId,
      () => this.#engagements.workspace,
      () => this.#lateStarts.get(tabId)?.isFollowing === true || (this.#strays.get(tabId) ?? strays) !== strays,
    );
    this.#strays.set(tabId, strays);
  }

  #setAttached(tabId: number, attached: boolean): void {
    if (attached === this.#attached.has(tabId)) return;
    if (attached) this.#attached.add(tabId);
    else this.#attached.delete(tabId);
    this.#watchStrays(tabId, attached);
    this.#reporting.state.set({ recordedTabs: [...this.#attached] });
  }
}
