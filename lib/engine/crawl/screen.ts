import { operationOf } from '../../core/access/samples.ts';
import { Folding, likenessOf } from '../../core/crawl/folding.ts';
import type { Haul } from '../../core/crawl/haul.ts';
import { isDestructive, onlyReads } from '../../core/crawl/reads.ts';
import { type Exchange, type HttpRequest, withoutFragment } from '../../core/exchange.ts';
import type { Decision, PageRequest } from '../page/fenced-tab.ts';
import type { Memory } from './memory.ts';

/** A page cannot work without these, so they are neither held nor folded. */
const CODE = /^(?:script|stylesheet)$/;
const MOST_FORMS = 30;

/** One page's time in the tab. */
export interface Showing {
  page: Exchange;
  haul: Haul;
  /** Until its document has been asked for, requests are those of the page before. */
  isExpected: boolean;
  /** A risky control is being used, so nothing that the page asks for is sent. */
  isHolding: boolean;
  /** How many requests the page has made. */
  asked: number;
  /** What has been answered, and not read yet. */
  answers: Exchange[];
  /** Forms to send once the page has been explored. */
  forms: HttpRequest[];
}

/** Decides on each request that a page makes during a crawl. */
export class Screen {
  showing: Showing | undefined;
  readonly #memory: Memory;
  readonly #mayChange: boolean;
  readonly #folding = new Folding();

  constructor(memory: Memory, mayChange: boolean) {
    this.#memory = memory;
    this.#mayChange = mayChange;
  }

  async decide(request: PageRequest): Promise<Decision> {
    const { showing } = this;
    if (!showing?.page.response || request.resourceType === 'cspviolationreport') return 'block';
    const { haul, page } = showing;
    const { method, url } = request;
    const isPage = request.isNavigation && request.inMainFrame;
    if (showing.isExpected) {
      if (!isPage || withoutFragment(url) !== withoutFragment(page.request.url)) return 'block';
      showing.isExpected = false;
      return { answer: showing.page.response };
    }

    showing.asked++;
    const known = isPage ? undefined : await this.#memory.recall(request);
    if (known) {
      // After a resume it may not have been read yet.
      if (!haul.knows(url)) showing.answers.push(known);
      return known.response ? { answer: known.response } : 'block';
    }

    const isCode = method === 'GET' && CODE.test(request.resourceType);
    const isRead = onlyReads(request) && !(method === 'GET' && haul.bars(url));
    const isAllowed = isRead || (this.#mayChange && !isDestructive(request) && !haul.bars(url));
    if (!isAllowed || (showing.isHolding && !isCode)) {
      if (request.resourceType !== 'image' || !isRead) haul.hold(request, page);
      return 'block';
    }
    if (isPage) {
      if (method === 'GET') haul.sight({ address: url, via: 'page' }, url);
      else if (showing.forms.length < MOST_FORMS) showing.forms.push(request);
      return 'block';
    }

    if (!isRead) return this.#memory.claimWrite(request) ? 'send' : 'block';
    return isCode || this.#isWorthSending(request, haul) ? 'send' : 'block';
  }

  onExchange(exchange: Exchange, asked: HttpRequest): void {
    this.#memory.keep({ ...exchange, request: asked });
    this.showing?.answers.push(exchange);
  }

  /** Polling, a gallery and a list that loads each of its rows all ask for much the same again and again. */
  #isWorthSending(request: PageRequest, haul: Haul): boolean {
    const likeness = likenessOf(request.method === 'GET' ? request.url : `${request.url}#/${operationOf(request)}`);
    if (this.#folding.spentGroup(likeness) === undefined) {
      this.#folding.countDull(likeness);
      return true;
    }
    if (request.method === 'GET') haul.cover(request.url);
    return false;
  }
}
