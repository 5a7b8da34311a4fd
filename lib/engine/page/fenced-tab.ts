import type { Exchange, HttpRequest, HttpResponse } from '../../core/exchange.ts';

export interface PageFrame {
  id: string;
  url: string;
  /** Whether it is the page itself. */
  isMain: boolean;
}

/** A request that the page wants to make. It has real values, and no cookies yet. */
export interface PageRequest extends HttpRequest {
  /** In lower case: `document`, `script`, `xhr`, `fetch`, `image`. */
  resourceType: string;
  /** It would replace the document of the page, or of a frame. */
  isNavigation: boolean;
  inMainFrame: boolean;
  /** It follows a redirect. */
  isRedirect: boolean;
}

/** A blocked navigation leaves the page as it is. An answer from memory is neither counted nor recorded. */
export type Decision = 'send' | 'block' | { answer: HttpResponse };

export interface Blocked {
  url: string;
  resourceType: string;
  reason: string;
}

export interface TabOptions {
  /** A saved or borrowed identity. Without one, the tab starts with no cookies and no storage. */
  identity?: string;
  /** Source that runs in the page's own world before any of its scripts, in every frame. It may call `signal`. */
  startScript?: string;
  /** The name of a global function of one string, through which scripts of the page reach `onSignal`. */
  signalName?: string;
  onSignal?(payload: string, frame: PageFrame): void;
  /** Sees each in-scope request before it is counted or sent. If it throws, the request is blocked. */
  decide?(request: PageRequest): Decision | Promise<Decision>;
  /** With real values. It is called before the page gets the response. */
  onExchange?(exchange: Exchange, request: PageRequest): void;
  /** What the fence refused, as opposed to `decide`. */
  onBlocked?(blocked: Blocked): void;
  /** No popup ever opens. */
  onPopup?(url: string): void;
  /** It has been dismissed. */
  onDialog?(type: string, message: string): void;
}

export interface Settling {
  /** How long nothing must have been under way. */
  quietMs?: number;
  /** Waiting for a turn under the rate limit, or for the page's own document, is not counted. */
  limitMs?: number;
}

export interface Arrival {
  /** Where the page is now. */
  url: string;
  /** Of the last document that the page asked for. Missing when none was answered. */
  status?: number;
  exchangeId?: number;
  /** Why the page stayed where it was. */
  failure?: string;
  /** False when the time ran out first. */
  settled: boolean;
}

export interface RunOptions {
  /** The page itself by default. */
  frame?: PageFrame;
  /** `isolated` by default: the same document, and globals that the page cannot see. They last as long as it does. */
  world?: 'isolated' | 'main';
}

/** In the viewport of `frame`, which is the page itself by default. */
export interface Spot {
  x: number;
  y: number;
  frame?: PageFrame;
}

/**
 * A page whose every request passes egress, with cookies and storage of its own.
 * Once the warrant has run out, or is paused or stopped, every method throws `NotNow` or `Cancelled`.
 */
export interface FencedTab extends AsyncDisposable {
  readonly url: string;
  /** Always loads a new document, even where only the fragment differs, and waits until it has settled. */
  navigate(url: string, settling?: Settling): Promise<Arrival>;
  settle(settling?: Settling): Promise<Arrival>;
  /** Sends one request with the tab's cookies, and shows nothing. It skips `decide` and `onExchange`. */
  request(request: HttpRequest): Promise<Exchange>;
  /** The page first, then its frames that are in scope. */
  frames(): Promise<PageFrame[]>;
  /** `work` is sent as source, so it can use nothing from outside itself. Arguments and result are JSON. */
  run<Args extends unknown[], Result>(
    work: (...args: Args) => Result,
    args: Args,
    options?: RunOptions,
  ): Promise<Awaited<Result>>;
  /** Real input. None of these waits for the page to settle. */
  click(spot: Spot): Promise<void>;
  hover(spot: Spot): Promise<void>;
  /** Into whatever has the focus. */
  type(text: string): Promise<void>;
  /** `Enter`, `Tab`, `Escape`, `ArrowDown`, or one character. */
  press(key: string): Promise<void>;
}
