import { rightfulPages } from '../../core/access/listing.ts';
import { isBrowsed, isStatic } from '../../core/access/samples.ts';
import type { Party } from '../../core/access/trial.ts';
import type { Exchange } from '../../core/exchange.ts';
import { heldValues } from '../../core/identities/jar.ts';
import { parseSessionName, sessionName } from '../../core/identities/names.ts';
import { blankPersona, mergePersonas, personaNamed, rankOf } from '../../core/identities/persona.ts';
import { type Session, Sessions } from '../../core/identities/sessions.ts';
import { NOBODY, type Site, type StoredIdentity } from '../../core/identities/stored.ts';
import { parseQuery } from '../../core/query/parse.ts';
import { isProbe } from '../../core/scan/probe-type.ts';
import { Pace } from '../../core/traffic/search/pace.ts';
import { Serial } from '../../core/waiting.ts';
import type { Workspace } from '../workspace.ts';

/** How far back sessions are looked for, counting no static files. */
const MOST_SORTED = 20_000;
const MOST_PAGES = 200;
const MAX_PAGE_BYTES = 1024 * 1024;

interface Sorted {
  sessions: Sessions;
  /** The identity of each request that a crawl or the agent's tab made as one. A replay was another's request. */
  madeAs: Map<number, string>;
}

const sorted = new WeakMap<Workspace, Sorted & { upTo: number; serial: Serial }>();

/** Brings a workspace's sessions up to date, reading only what has arrived since the last time. */
function sortTraffic(workspace: Workspace, signal: AbortSignal): Promise<Sorted> {
  const { traffic } = workspace;
  const state = sorted.get(workspace) ?? {
    sessions: new Sessions(),
    madeAs: new Map<number, string>(),
    upTo: 0,
    serial: new Serial(),
  };
  sorted.set(workspace, state);
  return state.serial.run(async () => {
    const fresh = (await traffic.search(parseQuery(''), { signal })).filter((id) => {
      const summary = id > state.upTo ? traffic.summary(id) : undefined;
      return summary !== undefined && !isStatic(summary) && !isProbe(summary);
    });
    const kinds = Map.groupBy(fresh, (id) => traffic.summary(id)?.identity === undefined);
    const ids = [...kinds.values()].flatMap((kind) => kind.slice(0, MOST_SORTED)).toSorted((a, b) => a - b);
    const pace = new Pace(signal);
    for await (const exchange of traffic.read(ids)) {
      if (exchange.identity === undefined) state.sessions.add(exchange);
      else if (exchange.parentId === undefined) state.madeAs.set(exchange.id, exchange.identity);
      state.upTo = exchange.id;
      if (pace.due) await pace.pause();
    }
    return state;
  });
}

const fingerprint = (sites: readonly Site[]): string =>
  JSON.stringify([...new Set(sites.flatMap(heldValues).map(({ value }) => value))].toSorted());

/** Who is who, for the length of one call: the saved identities, joined to the sessions in the traffic. */
export class Roster {
  readonly sessions: Sessions;
  readonly #workspace: Workspace;
  readonly #madeAs: Sorted['madeAs'];
  readonly #names = new Map<Session, string>();
  readonly #parties = new Map<string, Promise<Party>>();

  private constructor(workspace: Workspace, { sessions, madeAs }: Sorted) {
    this.#workspace = workspace;
    this.sessions = sessions;
    this.#madeAs = madeAs;
    const saved = workspace.identities.all().toSorted((a, b) => b.savedAt - a.savedAt);
    for (const identity of saved) for (const own of this.#savedFrom(identity)) this.#names.set(own, identity.name);
    const byLogin = new Map(saved.flatMap(({ name, persona }) => persona.names.map((login) => [login, name] as const)));
    // The newest session of a user who is not saved stands for their earlier ones.
    for (const session of sessions.all.toReversed()) {
      const [login] = session.persona.names;
      if (this.#names.has(session)) continue;
      const name = session.anonymous ? NOBODY : (byLogin.get(login ?? '') ?? sessionName(session.ids[0] ?? 0));
      this.#names.set(session, name);
      if (login !== undefined) byLogin.set(login, name);
    }
  }

  static async load(workspace: Workspace, signal: AbortSignal): Promise<Roster> {
    return new Roster(workspace, await sortTraffic(workspace, signal));
  }

  /** The name under which to send as whoever made an exchange. */
  ownerOf(exchange: Exchange): string {
    const { identities } = this.#workspace;
    const label = exchange.identity ?? '';
    const known = label === NOBODY ? NOBODY : identities.find(label)?.name;
    if (known !== undefined) return known;
    const session = this.sessions.ofId(parseSessionName(label) ?? 0) ?? this.sessions.of(exchange);
    return (session && this.#names.get(session)) ?? sessionName(exchange.id);
  }

  /** The same from memory, for an exchange that has been sorted. */
  ownerOfId(id: number): string | undefined {
    const session = this.sessions.ofId(id);
    return session ? this.#names.get(session) : this.#workspace.identities.find(this.#madeAs.get(id) ?? '')?.name;
  }

  /** An exchange's session. One that is too old to have been sorted, or was a replay, makes a session of its own. */
  sessionOf(exchange: Exchange): Session | undefined {
    const known = this.sessions.of(exchange);
    if (known) return known;
    const apart = new Sessions();
    apart.add(exchange);
    return apart.of(exchange);
  }

  /** Its health is unknown until it is probed. From here on, orders can name an unsaved session too. */
  party(name: string): Promise<Party> {
    const party = this.#parties.get(name) ?? this.#load(name);
    this.#parties.set(name, party);
    return party;
  }

  /** The newest answers to what tools have sent with a user's credentials. */
  sentBy(name: string): Promise<Exchange[]> {
    const madeAs = this.#madeAs.keys().filter((id) => this.ownerOfId(id) === name);
    return this.#pages([...this.#sessionsNamed(name).flatMap(({ ids }) => ids), ...madeAs], false);
  }

  #sessionsNamed(name: string): Session[] {
    return this.sessions.all.filter((session) => this.#names.get(session) === name);
  }

  async #load(name: string): Promise<Party> {
    const { identities } = this.#workspace;
    const sessionId = parseSessionName(name);
    const identity = name === NOBODY || sessionId !== undefined ? undefined : identities.require(name);
    const own = this.#sessionsNamed(name);
    if (sessionId !== undefined) {
      const session = this.sessions.ofId(sessionId) ?? this.sessionOf(await this.#workspace.requireInScope(sessionId));
      identities.borrow(name, structuredClone(session?.sites ?? []));
    }

    const learnt = mergePersonas(identity?.persona ?? blankPersona(), ...own.map(({ persona }) => persona));
    // One session that was saved under two names is one user.
    const aliases = identities.all().filter((other) => identity && this.#isSameSession(identity, other));
    const telling = aliases.filter((alias) => aliases.length > 1 || rankOf(alias.name) === undefined);
    const persona = mergePersonas(learnt, ...telling.map((alias) => personaNamed(alias.name)));
    const byName = [identity?.name, learnt.names[0]].find((word) => (rankOf(word) ?? 0) > 0);
    const browsed = await this.#pages(
      own.flatMap(({ ids }) => ids),
      true,
    );
    const sent = name === NOBODY ? [] : await this.sentBy(name);
    return {
      name,
      role: identity?.role ?? learnt.role ?? byName,
      persona: name === NOBODY ? blankPersona() : persona,
      saved: identity !== undefined,
      named: learnt.names.length > 0,
      health: 'unknown',
      pages: rightfulPages(browsed, sent),
    };
  }

  #isSameSession(one: StoredIdentity, other: StoredIdentity): boolean {
    const theirs = this.#savedFrom(other);
    const isShared = this.#savedFrom(one).some((session) => theirs.includes(session));
    return isShared || fingerprint(one.sites) === fingerprint(other.sites);
  }

  #savedFrom({ exchangeIds, sites }: StoredIdentity): Session[] {
    const sessions = exchangeIds.flatMap((id) => this.sessions.ofId(id) ?? []);
    return sessions.length > 0 ? sessions : [this.sessions.holding(sites.flatMap(heldValues)) ?? []].flat();
  }

  /** The newest answer for each address among these that was browsed, or else that a tool sent. */
  #pages(ids: readonly number[], browsed: boolean): Promise<Exchange[]> {
    const { traffic, scope } = this.#workspace;
    const newest = new Map<string, number>();
    for (const id of ids.toSorted((a, b) => b - a)) {
      const summary = traffic.summary(id);
      if (!summary || isBrowsed(summary) !== browsed) continue;
      const { status, size, method, url } = summary;
      const isPage = status === 200 && size <= MAX_PAGE_BYTES;
      const key = method === 'GET' ? url : String(id);
      if (isPage && !newest.has(key) && scope.includes(url)) newest.set(key, id);
      if (newest.size >= MOST_PAGES) break;
    }
    return Array.fromAsync(traffic.read(newest.values()));
  }
}
