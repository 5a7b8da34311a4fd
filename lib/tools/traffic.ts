import { compareExchanges } from '../core/compare/exchanges.ts';
import { CONTENT_TOKENS, counted, countTokens, pageOf, RESULT_TOKENS, shorten } from '../core/describe/budget.ts';
import { describeComparison } from '../core/describe/comparison.ts';
import { describeExchange, describeRow } from '../core/describe/exchange.ts';
import { parseQuery } from '../core/query/parse.ts';
import type { Query } from '../core/query/query.ts';
import { matchSnippet, searchesBodies } from '../core/query/snippet.ts';
import { keyOf } from '../core/site-map/route.ts';
import type { Handler, Traffic } from './handler.ts';

const DEFAULT_ROWS = 20;
const TRAITS = {
  method: 'method',
  status: 'status',
  type: 'mediaType',
  source: 'source',
  identity: 'identity',
} as const;

async function matchRow(id: number, query: Query, traffic: Traffic): Promise<string> {
  const row = describeRow(traffic.summary(id));
  if (!searchesBodies(query)) return row;
  const { request, response } = await traffic.require(id);
  const snippet = matchSnippet(query, response?.text() ?? '') ?? matchSnippet(query, request.text() ?? '');
  return snippet ? `${row}\n  ${snippet}` : row;
}

export const searchTraffic: Handler<'search_traffic'> = async ({ query: text, limit, cursor }, { traffic }) => {
  // The cursor is the last id shown, so pages stay steady while new traffic arrives. Models begin with 0.
  const before = cursor && cursor !== '0' ? Number(cursor) : Infinity;
  if (Number.isNaN(before)) throw new Error('That cursor is not from search_traffic. Leave it out to start again.');
  const query = parseQuery(text);
  const ids = await traffic.search(query);
  if (ids.length === 0 && query.kind === 'and' && query.parts.length > 1)
    return '0 matches\nEvery term must match. Try fewer terms.';
  const start = ids.findIndex((id) => id < before);
  const rest = start < 0 ? new Uint32Array() : ids.subarray(start);

  const rows: string[] = [];
  let tokens = 0;
  for (const id of rest.subarray(0, limit ?? DEFAULT_ROWS)) {
    const row = await matchRow(id, query, traffic);
    tokens += countTokens(row) + 1;
    if (tokens > CONTENT_TOKENS && (limit ?? DEFAULT_ROWS) <= DEFAULT_ROWS && rows.length > 0) break;
    rows.push(row);
  }
  const more =
    rest.length > rows.length ? [`${rest.length - rows.length} more: cursor="${rest[rows.length - 1]}"`] : [];
  return [counted(ids.length, 'match', 'matches'), ...rows, ...more].join('\n');
};

export const getExchange: Handler<'get_exchange'> = async ({ id, max_tokens }, { traffic }) =>
  describeExchange(await traffic.require(id), max_tokens ?? RESULT_TOKENS);

export const summarizeTraffic: Handler<'summarize_traffic'> = async (
  { by = 'host', query: text = '', offset = 0 },
  { traffic, siteMap },
) => {
  const query = parseQuery(text);
  const counts = by === 'host' || by === 'route' ? new Map<string, number>() : await traffic.count(query, TRAITS[by]);
  for (const route of by === 'host' || by === 'route' ? await siteMap.routes(query) : []) {
    const label = by === 'host' ? route.origin : keyOf(route);
    counts.set(label, (counts.get(label) ?? 0) + route.ids.length);
  }
  const total = counts.values().reduce((sum, count) => sum + count, 0);
  const groups = [...counts].toSorted(([a, aCount], [b, bCount]) => bCount - aCount || (a < b ? -1 : 1));
  const named = (label: string): string =>
    by === 'status' && label === '0' ? 'no response' : shorten(label, 200) || 'none';
  const lines = pageOf(groups, offset, ([label, count]) => `${named(label)}: ${count}`);
  return [`${counted(total, 'exchange')}, by ${by}`, ...lines].join('\n');
};

export const compareTwo: Handler<'compare_exchanges'> = async ({ id, other_id, max_tokens }, { traffic }) => {
  const [before, after] = await Promise.all([traffic.require(id), traffic.require(other_id)]);
  return describeComparison(before, after, compareExchanges(before, after), max_tokens ?? RESULT_TOKENS);
};

export const annotateExchange: Handler<'annotate_exchange'> = async (
  { id, remove_tags, ...added },
  { annotations, traffic },
) => {
  if (Object.keys(added).length === 0 && !remove_tags)
    throw new Error('Give a comment, tags, remove_tags or a status.');
  await annotations.add(id, added, remove_tags ?? []);
  return `Annotated ${describeRow(traffic.summary(id))}`;
};
