import { counted } from '../describe/budget.ts';
import type { ImportReport } from '../files-api.ts';
import type { Scope } from '../scope/scope.ts';
import type { Reading } from './reading.ts';

const SHOWN_PLACES = 5;
const MAX_REASONS = 20;
const MAX_RULES = 1000;

/** What an import has met, in bounded memory. */
export class Tally {
  /** Entries read, skipped ones included. */
  read = 0;
  #skipped = 0;
  #incomplete = 0;
  #excluded = 0;
  readonly #scope: Scope;
  readonly #reasons = new Map<string, { count: number; places: number[] }>();
  readonly #doubts = new Map<string, number>();
  /** For each origin that was out of scope, the rule that would add it. */
  readonly #suggestions = new Map<string, string | undefined>();
  readonly #rules = new Map<string, number>();

  constructor(scope: Scope) {
    this.#scope = scope;
  }

  note(reading: Reading): void {
    this.read++;
    if ('skipped' in reading) return this.#skip(reading.skipped);
    const { request, response } = reading.exchange;
    if (request.body.incomplete ?? response?.body.incomplete) this.#incomplete++;
    for (const doubt of new Set(reading.doubts)) {
      if (this.#doubts.has(doubt) || this.#doubts.size < MAX_REASONS) increment(this.#doubts, doubt);
    }
    if (!this.#scope.includes(request.url)) this.#noteOutOfScope(request.url);
  }

  /** `ending` says why the file was not read to its end. */
  report(stored: number, ending?: { word: string; note: string }): ImportReport {
    const skips = Array.from(this.#reasons, ([reason, { count, places }]) => {
      const more = count > places.length ? ` and ${(count - places.length).toLocaleString('en')} more` : '';
      return `${count === 1 ? 'Entry' : 'Entries'} ${places.join(', ')}${more} skipped: ${reason}.`;
    });
    const counts = [
      `${stored.toLocaleString('en')} imported`,
      this.#skipped > 0 && `${this.#skipped.toLocaleString('en')} skipped`,
      ending?.word,
    ];
    const notes = [
      ending?.note,
      ...skips,
      ...Array.from(this.#doubts, ([doubt, count]) => `${counted(count, 'exchange')}: ${doubt}`),
      this.#incomplete > 0 && `${counted(this.#incomplete, 'exchange')}: A body is missing or cut, and is marked so.`,
      this.#excluded > 0 && `${counted(this.#excluded, 'exchange')}: Kept out of scope, so the agent cannot read them.`,
    ];
    return {
      summary: counts.filter((part) => typeof part === 'string').join(', '),
      notes: notes.filter((note) => typeof note === 'string'),
      outOfScope: [...this.#rules].toSorted(([, a], [, b]) => b - a).map(([rule]) => rule),
    };
  }

  #skip(given: string): void {
    this.#skipped++;
    const reason = this.#reasons.has(given) || this.#reasons.size < MAX_REASONS ? given : 'other reasons';
    const group = this.#reasons.get(reason) ?? { count: 0, places: [] };
    if (++group.count <= SHOWN_PLACES) group.places.push(this.read);
    this.#reasons.set(reason, group);
  }

  #noteOutOfScope(url: string): void {
    const origin = url.slice(0, url.indexOf('/', 'https://'.length));
    // Only a suggestion is remembered, since an exclusion may cover just part of an origin.
    const rule = this.#suggestions.get(origin) ?? this.#scope.check(url).suggestion;
    if (rule === undefined) this.#excluded++;
    else if (this.#rules.has(rule) || this.#rules.size < MAX_RULES) increment(this.#rules, rule);
    if (rule !== undefined && this.#suggestions.size < MAX_RULES) this.#suggestions.set(origin, rule);
  }
}

function increment(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}
