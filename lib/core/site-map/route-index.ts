import type { Lens } from '../lens.ts';
import { parseQuery } from '../query/parse.ts';
import type { Query } from '../query/query.ts';
import { PROBE_TYPE } from '../scan/probe-type.ts';
import { Pace } from '../traffic/search/pace.ts';
import type { SearchOptions, TrafficStore } from '../traffic/store.ts';
import { Serial } from '../waiting.ts';
import { type Layout, layOut } from './layout.ts';
import { Places } from './places.ts';
import type { Endpoint, Place, Route } from './route.ts';

/** What a crawl or the agent's tab loads has the type that its page gave it, such as `document` or `xhr`, and is no test. */
const TESTS = `(source:agent OR source:tester) (type:fetch OR type:${PROBE_TYPE})`;

/**
 * The routes of one view of the traffic. What is in the history is asked afresh at every read, so pruning and changes
 * of scope need no bookkeeping: only the work of placing an exchange, and of merging places, is kept.
 */
export class RouteIndex {
  readonly #traffic: TrafficStore;
  readonly #places: Places;
  readonly #serial = new Serial();
  #last: { layout: Layout; endpoints: readonly Endpoint[] } | undefined;

  /** Give `read` a reader with this same lens, or give neither. */
  constructor(traffic: TrafficStore, lens?: Lens) {
    this.#traffic = traffic;
    this.#places = new Places(traffic, lens);
  }

  /** A query leaves only its matches and their routes. The templates come from all the traffic, so they stay the same. */
  read(endpoints: readonly Endpoint[], query: Query | undefined, options: SearchOptions): Promise<Route[]> {
    return this.#serial.run(async () => {
      const search = (text: string): Promise<Uint32Array> => this.#traffic.search(parseQuery(text), options);
      const matches = query && (await this.#traffic.search(query, options));
      const all = await search('');
      await this.#places.update(all, new Pace(options.signal));
      // A probe shows that its route was tested. It makes no route, and is no example of one.
      const probes = new Set(await search(`type:${PROBE_TYPE}`));
      const withoutProbes = (ids: Uint32Array): Uint32Array => ids.filter((id) => !probes.has(id));
      const used = withoutProbes(all);
      const { slots, indexOf } = await this.#layOut(used, endpoints, new Pace(options.signal));

      const routes = slots.map((slot): Route => ({ ...slot, ids: [], tests: 0, missing: 0 }));
      const routeOf = (id: number): Route | undefined => {
        const place = this.#places.of(id);
        return place && routes[indexOf.get(place) ?? -1];
      };
      for (const id of matches ? withoutProbes(matches) : used) routeOf(id)?.ids.push(id);
      for (const [count, text] of [
        ['tests', TESTS],
        ['missing', `status:404 -type:${PROBE_TYPE}`],
      ] as const) {
        for (const id of await search(text)) {
          const route = routeOf(id);
          if (route) route[count]++;
        }
      }
      return query ? routes.filter(({ ids }) => ids.length > 0) : routes;
    });
  }

  async #layOut(ids: Uint32Array, endpoints: readonly Endpoint[], pace: Pace): Promise<Layout> {
    const live = new Set<Place>();
    for (const id of ids) {
      const place = this.#places.of(id);
      if (place) live.add(place);
    }
    const last = this.#last;
    const isSame =
      last?.endpoints === endpoints && last.layout.indexOf.size === live.size && live.isSubsetOf(last.layout.indexOf);
    if (last && isSame) return last.layout;
    this.#places.keepOnly(live);
    this.#last = { layout: await layOut([...live], endpoints, pace), endpoints };
    return this.#last.layout;
  }
}
