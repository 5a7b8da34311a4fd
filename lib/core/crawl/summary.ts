import { counted, shorten } from '../describe/budget.ts';
import { operationInBody, operationInFields } from '../site-map/operation.ts';
import { bodyFields, queryFields } from '../site-map/fields.ts';
import type { Endpoint } from '../site-map/route.ts';
import { splitUrl, templateSegments } from '../site-map/template.ts';
import type { Frontier } from './frontier.ts';
import type { CrawlResult, UnsentRequest } from './result.ts';
import type { Note } from './visit.ts';

const SAMPLES_A_SHAPE = 2;
const NAMED = 12;

type Target = Pick<UnsentRequest, 'method' | 'url'> & Partial<UnsentRequest>;

function toEndpoint({ method, url, contentType = '', body = '' }: Target, summary: string): Endpoint {
  const { origin, path, query } = splitUrl(url.replace(/%7B(\w+)%7D/gi, '{$1}'));
  const fields = [...queryFields(query), ...bodyFields({ headers: [['Content-Type', contentType]], text: () => body })];
  return {
    method,
    origin,
    segments: templateSegments(path).map((segment) => segment.replace(/^:(\w+)$/, '{$1}')),
    operation: operationInBody(path, contentType.split(';')[0] ?? '', body) || operationInFields(path, query),
    summary,
    parameters: fields.map(({ place, name, type = '' }) => ({ place, name, type })),
  };
}

const WHY: Record<Note['why'], string> = {
  'left alone': 'Left alone by a crawl, as it may change something',
  'other host': 'Seen by a crawl of another host',
  pattern: 'Named in a script',
};

/** What was found and not visited. What was folded has its route in the traffic already. */
export function endpointsOf(frontier: Frontier): Endpoint[] {
  return [
    ...frontier.visits.flatMap(({ notes, unsent }) => [
      ...notes.map((note) => toEndpoint(note, WHY[note.why])),
      ...unsent.map((request) => toEndpoint(request, WHY['left alone'])),
    ]),
    ...frontier.unvisited.map(({ url }) => toEndpoint({ method: 'GET', url }, 'Found by a crawl, and not visited')),
  ];
}

function nameOf(target: Target): string {
  const { method, segments, operation } = toEndpoint(target, '');
  return `${method} /${segments.join('/')} ${operation}`.trim();
}

function line(title: string, items: readonly string[], advice = ''): string[] {
  const distinct = [...new Set(items)];
  const named = distinct.slice(0, NAMED).map((item) => shorten(item, 80));
  const rest = distinct.length > NAMED ? `, and ${distinct.length - NAMED} more` : '';
  return distinct.length > 0 ? [`${title}: ${named.join(', ')}${rest}.${advice}`] : [];
}

export function resultOf(frontier: Frontier): CrawlResult {
  const { visits, folded, unvisited, limit } = frontier;
  const notes = visits.flatMap((visit) => visit.notes);
  const unsent = visits.flatMap((visit) => visit.unsent);
  const shapes = Map.groupBy(
    visits.flatMap((visit) => visit.samples),
    ({ shape }) => shape,
  );
  const exchangeIds = [...shapes.values()].flatMap((alike) => alike.slice(0, SAMPLES_A_SHAPE).map(({ id }) => id));
  const pages = [...new Set(visits.flatMap(({ shown }) => shown))];
  const failed = visits.filter(({ status }) => status === 0 || status >= 400).length;
  const leftAlone = new Set([...notes.filter(({ why }) => why === 'left alone'), ...unsent].map(nameOf));
  const digest: CrawlResult['digest'] = (sentSince = []) =>
    [
      `Visited ${counted(visits.length, 'address', 'addresses')} (${failed} with an error), and found ` +
        `${counted(shapes.size, 'route')}. Skipped ${folded.length} similar. The site map has the routes.`,
      ...(unvisited.length > 0 ? [`${unvisited.length} not visited${limit ? `, because of ${limit}` : ' yet'}.`] : []),
      ...line(
        'Routes in the fragment',
        pages.flatMap((page) => /#!?\/[^?]+/.exec(page) ?? []),
      ),
      ...line('Left alone, as they may change something', [...leftAlone.difference(new Set(sentSince.map(nameOf)))]),
      ...line(
        'Controls not used',
        visits.flatMap(({ controls }) => controls.map((label) => JSON.stringify(label))),
      ),
      ...line(
        'Other hosts in scope, not crawled',
        notes.filter(({ why }) => why === 'other host').map(({ url }) => splitUrl(url).origin),
      ),
      ...line(
        'Blocked as out of scope',
        visits.flatMap(({ blockedHosts }) => blockedHosts),
        ' Pages that need them may be incomplete.',
      ),
    ].join('\n');
  return { exchangeIds: [...new Set(exchangeIds)], pages, unsent, digest };
}
