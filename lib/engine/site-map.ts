import { mergeEndpoints, type Origin } from '../core/api-definition/endpoints.ts';
import { readDefinition } from '../core/api-definition/read-definition.ts';
import type { Lens } from '../core/lens.ts';
import type { Query } from '../core/query/query.ts';
import { RouteIndex } from '../core/site-map/route-index.ts';
import { ANY_ORIGIN, type Endpoint, keyOf, pathOf, type Route } from '../core/site-map/route.ts';
import { splitUrl } from '../core/site-map/template.ts';
import type { Reader, SearchOptions, TrafficStore } from '../core/traffic/store.ts';
import { Serial } from '../core/waiting.ts';
import type { EngagementDb } from '../platform/storage/engagement-db.ts';
import type { State } from './state.ts';

const MAX_ENDPOINTS = 50_000;

function throughReader(endpoints: readonly Endpoint[], { sees, lens }: Reader): Endpoint[] {
  return endpoints
    .filter((endpoint) => endpoint.origin === ANY_ORIGIN || sees(endpoint.origin + pathOf(endpoint)))
    .map((endpoint) => {
      const url = endpoint.origin + pathOf(endpoint);
      const [shown, operation] = [lens.url(url), lens.text(endpoint.operation)];
      if (shown === url && operation === endpoint.operation) return endpoint;
      const { origin, path } = splitUrl(shown.replace(ANY_ORIGIN, ''));
      return { ...endpoint, origin: origin || ANY_ORIGIN, segments: path.slice(1).split('/'), operation };
    });
}

/** An engagement's routes: those in its traffic, and those declared. The agent's map is built apart, from masked text. */
export class SiteMap {
  readonly #db: EngagementDb;
  readonly #state: State;
  readonly #real: RouteIndex;
  readonly #masked: RouteIndex;
  readonly #writes = new Serial();
  #endpoints: Promise<readonly Endpoint[]> | undefined;
  #seen: readonly Endpoint[] = [];

  constructor(db: EngagementDb, traffic: TrafficStore, lens: Lens, state: State) {
    this.#db = db;
    this.#state = state;
    this.#real = new RouteIndex(traffic);
    this.#masked = new RouteIndex(traffic, lens);
  }

  async routes(query: Query | undefined, options: SearchOptions): Promise<Route[]> {
    const endpoints = await this.#load();
    if (!options.reader) return this.#real.read(endpoints, query, options);
    const seen = throughReader(endpoints, options.reader);
    // The index keeps its layout for as long as it is given the same list.
    if (seen.length !== this.#seen.length || seen.some((endpoint, index) => endpoint !== this.#seen[index]))
      this.#seen = seen;
    return this.#masked.read(this.#seen, query, options);
  }

  /** Gives how many of them were not declared before. */
  add(endpoints: readonly Endpoint[]): Promise<number> {
    return this.#writes.run(async () => {
      const known = await this.#load();
      const byKey = new Map(known.map((endpoint) => [keyOf(endpoint), endpoint]));
      const records = endpoints.map((given) => {
        const key = keyOf(given);
        const endpoint = mergeEndpoints(byKey.get(key), given);
        byKey.set(key, endpoint);
        return { key, endpoint };
      });
      if (byKey.size > MAX_ENDPOINTS) throw new Error(`A site map holds at most ${MAX_ENDPOINTS} declared endpoints.`);
      await this.#db.write(records.map((put) => ({ store: 'endpoints', put })));
      this.#endpoints = Promise.resolve([...byKey.values()]);
      this.#state.raise('siteMapRevision');
      return byKey.size - known.length;
    });
  }

  async importDefinition(
    text: string,
    from?: Origin,
  ): Promise<{ added: number; notes: string[]; endpoints: Endpoint[] }> {
    const { endpoints, notes } = readDefinition(text, from);
    const added = await this.add(endpoints);
    const known = endpoints.length - added;
    return {
      added,
      endpoints,
      notes: known > 0 ? [`${known} of its endpoints had been declared already.`, ...notes] : notes,
    };
  }

  #load(): Promise<readonly Endpoint[]> {
    this.#endpoints ??= this.#db.read.getAll('endpoints').then(
      (records) => records.map(({ endpoint }) => endpoint),
      (error: unknown) => {
        this.#endpoints = undefined;
        throw error;
      },
    );
    return this.#endpoints;
  }
}
