import type { Exchange } from '../exchange.ts';
import { fieldsOf } from '../identities/places.ts';
import { decodePercent } from '../secrets/escapes.ts';
import { splitUrl } from '../site-map/template.ts';
import { type Content, contentOf, dataOf, likeness } from './content.ts';
import type { Fact } from './reading.ts';
import { shapeOf } from './reference.ts';
import { refusalIn } from './refusal.ts';

const MOST_OTHER_PAGES = 12;

/** The site's layout: what stands in the same place on most of a user's other pages. */
function layoutOf(content: Content, url: string, pages: readonly Exchange[]): Set<string> {
  if (content.kind !== 'markup') return new Set();
  const shapes = new Map(pages.map((page) => [shapeOf(page.request.url), page]));
  shapes.delete(shapeOf(url));
  const others = shapes
    .values()
    .flatMap(({ response }) => (response?.status === 200 ? [contentOf(response)] : []))
    .filter((other) => other.kind === 'markup' && likeness(content, other) < 0.9)
    .take(MOST_OTHER_PAGES)
    .toArray();
  const isLayout = ([key, { place }]: [string, Fact]): boolean =>
    others.filter(({ facts }) => facts.get(key)?.place === place).length > others.length / 2;
  return new Set(
    dataOf(content)
      .filter(isLayout)
      .map(([key]) => key),
  );
}

/**
 * What the owner's answer gives that is worth protecting: its data, less the site's layout, less what only repeats the
 * request, less what differs between two of the owner's own answers, and less what a refusal shows as well.
 */
export function substanceOf(
  answer: Exchange,
  earlier: Exchange,
  ownPages: readonly Exchange[],
  refusals: readonly Exchange[],
): Map<string, Fact> {
  const { request, response } = answer;
  if (!response) return new Map();
  const content = contentOf(response);
  const layout = layoutOf(content, request.url, ownPages);
  const echoes = new Set([
    ...splitUrl(request.url).path.split('/').map(decodePercent),
    ...fieldsOf(request).map(({ value }) => value),
  ]);
  // A redirect may carry the very page that it should withhold, so only a refusal that is unlike the page counts.
  const refused = refusals
    .flatMap((other) => (other.response && refusalIn(other) ? [contentOf(other.response)] : []))
    .filter((other) => likeness(content, other) < 0.9);
  const data = dataOf(content).filter(
    ([key, { text }]) => !layout.has(key) && !echoes.has(text) && !refused.some(({ facts }) => facts.has(key)),
  );
  const before = earlier.response && !refusalIn(earlier) ? contentOf(earlier.response).facts : undefined;
  const stable = data.filter(([key]) => before?.has(key));
  // When most of it has changed, the data itself has, and the earlier answer says nothing of what is volatile.
  return new Map(stable.length * 3 >= data.length ? stable : data);
}
