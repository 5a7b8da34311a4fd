import type { Protocol } from 'devtools-protocol';
import type { StreamMessage } from '../../core/exchange.ts';
import { type DebugEvent, type DebugSession, sendCommand } from '../../platform/debugger.ts';
import type { Workspace } from '../workspace.ts';
import { Flow } from './flow.ts';
import type { Hop } from './hop.ts';
import { eventStreamReader, streamMessage } from './stream-events.ts';

const SWEEP_MS = 250;
/** A response that its page never reads never finishes, so whatever is still open after this is stored as it is. */
const FIRST_LOOK_MS = 1000;
const FORGET_MS = 10 * 60_000;

interface Open {
  flow: Flow;
  tabId: number;
  lastEventAt: number;
  nextLookAt: number;
  looks: number;
  readChunk?: (chunk: string) => void;
}

/** Turns the Network domain's events into stored exchanges. */
export class Recorder {
  /** Called for each in-scope request that the debugger reports. */
  onRequest: (tabId: number, method: string, url: string) => void = () => {};
  /** Called for a message of a stream that was opened before this worker, or before recording, began. */
  onUnknownStream: () => void = () => {};
  readonly #workspace: () => Workspace;
  readonly #open = new Map<string, Open>();
  readonly #writes = new Set<Promise<unknown>>();
  #sweeping = false;

  constructor(workspace: () => Workspace) {
    this.#workspace = workspace;
  }

  handle(session: DebugSession, event: DebugEvent): void {
    const { params } = event;
    if (!params || !('requestId' in params) || params.requestId === undefined) return;
    const open = this.#open.get(params.requestId) ?? this.#track(params.requestId, session);
    // A service worker is attached through every tab that it serves, and reports to each.
    if (open.tabId !== session.tabId) return;
    open.lastEventAt = Date.now();
    // A shared worker's script stays with the page that asked for it.
    this.#apply(open, session.targetId === params.requestId ? open.flow.session : session, event);
    this.#store(open, false);
  }

  /** Stores what is open in one tab, or in all, before the debugger lets go of it. */
  async drain(tabId?: number): Promise<void> {
    for (const open of this.#open.values()) {
      if ((tabId ?? open.tabId) !== open.tabId) continue;
      if (open.flow.current?.endedAt === undefined) open.flow.learn({});
      this.#store(open, true);
      this.#open.delete(open.flow.requestId);
    }
    await this.settled();
  }

  async settled(): Promise<void> {
    await Promise.all(this.#writes);
  }

  #apply(open: Open, session: DebugSession, event: DebugEvent): void {
    const { flow } = open;
    const { method, params } = event;
    switch (method) {
      case 'Network.requestWillBeSent':
        return this.#request(flow, session, params);
      case 'Network.requestWillBeSentExtraInfo':
        return void flow.requestExtras.push(params);
      case 'Network.responseReceivedExtraInfo':
        return void flow.responseExtras.push(params);
      case 'Network.requestServedFromCache':
        return flow.learn({ fromMemoryCache: true, wired: false });
      case 'Network.responseReceived':
        flow.session = session;
        flow.learn({ response: params.response, wired: params.hasExtraInfo && !flow.current?.fromMemoryCache });
        if (params.response.mimeType === 'text/event-stream' && params.type !== 'EventSource') this.#followStream(open);
        return;
      case 'Network.dataReceived':
        if (params.data) open.readChunk?.(params.data);
        return flow.learn({});
      case 'Network.loadingFinished':
      case 'Network.webSocketClosed':
        flow.session = session;
        return flow.learn({ endedAt: params.timestamp });
      case 'Network.loadingFailed': {
        const cause = params.corsErrorStatus?.corsError ?? params.blockedReason;
        return flow.learn({
          endedAt: params.timestamp,
          error: cause ? `${params.errorText} (${cause})`.trim() : params.errorText,
        });
      }
      case 'Network.webSocketCreated':
        return this.#begin(flow, session, { sent: socketRequest(params.url), wired: true });
      case 'Network.webSocketWillSendHandshakeRequest': {
        const { timestamp, wallTime, request } = params;
        flow.requestExtras.push({ headers: request.headers });
        return flow.current && flow.learn({ sent: { ...flow.current.sent, timestamp, wallTime } });
      }
      case 'Network.webSocketHandshakeResponseReceived':
        flow.responseExtras.push({ headers: params.response.headers, statusCode: params.response.status });
        return flow.learn({ response: params.response });
      case 'Network.webSocketFrameError':
        return flow.learn({ error: params.errorMessage });
      default:
        return this.#message(flow, streamMessage(event));
    }
  }

  #request(flow: Flow, session: DebugSession, sent: Protocol.Network.RequestWillBeSentEvent): void {
    const { redirectResponse: response, redirectHasExtraInfo: wired, timestamp: endedAt } = sent;
    if (response) flow.learn({ response, wired, endedAt, redirected: true });
    // A worker's script is announced by its page and again by itself.
    else if (flow.current) return;
    this.#begin(flow, session, { sent });
  }

  #begin(flow: Flow, session: DebugSession, hop: Hop): void {
    const { scope, history, seenHosts, engagement } = this.#workspace();
    const { method, url } = hop.sent.request;
    const inScope = engagement.recording && scope.includes(url);
    if (inScope) this.onRequest(session.tabId, method, url);
    else if (engagement.recording) seenHosts.count(url);
    flow.session = session;
    flow.begin(hop, inScope ? history : undefined);
  }

  #followStream(open: Open): void {
    const { flow } = open;
    if (!flow.isRecorded) return;
    const read = eventStreamReader((message) => this.#message(flow, message));
    const started = sendCommand(flow.session, 'Network.streamResourceContent', { requestId: flow.requestId });
    // It fails for a stream that has ended already, whose events are then all in its body.
    const ready = started.then(
      ({ bufferedData }) => read(bufferedData),
      () => {},
    );
    open.readChunk = (chunk) => void ready.then(() => read(chunk));
  }

  #message(flow: Flow, message: StreamMessage | undefined): void {
    const url = flow.current?.sent.request.url;
    if (message && url === undefined) this.onUnknownStream();
    if (message && url && this.#workspace().scope.includes(url)) this.#keep(flow.addMessage(message));
  }

  #track(requestId: string, session: DebugSession): Open {
    const now = Date.now();
    const open = {
      flow: new Flow(requestId, session),
      tabId: session.tabId,
      lastEventAt: now,
      nextLookAt: now + FIRST_LOOK_MS,
      looks: 0,
    };
    this.#open.set(requestId, open);
    if (!this.#sweeping) this.#sweepLater();
    return open;
  }

  #store({ flow }: Open, asTheyAre: boolean): void {
    for (const write of flow.store(asTheyAre)) this.#keep(write);
    if (flow.isFinished) this.#open.delete(flow.requestId);
  }

  /** The history reports its own failures to the tester. */
  #keep(write: Promise<unknown>): void {
    const kept = write.catch(() => {}).finally(() => this.#writes.delete(kept));
    this.#writes.add(kept);
  }

  #sweep(): void {
    const now = Date.now();
    for (const open of this.#open.values()) {
      const { flow } = open;
      const idle = now - open.lastEventAt;
      if (flow.current?.endedAt !== undefined && idle >= SWEEP_MS) this.#store(open, true);
      else if (now >= open.nextLookAt) {
        // Each look copies the body so far, so the looks at an endless one grow ever rarer.
        open.nextLookAt = now + FIRST_LOOK_MS * 2 ** ++open.looks;
        this.#store(open, true);
      }
      const staysOpen =
        flow.isRecorded &&
        (flow.current?.sent.type === 'WebSocket' || flow.current?.sent.type === 'EventSource' || open.readChunk);
      if (!staysOpen && idle > (flow.current ? FORGET_MS : 10 * FIRST_LOOK_MS)) this.#open.delete(flow.requestId);
    }
    this.#sweepLater();
  }

  #sweepLater(): void {
    this.#sweeping = this.#open.size > 0;
    if (this.#sweeping) setTimeout(() => this.#sweep(), SWEEP_MS);
  }
}

function socketRequest(url: string): Hop['sent'] {
  return {
    request: { method: 'GET', url, headers: {} },
    type: 'WebSocket',
    timestamp: Infinity,
    wallTime: Date.now() / 1000,
  };
}
