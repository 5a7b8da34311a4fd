import type { Exchange, HttpRequest } from '../exchange.ts';
import { READ_METHODS } from '../request/routine.ts';
import { jwtClaims, siteFor, takeReceived, takeSent } from './jar.ts';
import { blankPersona, isAboutSelf, mergePersonas, personaIn, personaInAnswer, personaNamed } from './persona.ts';
import { type Named, sessionValues, withoutScheme } from './places.ts';
import type { Persona, Site } from './stored.ts';
import { isRenewal, isSignInUrl, isSignOut, loginOf } from './turns.ts';

/** One user's stretch of the traffic, from a sign-in to the next or to a sign-out. */
export interface Session {
  /** Oldest first. */
  ids: number[];
  /** Its newest credentials. */
  sites: Site[];
  persona: Persona;
  /** Known to be before a sign-in or after a sign-out. */
  anonymous: boolean;
  signedOut: boolean;
  /** Its sign-in is in the traffic. */
  signedIn: boolean;
}

const newSession = (anonymous: boolean): Session => ({
  ids: [],
  sites: [],
  persona: blankPersona(),
  anonymous,
  signedOut: false,
  signedIn: false,
});

const subjectOf = (value: string): unknown => jwtClaims(value)?.sub;

/**
 * Sorts traffic into sessions by the credentials that it carries. A request belongs with the value in it that was
 * handed out last, so a cookie that outlives a sign-in, such as a device id, does not join two users.
 */
export class Sessions {
  /** Requests with no credentials. */
  readonly #bare = newSession(true);
  readonly all: Session[] = [this.#bare];
  readonly #byValue = new Map<string, { session: Session; order: number }>();
  readonly #byExchange = new Map<number, Session>();
  /** For each session, the places in which it has sent a value. */
  readonly #places = new Map<Session, Set<string>>();
  /** Sessions whose first cookie was handed to a request that had none. */
  readonly #startedBare = new Set<Session>();
  #bindings = 0;

  /** Exchanges must come oldest first. */
  add(exchange: Exchange): void {
    const { request } = exchange;
    const carried = sessionValues(request);
    const before = this.#continued(carried, request.url);
    if (isSignOut(request) && (exchange.response?.status ?? 500) < 400) {
      this.#file(exchange, before);
      before.signedOut = before !== this.#bare;
      const after = this.#begin(true);
      return this.#bind([...carried, ...takeReceived(siteFor([], request.url), exchange)], after);
    }

    const issued = takeReceived(siteFor([], request.url), exchange);
    const signsIn = signsUserIn(exchange, issued.length > 0, before);
    const session = signsIn || (before === this.#bare && issued.length > 0) ? this.#begin(false) : before;
    this.#file(exchange, session);
    if (session === this.#bare) return;
    if (signsIn) {
      // A cookie that a visitor was given, and then signed in with, stood for no user.
      before.anonymous ||= this.#startedBare.has(before) && before.persona.names.length === 0;
      Object.assign(session, { signedIn: true, persona: personaNamed(loginOf(request)) });
    } else if (before === this.#bare) this.#startedBare.add(session);

    const site = siteFor(session.sites, request.url);
    // The bearer token of whoever was signed in before is no part of the new session.
    takeSent(site, signsIn && issued.length > 0 ? cookiesOnly(request) : request);
    takeReceived(site, exchange);
    const unbound = carried.filter(({ value }) => !this.#byValue.has(value));
    const fresh = [...(signsIn && issued.length === 0 ? carried : unbound), ...issued];
    this.#bind(fresh, session);

    const claims = fresh.map(({ value }) => personaIn(jwtClaims(value)));
    const answer = signsIn || isAboutSelf(request.url) ? [personaInAnswer(exchange)] : [];
    session.persona = mergePersonas(session.persona, ...claims, ...answer);
  }

  of({ id, request }: Pick<Exchange, 'id' | 'request'>): Session | undefined {
    const carried = sessionValues(request);
    return this.#byExchange.get(id) ?? (carried.length === 0 ? this.#bare : this.holding(carried));
  }

  ofId(id: number): Session | undefined {
    return this.#byExchange.get(id);
  }

  holding(values: readonly Named[]): Session | undefined {
    return values
      .flatMap(({ value }) => this.#byValue.get(withoutScheme(value)) ?? [])
      .toSorted((a, b) => b.order - a.order)[0]?.session;
  }

  #continued(carried: readonly Named[], url: string): Session {
    if (carried.length === 0) return this.#bare;
    const session = this.holding(carried);
    const keys = carried.map(({ name }) => `${URL.parse(url)?.host} ${name}`);
    // A value that no response handed out means another user, if it takes an old one's place or follows none at all.
    const isStrange = ({ value }: Named, index: number): boolean =>
      session !== undefined &&
      !this.#byValue.has(value) &&
      (session.anonymous || this.#places.get(session)?.has(keys[index] ?? '') === true) &&
      !session.persona.ids.includes(String(subjectOf(value)));
    const found = session && !carried.some(isStrange) ? session : this.#begin(false);
    this.#places.set(found, new Set([...(this.#places.get(found) ?? []), ...keys]));
    return found;
  }

  #begin(anonymous: boolean): Session {
    const session = newSession(anonymous);
    this.all.push(session);
    return session;
  }

  #file({ id }: Exchange, session: Session): void {
    session.ids.push(id);
    this.#byExchange.set(id, session);
  }

  #bind(values: readonly Named[], session: Session): void {
    for (const { value } of values) this.#byValue.set(value, { session, order: this.#bindings++ });
  }
}

function cookiesOnly(request: HttpRequest): HttpRequest {
  return { ...request, headers: request.headers.filter(([name]) => /^cookie$|[cx]srf/i.test(name)) };
}

function signsUserIn({ request, response }: Exchange, issues: boolean, before: Session): boolean {
  if (!response || response.status >= 400 || isRenewal(request)) return false;
  const isWrite = !READ_METHODS.has(request.method);
  const offersLogin = loginOf(request) !== undefined;
  if (!isSignInUrl(request.url)) return isWrite && offersLogin && (issues || !before.signedIn);
  // Showing the form may hand out a cookie too. Coming back from another site's sign-in ends in a redirect.
  return offersLogin || (issues && (isWrite || response.status >= 300));
}
