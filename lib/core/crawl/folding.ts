import { operationInFields } from '../site-map/operation.ts';
import { isRandomWord, templateSegments } from '../site-map/template.ts';
import { MEDIA_FILE } from './url-risk.ts';

/** How many visits that show nothing new each kind of likeness is given. */
const PATIENCE = { values: 3, query: 10, operation: 3, route: 30, media: 4 };
const MOST_REPEATS = 3;

export interface Likeness {
  route: string;
  /** Its route, alone and with each of its parameters. A new mix of known parameters is nothing new. */
  traits: string[];
  /** Its path and operation, with numbers and ids set aside. */
  place: string;
  isMedia: boolean;
  /** The groups of addresses that it may be one of many in, each with its patience. */
  groups: readonly (readonly [key: string, patience: number])[];
}

function withoutValues(text: string): string {
  return text
    .replace(/\{\{secret:\d+\}\}|%7B%7Bsecret[\w:%]+|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi, '0')
    .replace(/\w{7,}/g, (word) => (isRandomWord(word) || /^[\da-f]+$/i.test(word) ? '0' : word))
    .replace(/-?\d+/g, '0');
}

/** A client-side route in the fragment counts as more of the path. */
export function likenessOf(address: string): Likeness {
  const url = new URL(address);
  const [inner = '', innerQuery = ''] = url.hash.split('?');
  const path = url.pathname + inner.replace(/^#!?/, '/#');
  const fields = [...url.searchParams, ...new URLSearchParams(innerQuery)];
  const operation = operationInFields(url.pathname, url.search);
  const route = `${url.origin}/${templateSegments(path).join('/')} ${operation}`;
  const place = `${url.origin}${withoutValues(path)} ${operation}`;
  const pairs = fields.map(([name, value]) => withoutValues(`${name}=${value}`)).toSorted();
  const names = new Set(fields.map(([name]) => withoutValues(name)));
  const folder = url.origin + withoutValues(path.slice(0, path.lastIndexOf('/')));
  const isMedia = MEDIA_FILE.test(path);
  return {
    place,
    isMedia,
    route,
    traits: [route, ...names.values().map((name) => `${route} ${name}`)],
    groups: [
      [`values ${place} ${pairs.join('&')}`, PATIENCE.values],
      [`query ${place}`, operation === '' ? PATIENCE.query : PATIENCE.operation],
      isMedia ? [`media ${folder}`, PATIENCE.media] : [`route ${route}`, PATIENCE.route],
    ],
  };
}

/** A relative link on a page that answers to any path makes paths without end. */
export function goesInCircles({ pathname }: URL): boolean {
  const words = pathname.split('/').filter((segment) => /[a-z]/i.test(segment));
  return Map.groupBy(words, (word) => word)
    .values()
    .some(({ length }) => length > MOST_REPEATS);
}

/** Counts the visits that showed nothing new, to tell when more of the same are not worth a request. */
export class Folding {
  readonly #dull = new Map<string, number>();

  /** The group that has had this many times its share, if one has. */
  spentGroup({ groups }: Likeness, shares = 1): string | undefined {
    return groups.find(([key, patience]) => (this.#dull.get(key) ?? 0) >= patience * shares)?.[0];
  }

  countDull({ groups }: Likeness): void {
    for (const [key] of groups) this.#dull.set(key, (this.#dull.get(key) ?? 0) + 1);
  }
}
