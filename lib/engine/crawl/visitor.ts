import { EXPLORER_SOURCE, type Report } from '../../core/crawl/exploring.ts';
import type { Frontier, Stop } from '../../core/crawl/frontier.ts';
import { Haul } from '../../core/crawl/haul.ts';
import { withoutLanguageChange } from '../../core/crawl/language.ts';
import { PageReader } from '../../core/crawl/page-reader.ts';
import type { CrawlPlan } from '../../core/crawl/plan.ts';
import { Showings } from '../../core/crawl/showings.ts';
import { riskOfUrl } from '../../core/crawl/url-risk.ts';
import type { Visit } from '../../core/crawl/visit.ts';
import { NotNow } from '../../core/errors.ts';
import { EMPTY_BODY, type Exchange, headerValue, type HttpRequest, withoutFragment } from '../../core/exchange.ts';
import { MAX_REDIRECTS, redirectTarget } from '../../core/request/redirects.ts';
import { handlesIn } from '../../core/secrets/handle.ts';
import { USER_AGENT } from '../../platform/wire/transmit.ts';
import type { Use } from '../dispatch/use.ts';
import type { FencedTab } from '../page/fenced-tab.ts';
import { explore } from './explore.ts';
import { Memory } from './memory.ts';
import { Screen, type Showing } from './screen.ts';
import { SignInWatch } from './sign-in-watch.ts';

/** Pages in a row with no answer. */
const MOST_SILENCES = 3;
const SITE_FILES = ['/robots.txt', '/sitemap.xml'];

function pageRequest(url: string): HttpRequest {
  const accept = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';
  const headers = Object.entries({ 'User-Agent': USER_AGENT, Accept: accept });
  return { method: 'GET', url: withoutFragment(url), headers, body: EMPTY_BODY };
}

interface Kit {
  tab: FencedTab;
  memory: Memory;
  screen: Screen;
}

/** Makes the visits of one run of a crawl, from its start or a resume until its end or a pause. */
export class Visitor implements AsyncDisposable {
  readonly #use: Use;
  readonly #plan: CrawlPlan;
  readonly #frontier: Frontier;
  readonly #kit: Kit;
  readonly #watch: SignInWatch | undefined;
  readonly #realUrls = new Map<string, string>();
  readonly #showings = new Showings();
  #silences = 0;

  private constructor(use: Use, plan: CrawlPlan, frontier: Frontier, kit: Kit) {
    this.#use = use;
    this.#plan = plan;
    this.#frontier = frontier;
    this.#kit = kit;
    const saved = use.desk.workspace.identities.find(plan.identity ?? '');
    this.#watch = saved && new SignInWatch(use, saved.name);
  }

  static async open(use: Use, plan: CrawlPlan, frontier: Frontier, firstId: number): Promise<Visitor> {
    const { workspace, pages } = use.desk;
    const memory = await Memory.open(workspace, firstId, plan.identity);
    const screen = new Screen(memory, plan.stateChanging);
    const warrant = { ...use.warrant, absorbable: withoutLanguageChange };
    const tab = await pages.open(warrant, {
      identity: plan.identity,
      startScript: EXPLORER_SOURCE,
      decide: (request) => screen.decide(request),
      onExchange: (exchange, request) => screen.onExchange(exchange, request),
      onPopup: (url) => screen.showing?.haul.sight({ address: url, via: 'page' }, url),
      onBlocked: ({ url, resourceType }) => {
        const host = URL.parse(url)?.host;
        const isNeeded = /^(?:script|stylesheet|xhr|fetch)$/.test(resourceType) && !workspace.scope.includes(url);
        if (host && isNeeded) screen.showing?.haul.tell('blockedHosts', host);
      },
    });
    return new Visitor(use, plan, frontier, { tab, memory, screen });
  }

  async visit(stop: Stop): Promise<Visit> {
    const start = performance.now();
    const { scope, secrets } = this.#use.desk.workspace;
    const around = { frontier: this.#frontier, scope, lens: secrets.lens, realUrls: this.#realUrls };
    const haul = new Haul({ ...around, mayChange: this.#plan.stateChanging });
    const reader = new PageReader(haul, this.#use.warrant.signal);
    const url = stop.depth === 0 ? this.#plan.url : (this.#realUrls.get(stop.url) ?? stop.url);
    // The real form of an address with a secret in it was lost at a pause.
    if (!handlesIn(url).next().done) return haul.finish();

    const { page, isNew } = await this.#follow(url, stop, haul, reader);
    this.#checkAnswered(page, stop);
    const { isActive, structure } = await reader.readPage(page);
    Object.assign(haul.visit, { status: page.response?.status ?? 0, structure });
    if (stop.depth === 0) for (const address of SITE_FILES) haul.sight({ address, via: 'site' }, page.request.url);
    await this.#watch?.check(reader.takeAnswers(), haul.offers);

    const fragment = new URL(url).hash;
    const shown = page.request.url + fragment;
    const canRun = isActive && (isNew || fragment !== '');
    if (canRun && this.#showings.isWorthIt(shown, haul.finish())) {
      await this.#show(page, shown, haul, reader, start + this.#frontier.msLeft);
      if (reader.hasAnswers) await this.#watch?.check(reader.takeAnswers(), haul.offers);
      this.#showings.record(shown, haul.finish());
    } else if (canRun && haul.visit.status < 400) haul.tell('shown', shown);
    return { ...haul.finish(), ms: Math.round(performance.now() - start) };
  }

  [Symbol.asyncDispose](): PromiseLike<void> {
    return this.#kit.tab[Symbol.asyncDispose]();
  }

  #checkAnswered({ response, error }: Exchange, { depth }: Stop): void {
    this.#silences = response ? 0 : this.#silences + 1;
    if (!response && depth === 0) throw new Error(`There was no answer: ${error}`);
    if (this.#silences >= MOST_SILENCES) throw new NotNow(`The site has stopped answering (${error}). Resume later.`);
  }

  async #send(request: HttpRequest): Promise<Exchange> {
    const exchange = await this.#kit.tab.request(request);
    this.#kit.memory.keep({ ...exchange, request });
    return exchange;
  }

  /** Follows redirects at once, as a site may send a visitor round to set a cookie and then back. */
  async #follow(url: string, stop: Stop, haul: Haul, reader: PageReader): Promise<{ page: Exchange; isNew: boolean }> {
    const { scope } = this.#use.desk.workspace;
    const passed = new Set<string>();
    let request = pageRequest(url);
    let hasNewCookie = false;
    for (let hops = 0; ; hops++) {
      const known = passed.has(request.url) ? undefined : await this.#kit.memory.recall(request);
      const page = known ?? (await this.#send(request));
      passed.add(request.url);
      hasNewCookie ||= headerValue(page.response?.headers ?? [], 'set-cookie') !== undefined;
      const target = redirectTarget(request.url, page.response);
      if (!target || hops >= MAX_REDIRECTS || !scope.includes(target.href)) return { page, isNew: true };
      if (stop.depth === 0) haul.visit.host = target.hostname;
      const isOwn = stop.depth === 0 || this.#frontier.hosts.has(target.hostname);
      const isDue = passed.has(target.href) ? hasNewCookie : !haul.knows(target.href);
      if (!isOwn || !isDue || riskOfUrl(target.href) || haul.bars(target.href)) return { page, isNew: false };
      await reader.readAnswer(page);
      request = pageRequest(target.href);
    }
  }

  async #show(page: Exchange, url: string, haul: Haul, reader: PageReader, deadline: number): Promise<void> {
    const { tab, screen, memory } = this.#kit;
    const showing: Showing = { page, haul, isExpected: true, isHolding: false, asked: 0, answers: [], forms: [] };
    const readAnswers = async (): Promise<void> => {
      for (const answer of showing.answers.splice(0)) await reader.readAnswer(answer);
    };
    const onReport = async (report: Report): Promise<void> => {
      for (const address of report.departures) {
        const isHeld = showing.isHolding && URL.parse(address)?.search && haul.isInScope(address);
        if (isHeld) haul.hold(pageRequest(address), page);
        else haul.sight({ address, via: 'page', risk: showing.isHolding ? 'changing' : undefined }, url);
      }
      await reader.readReport(report);
      await readAnswers();
    };
    screen.showing = showing;
    try {
      await explore(url, { tab, showing, mayChange: this.#plan.stateChanging, deadline, onReport });
    } finally {
      screen.showing = undefined;
    }
    await readAnswers();
    for (const form of showing.forms) {
      if (!memory.claimWrite(form)) continue;
      await reader.readAnswer(await this.#send(form));
    }
  }
}
