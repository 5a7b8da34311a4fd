import { EMPTY_BODY } from '../../core/exchange.ts';
import { sleep } from '../../core/waiting.ts';
import { type TabRequest, watchBeaconsAndDownloads } from '../../platform/wire/tab-requests.ts';
import type { Workspace } from '../workspace.ts';
import { missing } from './bodies.ts';
import { standInExchange } from './stand-in.ts';

/** How far apart the debugger and `webRequest` may tell of one request. */
const GRACE_MS = 1500;
const REMARK = 'The browser tells the debugger nothing of a download link, or of a beacon sent as its page closes.';

/** Records the requests of one tab that the debugger never reports. Only rare types are watched, as each costs time. */
export class Strays {
  readonly #workspace: () => Workspace;
  readonly #watching: Disposable;
  readonly #verdicts = new WeakMap<TabRequest, Promise<Workspace | undefined>>();
  /** The debugger's latest reports, oldest first. */
  readonly #reports: { key: string; at: number }[] = [];

  constructor(tabId: number, workspace: () => Workspace, isCovered: () => boolean) {
    this.#workspace = workspace;
    this.#watching = watchBeaconsAndDownloads(tabId, {
      started: (request) => {
        if (!isCovered()) this.#verdicts.set(request, this.#homeOf(request));
      },
      // The history reports its own failures to the tester.
      ended: (request) => void this.#record(request).catch(() => {}),
    });
  }

  reported(method: string, url: string): void {
    const at = Date.now();
    while ((this.#reports[0]?.at ?? at) < at - 4 * GRACE_MS) this.#reports.shift();
    this.#reports.push({ key: `${method} ${url}`, at });
  }

  /** It lingers, since a page's last beacon leaves after the page has. */
  async end(): Promise<void> {
    await sleep(GRACE_MS);
    this.#watching[Symbol.dispose]();
  }

  async #homeOf({ method, url }: TabRequest): Promise<Workspace | undefined> {
    const workspace = this.#workspace();
    if (!workspace.engagement.recording || !workspace.scope.includes(url)) return undefined;
    await sleep(GRACE_MS);
    const index = this.#reports.findIndex(({ key }) => key === `${method} ${url}`);
    if (index < 0) return workspace;
    this.#reports.splice(index, 1);
    return undefined;
  }

  async #record(request: TabRequest): Promise<void> {
    // Nothing was sent. Asking a page for a body that it holds makes such a request.
    if (request.fromCache || request.error === 'net::ERR_CACHE_MISS') return;
    const workspace = await this.#verdicts.get(request);
    const body =
      request.response?.status === 204
        ? EMPTY_BODY
        : missing('the browser does not hand it over; replay the request to see it');
    await workspace?.history.add(standInExchange(request, body, REMARK));
  }
}
