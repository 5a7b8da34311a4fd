import { Folding, type Likeness, likenessOf } from './folding.ts';
import type { CrawlPlan } from './plan.ts';
import type { Lead, Note, Visit } from './visit.ts';

const MOST_WAITING = 20_000;
/** A guess or a picture waits behind links that are this much deeper. */
const GUESS_DEPTH = 3;
/** So does a link into a folder, by one level for this many visits to it. */
const VISITS_A_LEVEL = 10;
/** However many kinds of page lead to a group, it gets no more than this many times its share of dull visits. */
const MOST_SHARES = 2;

export interface Stop extends Lead {
  depth: number;
}

interface Waiting extends Stop {
  likeness: Likeness;
  folder: string;
  /** The kind of page and of link that led to it. */
  source: string;
  wasCutOff?: boolean;
}

export type Limit = 'max_pages' | 'max_depth' | 'max_minutes';

/** Where a crawl has been, and where it goes next. It learns only from stored visits, so a resume chooses alike. */
export class Frontier {
  readonly visits: Visit[] = [];
  readonly hosts: Set<string>;
  readonly folded: Stop[] = [];
  readonly #plan: CrawlPlan;
  readonly #known = new Set<string>();
  readonly #noted = new Set<string>();
  /** What a risky control was seen to ask for. A real link to it is still followed. */
  readonly #doubted = new Set<string>();
  readonly #barred = new Set<string>();
  readonly #waiting = new Map<string, Waiting>();
  readonly #tooDeep: Stop[] = [];
  readonly #folding = new Folding();
  /** Traits, page structures, and pairs of a group and a source, that have been met. */
  readonly #met = new Set<string>();
  readonly #visitedTraits = new Set<string>();
  readonly #perFolder = new Map<string, number>();
  #ms = 0;

  /** `start` is the plan's address, masked. */
  constructor(plan: CrawlPlan, start: string) {
    this.#plan = plan;
    this.hosts = new Set([new URL(start).hostname]);
    this.#offer({ url: start, via: 'start', isGuess: false, depth: 0 }, '');
  }

  get msLeft(): number {
    return this.#plan.limits.max_minutes * 60_000 - this.#ms;
  }

  /** The most visits that are still to come from what is known now. */
  get expected(): number {
    return Math.min(this.#waiting.size, this.#plan.limits.max_pages - this.visits.length);
  }

  get unvisited(): Stop[] {
    return [...this.#waiting.values(), ...this.#tooDeep.filter(({ url }) => !this.knows(url))];
  }

  /** The limit that keeps it from what is unvisited. */
  get limit(): Limit | undefined {
    if (this.#waiting.size === 0) return this.unvisited.length > 0 ? 'max_depth' : undefined;
    if (this.visits.length >= this.#plan.limits.max_pages) return 'max_pages';
    return this.msLeft <= 0 ? 'max_minutes' : undefined;
  }

  knows(url: string): boolean {
    return this.#known.has(url);
  }

  hasNoted({ method, url, isBarred }: Note): boolean {
    return isBarred ? this.bars(url) : this.#noted.has(`${method} ${url}`);
  }

  bars(url: string): boolean {
    return this.#barred.has(url);
  }

  next(): Stop | undefined {
    if (this.visits.length >= this.#plan.limits.max_pages || this.msLeft <= 0) return undefined;
    let best: Waiting | undefined;
    for (const stop of this.#waiting.values()) {
      if (stop.isGuess && this.#doubted.has(stop.url)) {
        this.#waiting.delete(stop.url);
        this.#known.delete(stop.url);
      } else if (this.#isFolded(stop)) {
        this.#waiting.delete(stop.url);
        this.folded.push(stop);
      } else if (!best || this.#rank(stop) < this.#rank(best)) best = stop;
    }
    return best;
  }

  /** With no visit, the step was cut off by a restart. It gets one more try, with the answers that it had already. */
  record(stop: Stop, visit: Visit | undefined): void {
    const waiting = this.#waiting.get(stop.url);
    if (!waiting) return;
    if (!visit && !waiting.wasCutOff) return void (waiting.wasCutOff = true);
    this.#waiting.delete(stop.url);
    if (!visit) return;

    this.visits.push(visit);
    this.#ms += visit.ms;
    if (visit.host !== undefined) this.hosts.add(visit.host);
    for (const { method, url } of [...visit.unsent, ...visit.notes.filter(({ why }) => why === 'left alone')])
      if (method === 'GET') this.#doubted.add(url);
    for (const { method, url, isBarred } of visit.notes) {
      this.#noted.add(`${method} ${url}`);
      if (isBarred) this.#barred.add(url);
    }
    for (const url of [...visit.covered, ...visit.notes.flatMap((note) => (note.isBarred ? note.url : []))]) {
      this.#known.add(url);
      this.#waiting.delete(url);
    }

    const { likeness, folder, source } = waiting;
    const news = visit.leads.map((lead) => this.#offer({ ...lead, depth: stop.depth + 1 }, likeness.route));
    const isNovel = this.#meet(`${likeness.place} ${visit.structure}`) && visit.status < 400 && !likeness.isMedia;
    if (!isNovel && !news.includes(true)) this.#folding.countDull(likeness);
    for (const [group] of likeness.groups) this.#meet(`${group} ${source}`);
    for (const trait of likeness.traits) this.#visitedTraits.add(trait);
    this.#perFolder.set(folder, (this.#perFolder.get(folder) ?? 0) + 1);
  }

  /** Gives whether it leads to a new kind of place. */
  #offer(stop: Stop, from: string): boolean {
    if (this.knows(stop.url)) return false;
    if (stop.depth > this.#plan.limits.max_depth || this.#waiting.size >= MOST_WAITING) {
      if (this.#tooDeep.length < MOST_WAITING) this.#tooDeep.push(stop);
      return false;
    }
    const likeness = likenessOf(stop.url);
    const folder = URL.parse('.', stop.url)?.href ?? '';
    this.#known.add(stop.url);
    this.#waiting.set(stop.url, { ...stop, likeness, folder, source: `${from} ${stop.via}` });
    return likeness.traits.map((trait) => this.#meet(trait)).includes(true) && !likeness.isMedia;
  }

  #meet(key: string): boolean {
    return this.#met.size < this.#met.add(key).size;
  }

  /** One with a new parameter, or that another kind of page leads to, may differ from those seen, and gets its turn. */
  #isFolded({ likeness, source }: Waiting): boolean {
    const group = this.#folding.spentGroup(likeness);
    if (group === undefined) return false;
    if (!likeness.isMedia && likeness.traits.some((trait) => !this.#visitedTraits.has(trait))) return false;
    return this.#met.has(`${group} ${source}`) || this.#folding.spentGroup(likeness, MOST_SHARES) !== undefined;
  }

  #rank({ depth, isGuess, folder, likeness }: Waiting): number {
    return (
      depth + (isGuess || likeness.isMedia ? GUESS_DEPTH : 0) + (this.#perFolder.get(folder) ?? 0) / VISITS_A_LEVEL
    );
  }
}
