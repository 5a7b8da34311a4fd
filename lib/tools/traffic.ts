import { boundary, countTokens, fit, fitLines, RESULT_TOKENS } from '../core/describe/budget.ts';
import { describeBinary, describeExchange, describeRow } from '../core/describe/exchange.ts';
import { parseQuery } from '../core/query/parse.ts';
import type { Query } from '../core/query/query.ts';
import { matchSnippet, searchesBodies } from '../core/query/snippet.ts';
import type { Handler, Traffic } from './handler.ts';

const DEFAULT_ROWS = 20;
const MATCH_CONTEXT_CHARS = 80;
/** Leaves room for a result's first and last lines. */
const CONTENT_TOKENS = RESULT_TOKENS - 80;

async function matchRow(id: number, query: Query, traffic: Traffic): Promise<string> {
  const row = describeRow(traffic.summary(id));
  if (!searchesBodies(query)) return row;
  const { request, response } = await traffic.require(id);
  const snippet = matchSnippet(query, response?.text() ?? '') ?? matchSnippet(query, request.text() ?? '');
  return snippet ? `${row}\n  ${snippet}` : row;
}

export const searchTraffic: Handler<'search_traffic'> = async ({ query: text, limit, cursor }, { traffic }) => {
  // The cursor is the last id shown, so pages stay steady while new traffic arrives.
  const before = cursor ? Number(cursor) : Infinity;
  if (Number.isNaN(before)) throw new Error('That cursor is not from search_traffic. Leave it out to start again.');
  const query = parseQuery(text);
  const ids = await traffic.search(query);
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
  return [`${ids.length} ${ids.length === 1 ? 'match' : 'matches'}`, ...rows, ...more].join('\n');
};

export const getExchange: Handler<'get_exchange'> = async ({ id, max_tokens }, { traffic }) =>
  describeExchange(await traffic.require(id), max_tokens ?? RESULT_TOKENS);

function readRange(text: string, offset: number, length: number | undefined): string {
  if (offset > 0 && offset >= text.length) throw new Error(`The body has only ${text.length} characters.`);
  const start = boundary(text, offset);
  const rest = text.slice(start);
  const wanted = length === undefined ? fit(rest, CONTENT_TOKENS) : text.slice(start, boundary(text, offset + length));
  // A range that ends inside the first character or handle still moves on.
  const piece = wanted || (/^(?:\{\{secret:\d+\}\}|.)/su.exec(rest)?.[0] ?? '');
  const end = start + piece.length;
  if (piece.length === text.length) return text || '[The body is empty.]';
  return `${piece}\n[Characters ${start} to ${end} of ${text.length}.${end < text.length ? ` Read on with offset=${end}.` : ''}]`;
}

function readMatches(text: string, match: string, offset: number): string {
  const pattern = new RegExp(RegExp.escape(match), 'gi');
  pattern.lastIndex = offset;
  const places = Array.from(text.matchAll(pattern), ({ index }) => index);
  const excerpts = places.values().map((index) => {
    const from = boundary(text, Math.max(0, index - MATCH_CONTEXT_CHARS));
    return `@${index}: ${text.slice(from, boundary(text, index + match.length + MATCH_CONTEXT_CHARS)).replace(/\s+/g, ' ')}`;
  });
  const shown = fitLines(excerpts, CONTENT_TOKENS);
  const more = shown.length < places.length ? [`[Read on with offset=${places[shown.length]}.]`] : [];
  return [
    `${places.length} ${places.length === 1 ? 'match' : 'matches'} in ${text.length} characters`,
    ...shown,
    ...more,
  ].join('\n');
}

export const readBody: Handler<'read_body'> = async ({ id, part, offset = 0, length, match }, { traffic }) => {
  const exchange = await traffic.require(id);
  const message = exchange[part];
  if (!message) throw new Error(`#${id} has no response: ${exchange.error ?? 'none arrived'}.`);
  const warning = message.incomplete && `[Body incomplete: ${message.incomplete}.]`;
  const text = message.text();
  if (text === '' && warning) return warning;
  const content =
    text === undefined
      ? describeBinary(message)
      : match
        ? readMatches(text, match, offset)
        : readRange(text, offset, length);
  return warning ? `${content}\n${warning}` : content;
};
