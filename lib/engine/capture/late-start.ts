import { boundedBody } from '../../core/body-text.ts';
import { type Body, EMPTY_BODY, headerValue, headerValues } from '../../core/exchange.ts';
import { encodeText } from '../../core/formats/charset.ts';
import { sleep } from '../../core/waiting.ts';
import { sendCommand } from '../../platform/debugger.ts';
import { type TabRequest, watchWithinTab } from '../../platform/wire/tab-requests.ts';
import type { Workspace } from '../workspace.ts';
import { decodeBody, missing } from './bodies.ts';
import { standInExchange } from './stand-in.ts';

/** How long the debugger is given to attach and to report a request itself. */
const GRACE_MS = 600;
const LONGEST_MS = 30_000;
const TOO_EARLY = 'it was loaded before recording could start in this tab; reload the page or replay the request';

const REMARK =
  'Recorded before the debugger was attached to its tab: a form is rebuilt from its fields, in another order, and the body is as the page holds it.';

function isFetchedAgain({ type, response }: TabRequest): boolean {
  const caching = headerValues(response?.headers ?? [], 'cache-control').join();
  return type === 'stylesheet' && (!response || response.status >= 400 || /no-store/i.test(caching));
}

/** What the page itself still holds: its document, scripts, styles and images. */
async function bodyFromPage({ tabId, url, response, method }: TabRequest): Promise<Body> {
  const status = response?.status ?? 0;
  if (method === 'HEAD' || status === 204 || headerValue(response?.headers ?? [], 'content-length') === '0')
    return EMPTY_BODY;
  if (status >= 300 && status < 400 && status !== 304) return missing(TOO_EARLY);
  try {
    await sendCommand({ tabId }, 'Page.enable');
    const { frameTree } = await sendCommand({ tabId }, 'Page.getResourceTree');
    const { content, base64Encoded } = await sendCommand({ tabId }, 'Page.getResourceContent', {
      frameId: frameTree.frame.id,
      url,
    });
    if (content === '') return missing(TOO_EARLY);
    if (base64Encoded) return decodeBody(content, true);
    // The page holds text that is already decoded, and the store holds bytes that their `Content-Type` decodes.
    const bytes = encodeText(content, response?.headers ?? []);
    return bytes ? boundedBody(bytes) : missing(TOO_EARLY);
  } catch {
    return missing(TOO_EARLY);
  }
}

/**
 * A tab can be attached only once it is on its way to an in-scope page, which is too late for its first requests.
 * Until the debugger has taken over, `webRequest` stands in for it.
 */
export class LateStart {
  readonly #workspace: Workspace;
  readonly #onEnd: () => void;
  readonly #watching: Disposable;
  readonly #deadline: ReturnType<typeof setTimeout>;
  /** Requests that the debugger has reported, by method and URL. */
  readonly #reported = new Map<string, number>();
  readonly #following = new Set<TabRequest>();
  #attached = false;
  /** Asked for any body, the page fetches its `no-store` styles again, so it must have none from outside the scope. */
  #mayAskPage = true;

  constructor(tabId: number, workspace: Workspace, onEnd: () => void) {
    this.#workspace = workspace;
    this.#onEnd = onEnd;
    this.#watching = watchWithinTab(tabId, {
      started: (request) => this.started(request),
      ended: (request) => this.ended(request),
    });
    this.#deadline = setTimeout(() => this.#end(), LONGEST_MS);
  }

  get isFollowing(): boolean {
    return !this.#attached;
  }

  started(request: TabRequest): void {
    const { scope, seenHosts, engagement } = this.#workspace;
    if (this.#attached || !engagement.recording) return;
    if (scope.includes(request.url)) this.#following.add(request);
    else seenHosts.count(request.url);
  }

  ended(request: TabRequest): void {
    if (isFetchedAgain(request) && !this.#workspace.scope.includes(request.url)) this.#mayAskPage = false;
    if (!this.#following.has(request)) return;
    // The history reports its own failures to the tester.
    void this.#record(request)
      .catch(() => {})
      .finally(() => {
        this.#following.delete(request);
        if (this.#following.size === 0 && this.#attached) this.#end();
      });
  }

  reported(method: string, url: string): void {
    const key = `${method} ${url}`;
    this.#reported.set(key, (this.#reported.get(key) ?? 0) + 1);
  }

  async attached(): Promise<void> {
    // Requests that the page made just before are still on their way here.
    await sleep(GRACE_MS / 3);
    this.#attached = true;
    if (this.#following.size === 0) this.#end();
  }

  async #record(request: TabRequest): Promise<void> {
    await sleep(GRACE_MS);
    const key = `${request.method} ${request.url}`;
    const reports = this.#reported.get(key) ?? 0;
    this.#reported.set(key, Math.max(0, reports - 1));
    if (reports > 0) return;
    const body = this.#mayAskPage ? await bodyFromPage(request) : missing(TOO_EARLY);
    await this.#workspace.history.add(standInExchange(request, body, REMARK));
  }

  #end(): void {
    clearTimeout(this.#deadline);
    this.#onEnd();
    this.#watching[Symbol.dispose]();
  }
}
