import type { Lens } from '../../lens.ts';
import type { Query } from '../../query/query.ts';
import type { History } from '../history.ts';
import { toRow } from '../row.ts';
import { buildSegment } from '../segment.ts';
import type { Reader, SearchOptions } from '../store.ts';
import { Pace } from './pace.ts';
import { plan } from './plan.ts';
import { filterRows, type Run, type Selection, sightOf } from './run.ts';
import { Sight, View } from './view.ts';

function newestFirst(selection: Selection): Uint32Array {
  const ids = new Uint32Array(selection.length);
  let count = 0;
  for (let id = selection.length - 1; id > 0; id--) {
    if (selection[id]) ids[count++] = id;
  }
  return ids.slice(0, count);
}

async function evaluate(run: Run, query: Query, selection: Selection): Promise<Selection> {
  const matched = await plan(run, query).apply(selection);
  // This also drops the ids that have no row, which a negation leaves in.
  return filterRows(run, matched, (segment) => sightOf(run, segment));
}

/** Runs searches beside writes, and keeps what they learn. */
export class Searcher {
  readonly #history: History;
  readonly #rawView = new View(undefined);
  readonly #views = new WeakMap<Lens, View>();
  readonly #sights = new WeakMap<Reader['sees'], Sight>();
  /** For each search under way, the rows that have changed under it. */
  readonly #stale = new Set<Set<number>>();

  constructor(history: History) {
    this.#history = history;
  }

  /** Searches that are under way will look at these rows again. */
  invalidate(ids: Iterable<number>): void {
    for (const stale of this.#stale) {
      for (const id of ids) stale.add(id);
    }
  }

  async search(query: Query, { reader, signal }: SearchOptions): Promise<Uint32Array> {
    const pace = new Pace(signal);
    const stale = new Set<number>();
    this.#stale.add(stale);
    try {
      const everything = new Uint8Array(this.#history.counters.nextId).fill(1);
      const matched = await evaluate(this.#begin(reader, pace), query, everything);
      while (stale.size > 0) {
        const changed = [...stale];
        stale.clear();
        const selection = new Uint8Array(matched.length);
        for (const id of changed) selection[id] = 1;
        const rematched = await evaluate(this.#begin(reader, pace), query, selection);
        for (const id of changed) matched[id] = rematched[id] ?? 0;
      }
      signal?.throwIfAborted();
      return newestFirst(matched);
    } finally {
      this.#stale.delete(stale);
    }
  }

  #begin(reader: Reader | undefined, pace: Pace): Run {
    const history = this.#history;
    const journal = new Map(history.journal);
    const unsealed = buildSegment(
      0,
      Array.from(journal.values(), (exchange) => toRow(exchange, [])),
    );
    return {
      history,
      segments: [...history.segments, unsealed],
      journal,
      packs: history.packs,
      nextPart: history.counters.nextPart,
      view: reader ? this.#viewThrough(reader.lens) : this.#rawView,
      sight: reader && this.#sightOf(reader.sees),
      pace,
    };
  }

  #viewThrough(lens: Lens): View {
    let view = this.#views.get(lens);
    if (!view || view.revision !== lens.revision) this.#views.set(lens, (view = new View(lens)));
    return view;
  }

  #sightOf(sees: Reader['sees']): Sight {
    let sight = this.#sights.get(sees);
    if (!sight) this.#sights.set(sees, (sight = new Sight(sees)));
    return sight;
  }
}
