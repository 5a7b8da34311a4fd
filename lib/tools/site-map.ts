import { toEndpoints } from '../core/api-definition/endpoints.ts';
import { counted, pageOf, RESULT_TOKENS, shorten } from '../core/describe/budget.ts';
import { describeRoute, describeRouteInFull } from '../core/describe/endpoint.ts';
import type { ExchangeSummary } from '../core/exchange.ts';
import { parseQuery } from '../core/query/parse.ts';
import { findRoutes } from '../core/site-map/find-route.ts';
import { isAsset } from '../core/site-map/generalize.ts';
import { ANY_ORIGIN, keyOf, pathOf, type Route } from '../core/site-map/route.ts';
import type { Handler, Traffic } from './handler.ts';

const ROWS_A_LINE = 100;
const ROWS_AN_ENDPOINT = 2000;
const SAMPLES = 12;
const SAMPLE_BYTES = 4 * 1024 * 1024;
const CHOICES = 12;

const newest = ({ ids }: Route, count: number, traffic: Traffic): ExchangeSummary[] =>
  ids.slice(0, count).map((id) => traffic.summary(id));

/** Static files, and guesses that found nothing. */
function isClutter({ method, segments, ids, missing, declared }: Route): boolean {
  return declared.length === 0 && (missing >= ids.length || (method === 'GET' && isAsset(segments.at(-1) ?? '')));
}

export const getSiteMap: Handler<'get_site_map'> = async (
  { match, query, show, offset = 0 },
  { siteMap, traffic, secrets },
) => {
  const wanted = match?.trim().toLowerCase();
  const found = (await siteMap.routes(query?.trim() ? parseQuery(query) : undefined)).filter(
    (route) =>
      (!wanted ||
        keyOf(route).toLowerCase().includes(wanted) ||
        `${route.method} ${pathOf(route)}`.toLowerCase().includes(wanted)) &&
      (show !== 'untested' || route.tests === 0) &&
      (show !== 'unvisited' || route.ids.length === 0),
  );
  if (found.length === 0) return '0 routes. Widen the filters, or ask the tester to browse the target.';
  const routes = show === 'all' || wanted || query?.trim() ? found : found.filter((route) => !isClutter(route));

  const lines = pageOf(routes, offset, (route, position) => {
    const line = describeRoute(route, newest(route, ROWS_A_LINE, traffic), secrets.mask);
    const startsOrigin = position === 0 || routes[offset + position - 1]?.origin !== route.origin;
    return startsOrigin ? `${shorten(route.origin, 200)}\n${line}` : line;
  });
  const tested = routes.filter(({ tests }) => tests > 0).length;
  const hidden = found.length - routes.length;
  const note = hidden > 0 ? ` Left out: ${hidden} static or only ever 404 (show=all).` : '';
  return [`${counted(routes.length, 'route')}, ${tested} tested.${note}`, ...lines].join('\n');
};

function chooseRoute(routes: readonly Route[], text: string | undefined, id: number | undefined): Route {
  const found = id === undefined ? findRoutes(routes, text ?? '') : routes.filter(({ ids }) => ids.includes(id));
  const [route] = found;
  if (!route) throw new Error('No route matches. Copy one from get_site_map, or give the id of an exchange.');
  if (found.length === 1) return route;
  const choices = found.slice(0, CHOICES).map((choice) => shorten(keyOf(choice), 200));
  throw new Error([`${found.length} routes match. Give one in full, such as:`, ...choices].join('\n'));
}

/** One of each status first, so that the shape of an error is seen too. */
function chooseSamples(rows: readonly ExchangeSummary[]): ExchangeSummary[] {
  const byStatus = Map.groupBy(rows, ({ status }) => status).values();
  const candidates = [...new Set([...byStatus.flatMap((group) => group.slice(0, 1)), ...rows])].slice(0, SAMPLES);
  let bytes = 0;
  return candidates.filter(({ size }, index) => (bytes += size) <= SAMPLE_BYTES || index === 0);
}

export const describeEndpoint: Handler<'describe_endpoint'> = async (
  { route: text, id, max_tokens },
  { siteMap, traffic, secrets },
) => {
  if (id === undefined && !text) throw new Error('Give a route from get_site_map, or the id of an exchange.');
  if (id !== undefined) traffic.summary(id);
  const route = chooseRoute(await siteMap.routes(), text, id);
  const rows = newest(route, ROWS_AN_ENDPOINT, traffic);
  const samples = await Promise.all(chooseSamples(rows).map((row) => traffic.require(row.id)));
  return describeRouteInFull(route, rows, samples, secrets.mask, max_tokens ?? RESULT_TOKENS);
};

export const addToSiteMap: Handler<'add_to_site_map'> = async (
  { method = 'GET', url, note = '' },
  { siteMapEditor, scope, secrets },
) => {
  const [, base, path = ''] = /^((?:http|ws)s?:\/\/[^/?#]+)([^]*)/i.exec(url.trim()) ?? [];
  if (base === undefined) throw new Error('Write the URL in full, starting with http:// or https://.');
  const { inScope, reason } = scope.check(url);
  if (!inScope) throw new Error(`Out of scope, so it was not added. ${reason}`);
  const template = secrets.mask(path).replace(/\/:([a-z_]\w*)/gi, '/{$1}');
  const stated = {
    method: method.trim().toUpperCase(),
    base,
    path: template,
    summary: secrets.mask(note),
    parameters: [],
  };
  const [endpoint] = toEndpoints({ format: 'URL', operations: [stated], notes: new Set(), sampled: true }, {});
  if (!endpoint) throw new Error('That is not an HTTP method. Give one such as GET or POST.');
  return (await siteMapEditor.add([endpoint])) > 0
    ? `Added ${keyOf(endpoint)}.`
    : `${keyOf(endpoint)} was declared already.`;
};

export const importApiDefinition: Handler<'import_api_definition'> = async (
  { id, text, base_url },
  { siteMapEditor, traffic, scope },
) => {
  if ((id === undefined) === (text === undefined)) throw new Error('Give either the id of an exchange or text.');
  if (base_url !== undefined && !/^https?:\/\/[^/]/i.test(base_url))
    throw new Error('Write base_url in full, starting with http:// or https://.');
  const { request, response } = id === undefined ? {} : await traffic.require(id);
  if (response?.incomplete)
    throw new Error(`The response of #${id} is incomplete: ${response.incomplete}. Replay it first.`);
  const from = { foundAt: request?.url, baseUrl: base_url };
  const { added, notes, endpoints } = await siteMapEditor.importDefinition(text ?? response?.text() ?? '', from);

  const outside = endpoints.filter(
    (endpoint) => endpoint.origin !== ANY_ORIGIN && !scope.includes(endpoint.origin + pathOf(endpoint)),
  );
  const hidden = `${counted(outside.length, 'endpoint is', 'endpoints are')} out of scope and will not be listed, as at ${outside[0]?.origin}. If the target serves them, import again with base_url.`;
  return [
    `Added ${counted(added, 'endpoint')}. get_site_map lists them.`,
    ...notes,
    ...(outside.length > 0 ? [hidden] : []),
  ].join('\n');
};
