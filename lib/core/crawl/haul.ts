import { routeOf } from '../access/samples.ts';
import { bodyText } from '../body-text.ts';
import { type Exchange, headerValue, type HttpRequest, mediaType } from '../exchange.ts';
import { isCsrfName } from '../identities/places.ts';
import { isSignInUrl, isSignOut } from '../identities/turns.ts';
import type { Lens } from '../lens.ts';
import type { Scope } from '../scope/scope.ts';
import { bodyFields, queryFields } from '../site-map/fields.ts';
import { operationInFields } from '../site-map/operation.ts';
import { splitUrl } from '../site-map/template.ts';
import { goesInCircles } from './folding.ts';
import type { Frontier } from './frontier.ts';
import type { Risk } from './labels.ts';
import type { Sighting } from './sighting.ts';
import { hasArguments, namesAnObject, riskOfUrl } from './url-risk.ts';
import { emptyVisit, type Lead, type Note, type Visit } from './visit.ts';

const MOST_LEADS = 3000;
const MOST_OF_OTHERS = 300;
const LONGEST_URL = 2000;
const LONGEST_BODY = 20_000;
const STATIC_TYPE = /javascript|css|font|^image\/|^audio\/|^video\/|wasm|event-stream/;
const PLACEHOLDER = /\{\w*\}|%7B\w*%7D|\/:[a-z]|\{\{|%7B%7B|\[\[|\*/i;
const ROUTE_FRAGMENT = /^#(?:!\/?|\/)[^/]/;

export interface Surroundings {
  frontier: Frontier;
  scope: Scope;
  lens: Lens;
  mayChange: boolean;
  /** By masked address, for those that hold a secret. It lasts only as long as the worker does. */
  realUrls: Map<string, string>;
}

/** A request's route, with the names of its fields. */
export function shapeOf(request: HttpRequest): string {
  const { origin, query } = splitUrl(request.url);
  const fields = [...queryFields(query), ...bodyFields({ headers: request.headers, text: () => bodyText(request) })];
  return `${routeOf(request)} ${origin} ${[...new Set(fields.map(({ name }) => name))].toSorted().join()}`;
}

/** Gathers what one visit finds. It takes real values, and keeps only masked ones. */
export class Haul {
  readonly visit: Visit = emptyVisit();
  /** Whether the page has a link to sign in, and one to sign out. */
  readonly offers = { signIn: false, signOut: false };
  readonly #around: Surroundings;
  readonly #leads = new Map<string, Lead>();
  readonly #notes = new Map<string, Note>();
  /** Addresses that are known to be written to, or to belong to a risky control. No guess at them is followed. */
  readonly #doubted = new Set<string>();

  constructor(around: Surroundings) {
    this.#around = around;
  }

  sight({ address, via, isGuess = false, method = 'GET', risk }: Sighting, base: string): void {
    const url = URL.parse(isGuess ? address.replace(/=\{\w*\}/g, '=1') : address, base);
    if (!url || !/^https?:$/.test(url.protocol) || url.href.length > LONGEST_URL) return;
    Object.assign(url, { username: '', password: '', hash: ROUTE_FRAGMENT.test(url.hash) ? url.hash : '' });
    const { frontier, scope, mayChange } = this.#around;
    if (!scope.includes(url.href) || goesInCircles(url)) return;
    if (via === 'a href') {
      this.offers.signOut ||= isSignOut({ method, url: url.href });
      this.offers.signIn ||= isSignInUrl(url.href) && /(?:log|sign).?in/i.test(url.href);
    }
    const isOwn = frontier.hosts.has(url.hostname) || url.hostname === this.visit.host;
    if (!isOwn) return this.#note({ method, url: url.href, why: 'other host' });
    if (PLACEHOLDER.test(url.pathname + url.hash)) {
      if (via === 'script' && url.hash === '') this.#note({ method, url: url.href, why: 'pattern' });
      return;
    }

    const ofUrl = riskOfUrl(url.href);
    const tokens = [...url.searchParams].filter(([name, value]) => value !== '' && isCsrfName(name));
    const bare = new URL(url);
    for (const [name] of tokens) bare.searchParams.delete(name);
    if (tokens.length > 0 && (this.knows(bare.href) || this.#leads.has(bare.href))) return;
    // A token in a link is the mark of an action. A form that only reads may well have one.
    const hasToken = tokens.length > 0 && (via !== 'page' || operationInFields(url.pathname, url.search) !== '');
    const risks: (Risk | undefined)[] = [ofUrl, hasToken ? 'changing' : undefined];
    if (risk === 'destructive' || hasArguments(url)) risks.push(risk);
    if (risks.includes('destructive') || (risks.includes('changing') && !mayChange)) {
      this.#doubted.add(this.#masked(url.href));
      return this.#note({ method, url: url.href, why: 'left alone', isBarred: method === 'GET' && !isGuess });
    }
    if (method !== 'GET') {
      this.#doubt(url);
      if (via === 'script') this.#note({ method, url: url.href, why: 'pattern' });
      // With nothing to act on, a GET only shows whether the address is also a page.
      if (!ofUrl && !namesAnObject(url)) this.sight({ address: url.origin + url.pathname, via, isGuess: true }, base);
      return;
    }
    const masked = this.#masked(url.href);
    if (frontier.knows(masked) || this.#leads.size >= MOST_LEADS || !URL.canParse(masked)) return;
    if (masked !== url.href) this.#around.realUrls.set(masked, url.href);
    if (this.#leads.get(masked)?.isGuess !== false) this.#leads.set(masked, { url: masked, via, isGuess });
  }

  isInScope(url: string): boolean {
    return /^https?:/.test(url) && this.#around.scope.includes(url);
  }

  /** Whether the crawl had come upon it before this visit. */
  knows(url: string): boolean {
    return this.#around.frontier.knows(this.#masked(url));
  }

  bars(url: string): boolean {
    const masked = this.#masked(url);
    return this.#around.frontier.bars(masked) || this.#notes.get(`GET ${masked}`)?.isBarred === true;
  }

  /** The page wanted it, and it was not sent because it may change something. */
  hold(request: HttpRequest, page: Exchange): void {
    const { lens, frontier } = this.#around;
    const { method, url } = request;
    if (method === 'GET') this.#doubted.add(this.#masked(url));
    else this.sight({ address: url, via: 'form', isGuess: true, method }, url);
    const shape = lens.text(shapeOf(request));
    const isTold = [this.visit, ...frontier.visits].some(({ unsent }) => unsent.some((one) => one.shape === shape));
    if (isTold || request.body.bytes.length > LONGEST_BODY || this.visit.unsent.length >= MOST_OF_OTHERS) return;
    this.visit.unsent.push({
      method,
      url: this.#masked(url),
      contentType: lens.text(headerValue(request.headers, 'content-type') ?? ''),
      body: lens.body(request) ?? '',
      pageUrl: this.#masked(page.request.url),
      pageId: page.id,
      shape,
    });
  }

  cover(url: string): void {
    this.visit.covered.push(this.#masked(url));
  }

  answered({ id, request, response }: Exchange): void {
    if (request.method === 'GET') this.cover(request.url);
    if (!response || response.status === 405 || STATIC_TYPE.test(mediaType(response.headers))) return;
    // A lookup answers 404 for a made-up value, and is still a route.
    const hasFields = splitUrl(request.url).query.includes('=') || request.body.bytes.length > 0;
    if (response.status === 404 && !hasFields) return;
    if (/\/(?:robots\.txt|sitemap[^/]*\.xml)$/.test(request.url)) return;
    this.visit.samples.push({ id, shape: this.#around.lens.text(shapeOf(request)) });
  }

  /** Adds to one of the visit's lists of plain words. */
  tell(list: 'shown' | 'controls' | 'blockedHosts', text: string): void {
    const masked = list === 'shown' ? this.#masked(text) : this.#around.lens.text(text);
    if (this.visit[list].length < MOST_OF_OTHERS && !this.visit[list].includes(masked)) this.visit[list].push(masked);
  }

  finish(): Visit {
    const covered = new Set(this.visit.covered);
    const isWanted = ({ url, via, isGuess }: Lead): boolean =>
      !covered.has(url) && !((isGuess || via === 'page') && this.#doubted.has(url));
    return {
      ...this.visit,
      covered: [...covered],
      leads: [...this.#leads.values()].filter(isWanted),
      notes: [...this.#notes.values()],
    };
  }

  #doubt(url: URL): void {
    if (hasArguments(url)) this.#doubted.add(this.#masked(url.href));
  }

  #note(given: Note): void {
    const note = { ...given, url: this.#masked(given.url) };
    const key = `${note.method} ${note.url}`;
    const isKnown = this.#around.frontier.hasNoted(note) || this.#notes.get(key)?.isBarred;
    if (!isKnown && (note.isBarred || this.#notes.size < MOST_OF_OTHERS)) this.#notes.set(key, note);
  }

  #masked(url: string): string {
    return this.#around.lens.url(url);
  }
}
