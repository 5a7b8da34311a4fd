import type { Exchange } from '../exchange.ts';
import { Pace } from '../traffic/search/pace.ts';
import type { Report } from './exploring.ts';
import type { Haul } from './haul.ts';
import { readElement } from './read-element.ts';
import { readNested } from './read-markup.ts';
import { readResponse, type ResponseReading, sightingsInScripts } from './read-response.ts';
import { noSightings, type Sighting } from './sighting.ts';

const HASH_ROUTER = /^[^#]*(#!?\/)/;
const MODULE = /^\.{1,2}\/.*\.m?js$/;

/** Reads all that one visit is given, and resolves each address as the page would. */
export class PageReader {
  readonly #haul: Haul;
  readonly #signal: AbortSignal;
  readonly #read = new Set<number>();
  #answers: Exchange[] = [];
  #page: { url: string; base?: string } | undefined;
  /** `#/` or `#!/`, once the page has shown that it routes by its fragment. */
  #hashPrefix: string | undefined;
  readonly #routes = new Set<string>();

  constructor(haul: Haul, signal: AbortSignal) {
    this.#haul = haul;
    this.#signal = signal;
  }

  get hasAnswers(): boolean {
    return this.#answers.length > 0;
  }

  /** The exchanges that have been read since the last call. */
  takeAnswers(): Exchange[] {
    return this.#answers.splice(0);
  }

  async readPage(page: Exchange): Promise<Pick<ResponseReading, 'isActive' | 'structure'>> {
    const reading = await this.readAnswer(page);
    this.#page = { url: page.request.url, base: reading?.base };
    return reading ?? { isActive: false, structure: '' };
  }

  async readAnswer(exchange: Exchange): Promise<ResponseReading | undefined> {
    const { id, request, response } = exchange;
    if (this.#read.has(id)) return undefined;
    this.#read.add(id);
    this.#answers.push(exchange);
    this.#haul.answered(exchange);
    if (!response) return undefined;
    const reading = await readResponse(request.url, response, new Pace(this.#signal));
    const own = URL.parse(reading.base ?? '', request.url)?.href ?? request.url;
    for (const sighting of reading.found) {
      // A script's addresses are relative to the page that runs it, except for the modules that it imports.
      const isOfPage = reading.isScript && sighting.via === 'script' && !MODULE.test(sighting.address);
      const isOfResponse = sighting.via === 'header' || sighting.via === 'base href';
      this.#sight(sighting, isOfResponse ? request.url : (isOfPage && this.#base()) || own);
    }
    return reading;
  }

  async readReport({ url, base, elements, spared, next }: Report): Promise<void> {
    const sightings = noSightings();
    for (const element of elements) if (element.tag !== 'base') readElement(element, sightings);
    readNested({ ...sightings, isActive: false, outline: new Set() });
    for (const { label, source } of spared) {
      if (label !== '') this.#haul.tell('controls', label);
      sightings.scripts.push({ source, risk: 'destructive' });
    }
    const found = [...sightings.found, ...(await sightingsInScripts(sightings.scripts, new Pace(this.#signal)))];
    for (const sighting of found) this.#sight(sighting, base);
    if (this.#haul.isInScope(url)) this.#haul.tell('shown', url);
    this.#hashPrefix ??= HASH_ROUTER.exec(url)?.[1];
    if (next === 'end') this.#placeRoutes();
  }

  #base(): string | undefined {
    return this.#page && URL.parse(this.#page.base ?? '', this.#page.url)?.href;
  }

  #sight(sighting: Sighting, base: string): void {
    if (sighting.isRoute) return void this.#routes.add(sighting.address);
    if (sighting.via === 'a href' && /^\.?\/?#/.test(sighting.address))
      this.#hashPrefix ??= HASH_ROUTER.exec(sighting.address)?.[1];
    this.#haul.sight(sighting, base);
  }

  /** Only the running page shows what kind of router its routes are for. */
  #placeRoutes(): void {
    if (!this.#page) return;
    const { url, base } = this.#page;
    for (const route of this.#routes) {
      const relative = route.replace(/^\//, '');
      const inPath = base === undefined ? `/${relative}` : `./${relative}`;
      const [address, from] = this.#hashPrefix ? [this.#hashPrefix + relative, url] : [inPath, this.#base() ?? url];
      this.#haul.sight({ address, via: 'script', isGuess: true }, from);
    }
    this.#routes.clear();
  }
}
