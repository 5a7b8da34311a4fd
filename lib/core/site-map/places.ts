import { bodyText } from '../body-text.ts';
import { mediaType } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { parseQuery } from '../query/parse.ts';
import { detached } from '../memoized.ts';
import type { Pace } from '../traffic/search/pace.ts';
import type { TrafficStore } from '../traffic/store.ts';
import { OPERATION_CANDIDATES, operationInBody, operationInFields } from './operation.ts';
import { keyOf, type Place } from './route.ts';
import { splitUrl, templateSegments } from './template.ts';

const MAX_OPERATION_LENGTH = 300;
const ROWS_BETWEEN_CLOCKS = 16;
const MAX_REMEMBERED_URLS = 10_000;

/** The place of each exchange, through one lens or none. An exchange is read once, and again only if its masking changes. */
export class Places {
  readonly #traffic: TrafficStore;
  readonly #lens: Lens | undefined;
  /** These three are by id. */
  readonly #places: (Place | undefined)[] = [];
  readonly #revisions: number[] = [];
  readonly #isPlain: boolean[] = [];
  readonly #bodyOperations = new Map<number, string>();
  #byKey = new Map<string, Place>();

  constructor(traffic: TrafficStore, lens: Lens | undefined) {
    this.#traffic = traffic;
    this.#lens = lens;
  }

  of(id: number): Place | undefined {
    return this.#places[id];
  }

  /** Takes ids from the highest down. One call at a time. */
  async update(ids: Uint32Array, pace: Pace): Promise<void> {
    // Growing by one keeps the arrays packed.
    while (this.#places.length <= (ids[0] ?? 0)) {
      this.#places.push(undefined);
      this.#revisions.push(-1);
      this.#isPlain.push(false);
    }
    await this.#readBodies(
      ids.filter((id) => !this.#places[id]),
      pace,
    );
    const revision = this.#lens?.revision ?? 0;
    const recent = new Map<string, number>();
    let placed = 0;
    for (const id of ids.filter((other) => this.#revisions[other] !== revision)) {
      if (placed++ % ROWS_BETWEEN_CLOCKS === 0 && pace.due) await pace.pause();
      this.#place(id, recent);
      this.#revisions[id] = revision;
    }
  }

  /** Lets go of the places that pruning has emptied. */
  keepOnly(live: ReadonlySet<Place>): void {
    if (this.#byKey.size > 2 * live.size) this.#byKey = new Map(live.values().map((place) => [keyOf(place), place]));
  }

  #place(id: number, recent: Map<string, number>): void {
    const summary = this.#traffic.summary(id);
    if (!summary) return;
    const { method, url } = summary;
    const inBody = this.#bodyOperations.get(id) ?? '';
    const twin = recent.get(url);
    if (
      twin !== undefined &&
      this.#places[twin]?.method === method &&
      (this.#bodyOperations.get(twin) ?? '') === inBody
    ) {
      this.#places[id] = this.#places[twin];
      this.#isPlain[id] = this.#isPlain[twin] ?? false;
      return;
    }
    if (recent.size < MAX_REMEMBERED_URLS) recent.set(url, id);

    const [shownUrl, shownInBody] = [this.#lens?.url(url) ?? url, inBody && (this.#lens?.text(inBody) ?? inBody)];
    const isPlain = shownUrl === url && shownInBody === inBody;
    if (isPlain && this.#isPlain[id]) return;
    const { origin, path, query } = splitUrl(shownUrl);
    const operation = shownInBody || operationInFields(path, query);
    const place = {
      method,
      origin,
      segments: templateSegments(path),
      operation: operation.length > MAX_OPERATION_LENGTH ? '' : operation,
    };
    const key = keyOf(place);
    const known = this.#byKey.get(key) ?? place;
    if (known === place) this.#byKey.set(key, place);
    this.#places[id] = known;
    this.#isPlain[id] = isPlain;
  }

  async #readBodies(fresh: Uint32Array, pace: Pace): Promise<void> {
    const posts = new Set(
      fresh.filter((id) => !this.#bodyOperations.has(id) && this.#traffic.summary(id)?.method === 'POST'),
    );
    if (posts.size === 0) return;
    // The real bodies only choose which to read. What is kept comes from the masked ones.
    const candidates = await this.#traffic.search(parseQuery(OPERATION_CANDIDATES));
    const shared = new Map<string, string>();
    for await (const { id, request } of this.#traffic.read(candidates.filter((other) => posts.has(other)))) {
      if (pace.due) await pace.pause();
      const body = this.#lens ? this.#lens.body(request) : bodyText(request);
      const operation = operationInBody(splitUrl(request.url).path, mediaType(request.headers), body ?? '');
      const kept = shared.get(operation) ?? detached(operation);
      shared.set(kept, kept);
      this.#bodyOperations.set(id, kept);
    }
  }
}
