import type { Exchange, HttpRequest } from '../exchange.ts';
import { fieldsOf, isCsrfName, isTokenField } from '../identities/places.ts';
import { namesIn } from '../identities/persona.ts';
import { decodePercent } from '../secrets/escapes.ts';
import { snakeCase } from '../secrets/names.ts';
import { isPlaceholder } from '../site-map/route.ts';
import { pathSegments, splitUrl, templateSegments } from '../site-map/template.ts';
import { contentOf } from './content.ts';

const ID_NAME = /(?:^|_)(?:id|uu?id|guid|no|num|number|ref|reference|file|filename|doc|user|username|account|email)$/;
const NOT_AN_ID = /^(?:page|p|per_page|page_\w+|limit|offset|size|count|v|t|ts|year|month|days?|qty|quantity|amount|)$/;

/** A value in a request that picks one object out of many. */
export interface Reference {
  value: string;
  /** The word for what it picks, such as `order`. */
  noun: string;
  /** It is the name of the request's owner, not an id. */
  isName: boolean;
}

const singular = (word: string): string => word.replace(/(?:ies|e?s|[ey])$/, '');

/** Most specific last. */
export function referencesIn(request: HttpRequest, ownerNames: readonly string[]): Reference[] {
  const { path } = splitUrl(request.url);
  const [segments, template] = [pathSegments(path), templateSegments(path)];
  const inPath = segments.flatMap((segment, index) => {
    const value = decodePercent(segment).replace(/\.[a-z]{2,4}$/, '');
    // A user called `admin` does not own `/admin`.
    const isName = ownerNames.includes(value.toLowerCase()) && !/^(?:admin|user|root)/i.test(value);
    const picks = isName || isPlaceholder(template[index] ?? '') || /^(?!v\d).*\d/.test(value);
    return picks && template[index] !== value.match(/^\d$/)?.[0]
      ? [{ value, noun: singular(snakeCase(segments[index - 1] ?? '')), isName }]
      : [];
  });
  const inFields = fieldsOf(request).flatMap((field) => {
    const { value } = field;
    const name = snakeCase(field.name);
    if (value === '' || value.length > 100 || NOT_AN_ID.test(name) || isCsrfName(name) || isTokenField(field))
      return [];
    if (!ID_NAME.test(name) && !(field.place.startsWith('query') && /^\d{1,9}$/.test(value))) return [];
    const noun = name.replace(/^variables_|_?(?:id|no|num|number|ref)$/g, '') || snakeCase(segments.at(-1) ?? '');
    return [{ value, noun: singular(noun.replace(/_(?:php|aspx?|jsp)$/, '')), isName: namesIn(value, ownerNames) }];
  });
  return [...inPath, ...inFields];
}

/** For a URL like `/omar/project/…`, that of the project. There the words of the path are the user's own choice. */
export function projectOf(url: string, references: readonly Reference[]): string | undefined {
  const { origin, path } = splitUrl(url);
  const [first] = references;
  const inOwnSpace = first?.isName === true && decodePercent(path.split('/')[1] ?? '') === first.value;
  return inOwnSpace ? origin + path.split('/', 3).join('/') : undefined;
}

function addressOf(url: string, base?: string): string | undefined {
  const parsed = URL.parse(url, base);
  return parsed ? parsed.origin + parsed.pathname.replace(/\/$/, '') + parsed.search : undefined;
}

export function sameAddress(one: string, other: string): boolean {
  return addressOf(one) === addressOf(other);
}

const linkSets = new WeakMap<Exchange, Set<string | undefined>>();

/** Whether an answer points its reader to what `url` asks for: by a link, or by the id in a list of such things. */
export function pointsTo(page: Exchange, url: string, reference: Reference | undefined): boolean {
  if (!page.response || page.response.status >= 300 || sameAddress(page.request.url, url)) return false;
  const content = contentOf(page.response);
  const links = linkSets.get(page) ?? new Set(content.links.map((link) => addressOf(link, page.request.url)));
  linkSets.set(page, links);
  if (links.has(addressOf(url))) return true;
  if (!reference || reference.isName) return false;

  const { value, noun } = reference;
  // A long id is not met by chance. A short one counts only beside the word for its kind.
  const isOfKind = (text: string): boolean => value.length >= 8 || (noun !== '' && snakeCase(text).includes(noun));
  if (content.links.some((link) => link.includes(value) && isOfKind(link) && link.split(/[/?&=.]/).includes(value)))
    return true;
  const facts = content.kind === 'json' ? content.facts.values() : [].values();
  return facts.some(({ text, place }) => text === value && isOfKind(`${splitUrl(page.request.url).path} ${place}`));
}

/** A URL's path with its ids set aside, and the names of its parameters. */
export function shapeOf(url: string): string {
  const { origin, path, query } = splitUrl(url);
  return `${origin}/${templateSegments(path).join('/')}?${[...new URLSearchParams(query).keys()].toSorted().join('&')}`;
}
