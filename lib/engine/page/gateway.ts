import type { Protocol } from 'devtools-protocol';
import { errorMessage, haltsJob } from '../../core/errors.ts';
import { type Exchange, type Header, headerValue, type HttpRequest, type HttpResponse } from '../../core/exchange.ts';
import { NOWHERE } from '../../core/page/backstop-rules.ts';
import { documentHeaders, resourceHeaders } from '../../core/page/fence-headers.ts';
import { Reach } from '../../core/page/reach.ts';
import { TopWindow } from '../../core/page/top-window.ts';
import { redirectTarget } from '../../core/request/redirects.ts';
import type { DebugSession } from '../../platform/debugger.ts';
import type { Desk } from '../desk.ts';
import type { Warrant } from '../egress/egress.ts';
import { Activity } from './activity.ts';
import { Backstop } from './backstop.ts';
import type { Credentials } from './credentials.ts';
import type { Arrival, PageRequest, TabOptions } from './fenced-tab.ts';
import { isAtResponse, PausedRequest } from './paused-request.ts';
import type { Stage } from './stage.ts';

const MOST_OPEN = 500;
const NO_SOCKET = 'A WebSocket cannot be paced or logged, so this tab opens none.';
const UNLISTED = 'Its origin was not known to be in scope when the page loaded. Load the page again.';
const UNDRIVEN = 'No tool was driving the tab, so nothing could be sent.';
/** The browser adds these after the point at which the debugger holds a request. */
const USUAL_HEADERS: Header[] = [
  ['Accept-Encoding', 'gzip, deflate, br'],
  ['Accept-Language', navigator.language],
];

/** The page has left before the request had its turn. */
class Abandoned extends Error {}

/** Answers each request of a fenced tab. None is ever let through to the browser's own network. */
export class Gateway {
  readonly activity = new Activity();
  /** Without one, nothing is sent. */
  warrant: Warrant | undefined;
  /** Why the warrant can send no more. */
  spent: Error | undefined;
  /** What became of the last document that the page asked for. */
  outcome: Pick<Arrival, 'status' | 'exchangeId' | 'failure'> = {};
  /** The page that makes the requests. Missing while the tab is being sent somewhere. */
  from: string | undefined;
  readonly #desk: Desk;
  readonly #stage: Stage;
  readonly #credentials: Credentials;
  readonly #options: TabOptions;
  readonly #reach: Reach;
  readonly #backstop: Backstop;
  readonly #top = new TopWindow();
  readonly #held = new Map<string, PausedRequest>();
  #document = new AbortController();

  constructor(desk: Desk, stage: Stage, credentials: Credentials, options: TabOptions) {
    this.#desk = desk;
    this.#stage = stage;
    this.#credentials = credentials;
    this.#options = options;
    this.#reach = new Reach(() => desk.workspace.scope);
    this.#backstop = new Backstop(stage, this.#reach);
  }

  /** Has the browser's own rules follow the scope and the warrant. */
  secure(): Promise<void> {
    return this.#backstop.keepUp(this.warrant === undefined);
  }

  async onPaused(session: DebugSession, event: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const paused = new PausedRequest(session, event);
    const { requestId, request, resourceType, frameId } = event;
    if (isAtResponse(event))
      return this.#held.has(requestId) ? this.#held.get(requestId)?.onDefused() : paused.refuse();
    if (this.#stage.isBlank(request.url)) return this.#stage.serveBlank(paused);
    // The tester has typed an address into the tab itself.
    if (session.sessionId === undefined && frameId !== this.#stage.mainId) return paused.refuse();

    const asked: PageRequest = {
      ...paused.read(),
      resourceType: resourceType.toLowerCase(),
      isNavigation: resourceType === 'Document',
      inMainFrame: frameId === this.#stage.mainId,
      isRedirect: event.redirectedRequestId !== undefined,
    };
    // A stream is never done, so the page does not wait for it.
    const weight = headerValue(asked.headers, 'accept') === 'text/event-stream' ? 0 : 1;
    const left = asked.method === 'GET' && !asked.isNavigation ? this.#document.signal : undefined;
    this.activity.open += weight;
    this.#held.set(requestId, paused);
    try {
      await paused.defuse();
      const response = await this.#respond(asked, left).catch((error: unknown) => this.#failed(asked, error));
      const headers =
        response && (await this.#headers(asked, response).catch((error: unknown) => this.#failed(asked, error)));
      await (response && headers ? paused.answer(response, headers) : paused.refuse());
    } finally {
      this.#held.delete(requestId);
      this.activity.open -= weight;
      this.activity.touch();
    }
  }

  /** Hears of every request, including those that the browser refuses before the debugger can hold them. */
  onAnnounced(url: string, resourceType: string, isPage: boolean): void {
    if (!/^https?:/.test(url) || url.startsWith(NOWHERE) || this.#stage.isBlank(url)) return;
    const { scope, seenHosts } = this.#desk.workspace;
    if (scope.includes(url)) return this.#reach.note(url);
    seenHosts.count(url);
    const { reason } = scope.check(url);
    if (isPage) this.outcome = { failure: `It leads out of scope. ${reason}` };
    this.#options.onBlocked?.({ url, resourceType, reason });
  }

  async request(request: HttpRequest): Promise<Exchange> {
    if (!this.warrant) throw new Error(UNDRIVEN);
    const asked = { ...request, resourceType: 'document', isNavigation: true, inMainFrame: true, isRedirect: false };
    return this.#send(asked, this.warrant);
  }

  /** Only its log tells what the browser has refused by itself: a socket, a worker's request, or one in scope. */
  onRemark({ source, text, url = '' }: Protocol.Log.LogEntry): void {
    const { scope } = this.#desk.workspace;
    const tell = (blocked: string, resourceType: string, reason: string): void =>
      this.#options.onBlocked?.({ url: blocked, resourceType, reason });
    const wanted = /^(?:Connecting|Refused to connect) to '([^']*)'/.exec(text)?.[1] ?? '';
    if (wanted.startsWith('ws')) tell(wanted, 'websocket', NO_SOCKET);
    else if (source === 'worker') this.onAnnounced(wanted, 'fetch', false);
    if (this.#stage.isBlank(url) || !scope.includes(url)) return;
    if (text.includes('ERR_NETWORK_ACCESS_REVOKED')) tell(url, 'other', UNLISTED);
    if (text.endsWith('ERR_BLOCKED_BY_CLIENT') && !this.warrant) tell(url, 'other', UNDRIVEN);
  }

  /** The browser says no more of a request that the page has given up. */
  onGivenUp(networkId: string): void {
    for (const paused of this.#held.values()) if (paused.event.networkId === networkId) paused.onDefused();
  }

  /** The page was about to go to another origin. Out of scope, it stays, where the browser would show an error. */
  async onLeaving(url: string): Promise<void> {
    this.onAnnounced(url, 'document', true);
    if (!this.#desk.workspace.scope.includes(url)) return;
    this.activity.open++;
    // It fails only for a tab that is closing.
    await this.#stage.go(url).catch(() => {});
    this.activity.open--;
    this.activity.touch();
  }

  /** Reads of the old document that still wait for their turn are dropped. */
  onNewDocument(): void {
    this.#document.abort(new Abandoned());
    this.#document = new AbortController();
  }

  async #respond(asked: PageRequest, left: AbortSignal | undefined): Promise<HttpResponse | undefined> {
    const { warrant } = this;
    const isPage = asked.isNavigation && asked.inMainFrame;
    if (!this.#desk.workspace.scope.includes(asked.url)) return undefined;
    if (!warrant) throw new Error(UNDRIVEN);
    if (this.spent) throw this.spent;
    left?.throwIfAborted();
    if (this.#held.size > MOST_OPEN) throw new Error(`The page already has ${MOST_OPEN} requests waiting.`);

    const decision = (await this.#options.decide?.(asked)) ?? 'send';
    if (decision === 'block') {
      if (isPage) this.outcome = { failure: 'The request was held back.' };
      return undefined;
    }
    const sent = decision === 'send' ? await this.#send(asked, warrant, this.from, left) : undefined;
    if (sent) this.#options.onExchange?.(sent, asked);
    const response = decision === 'send' ? sent?.response : decision.answer;
    if (isPage) this.outcome = { status: response?.status, exchangeId: sent?.id, failure: sent?.error };
    // The browser does not hold a redirect against its allowlist, so it is never given one that leads out.
    const next = redirectTarget(asked.url, response)?.href;
    if (next !== undefined && !this.#desk.workspace.scope.includes(next)) {
      this.onAnnounced(next, asked.resourceType, isPage);
      return undefined;
    }
    if (response && asked.isNavigation) await this.#credentials.prepare(asked.url);
    return response && this.#top.adapt(response, asked.resourceType);
  }

  async #send(asked: PageRequest, warrant: Warrant, from?: string, left?: AbortSignal): Promise<Exchange> {
    const { method, url, body, resourceType } = asked;
    const usual = USUAL_HEADERS.filter(([name]) => !headerValue(asked.headers, name));
    const headers = [...asked.headers, ...usual, ...this.#credentials.headersFor(asked, from)];
    const pause = AbortSignal.any([warrant.pause ?? [], left ?? []].flat());

    using waiting = new DisposableStack();
    this.activity.waiting++;
    waiting.defer(() => {
      this.activity.waiting--;
    });
    const onSent = (): void => {
      // However slow the page's own document is, there is nothing to look at before it has come.
      if (!asked.isNavigation || !asked.inMainFrame) waiting.dispose();
      warrant.onSent?.();
    };
    const about = { identity: this.#options.identity, resourceType };
    const exchange = await this.#desk.egress.sendForPage({ method, url, headers, body }, about, {
      ...warrant,
      pause,
      onSent,
    });
    await this.#credentials.absorb(warrant.absorbable?.(exchange) ?? exchange);
    return exchange;
  }

  #failed({ url, resourceType, isNavigation, inMainFrame }: PageRequest, error: unknown): undefined {
    if (error instanceof Abandoned) return;
    const reason = errorMessage(error);
    if (isNavigation && inMainFrame) this.outcome = { failure: reason };
    if (haltsJob(error)) this.spent ??= error;
    else this.#options.onBlocked?.({ url, resourceType, reason });
  }

  async #headers({ url, isNavigation, resourceType }: PageRequest, response: HttpResponse): Promise<Header[]> {
    this.#reach.note(url);
    if (isNavigation || resourceType === 'script') this.#reach.noteMentions(response, url);
    const reachable = this.#reach.origins();
    await this.secure();
    return (isNavigation ? documentHeaders : resourceHeaders)(response, url, reachable);
  }
}
