import { fromByteString, toByteString } from '../../core/body-text.ts';
import { isDestructive, onlyReads } from '../../core/crawl/reads.ts';
import { haltsJob } from '../../core/errors.ts';
import type { HttpResponse } from '../../core/exchange.ts';
import type { Sighting, Visit } from '../../core/scan/probe.ts';
import { markerCode } from '../../core/scan/script/breakouts.ts';
import { POLICY_SIGNAL, postAsStranger, SIGNAL_NAME, useMarked, watchMarkers } from '../../core/scan/script/in-page.ts';
import { Serial } from '../../core/waiting.ts';
import type { Use } from '../dispatch/use.ts';
import type { Decision, FencedTab, PageRequest } from '../page/fenced-tab.ts';

const START_SCRIPT = `(${watchMarkers.toString()})(${JSON.stringify(SIGNAL_NAME)}, ${JSON.stringify(POLICY_SIGNAL)})`;
/** No script waits for these, and an image that fails is just what a marker needs. */
const LOOKS = /^(?:image|font|media|stylesheet|manifest|texttrack|ping|cspviolationreport|eventsource|prefetch)$/;
const MOST_READS = 25;
const SETTLING = { limitMs: 3000 };

interface Showing {
  /** Until the tab has asked for it. */
  document: HttpResponse | undefined;
  fresh: boolean;
  reads: number;
  signals: Set<string>;
  leftFor: string[];
}

function withoutPolicy(response: HttpResponse): HttpResponse {
  const text = toByteString(response.body.bytes).replace(/http-equiv(?=\s*=\s*["']?content-security-policy)/gi, 'name');
  const headers = response.headers.filter(([name]) => name.toLowerCase() !== 'content-security-policy');
  return { ...response, headers, body: { bytes: fromByteString(text) } };
}

/** Shows recorded pages in a fenced tab, one at a time, to see whether a marker runs. A page can only read from there. */
export class Theatre implements AsyncDisposable {
  readonly #use: Use;
  readonly #serial = new Serial();
  /** Exchange ids by URL: the history's scripts, and what pages have read here. */
  readonly #known = new Map<string, number>();
  #open: { identity: string | undefined; tab: FencedTab } | undefined;
  #showing: Showing | undefined;

  constructor(use: Use) {
    this.#use = use;
    const { traffic } = use.desk.workspace;
    for (let id = 1; id < traffic.nextId; id++) {
      const summary = traffic.summary(id);
      if (summary?.status === 200 && /(?:java|ecma)script/.test(summary.mediaType)) this.#known.set(summary.url, id);
    }
  }

  async recall(url: string): Promise<HttpResponse | undefined> {
    const { traffic, scope } = this.#use.desk.workspace;
    const id = scope.includes(url) ? this.#known.get(url) : undefined;
    const response = id === undefined ? undefined : (await traffic.get(id))?.response;
    return response?.body.incomplete === undefined ? response : undefined;
  }

  visit(identity: string | undefined, visit: Visit): Promise<Sighting> {
    return this.#serial.run(async (): Promise<Sighting> => {
      const { response } = visit.page.exchange;
      if (!response) return { script: 'none', leftFor: [] };
      const tab = await this.#tabOf(identity);
      const { signals, leftFor } = await this.#show(tab, visit, response);
      const marker = String(visit.number);
      if (signals.has(marker)) return { script: 'ran', leftFor };
      const bare = signals.has(POLICY_SIGNAL) && (await this.#show(tab, visit, withoutPolicy(response)));
      return { script: bare && bare.signals.has(marker) ? 'held by CSP' : 'none', leftFor };
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    await open?.tab[Symbol.asyncDispose]();
  }

  async #show(tab: FencedTab, visit: Visit, document: HttpResponse): Promise<Showing> {
    const { page, url = page.exchange.request.url, message, number, fresh = false } = visit;
    const showing: Showing = { document, fresh, reads: 0, signals: new Set(), leftFor: [] };
    this.#showing = showing;
    try {
      await tab.navigate(url, SETTLING);
      if (showing.document) throw new Error('The fenced tab did not load the page.');
      if (!showing.signals.has(String(number))) await this.#act(tab, markerCode(number), message);
      return showing;
    } finally {
      this.#showing = undefined;
    }
  }

  async #act(tab: FencedTab, code: string, message: Visit['message']): Promise<void> {
    try {
      if (message !== undefined) {
        await tab.run(postAsStranger, [message], { world: 'main' });
        await tab.settle(SETTLING);
      }
      if (await tab.run(useMarked, [code], { world: 'main' })) await tab.settle(SETTLING);
    } catch (error) {
      // Any other means that the page has left, hangs, or runs no scripts.
      if (haltsJob(error)) throw error;
    }
  }

  async #tabOf(identity: string | undefined): Promise<FencedTab> {
    if (this.#open && this.#open.identity === identity) return this.#open.tab;
    await this[Symbol.asyncDispose]();
    const tab = await this.#use.desk.pages.open(this.#use.warrant, {
      identity,
      startScript: START_SCRIPT,
      signalName: SIGNAL_NAME,
      onSignal: (payload) => this.#showing?.signals.add(payload),
      decide: (request) => this.#decide(request),
      onExchange: ({ id }, { method, url }) => method === 'GET' && this.#known.set(url, id),
      onBlocked: ({ url, resourceType }) => {
        const host = /[a-z]+\.invalid$/.exec(URL.parse(url)?.hostname ?? '')?.[0];
        if (host && resourceType === 'document') this.#showing?.leftFor.push(host);
      },
    });
    this.#open = { identity, tab };
    return tab;
  }

  async #decide(request: PageRequest): Promise<Decision> {
    const showing = this.#showing;
    const isPage = request.isNavigation && request.inMainFrame;
    const document = showing?.document;
    if (showing && document && isPage) {
      showing.document = undefined;
      return { answer: document };
    }
    if (!showing || document || isPage || LOOKS.test(request.resourceType)) return 'block';
    const isCode = request.resourceType === 'script';
    const known = request.method === 'GET' && (isCode || !showing.fresh) && (await this.recall(request.url));
    if (known) return { answer: known };
    return onlyReads(request) && !isDestructive(request) && showing.reads++ < MOST_READS ? 'send' : 'block';
  }
}
