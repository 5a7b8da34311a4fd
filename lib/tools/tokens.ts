import { counted, fitLines, shorten, shortenTo } from '../core/describe/budget.ts';
import { parseQuery } from '../core/query/parse.ts';
import { isRecord, parseJson } from '../core/select/json.ts';
import { MIN_SAMPLES } from '../core/tokens/statistics.ts';
import type { TokenPool } from '../core/tokens/survey.ts';
import type { Handler } from './handler.ts';

const TIME_CLAIMS = { iat: 'Issued', nbf: 'Not before', exp: 'Expires' };
/** What OWASP asks of a session id. */
const ENOUGH_BITS = 64;

function times(claims: string): string[] {
  const fields = parseJson(claims);
  if (!isRecord(fields)) return [];
  const lines = Object.entries(TIME_CLAIMS).flatMap(([claim, title]) => {
    const seconds = fields[claim];
    const time = new Date(typeof seconds === 'number' ? seconds * 1000 : NaN);
    if (Number.isNaN(time.getTime())) return [];
    return [`${title}: ${time.toISOString()}${claim === 'exp' && time.getTime() < Date.now() ? ' (expired)' : ''}`];
  });
  return 'exp' in fields ? lines : [...lines, 'It has no expiry.'];
}

export const inspectJwt: Handler<'inspect_jwt'> = async ({ token }, { tokens }) => {
  const parts = await tokens.jwt(token.trim());
  if (!parts) throw new Error('That is not a JWT. Give a whole token, or the handle that stands for one.');
  const { header, claims, signed } = parts;
  return [
    `Header: ${shortenTo(header, 300)}`,
    ...(claims === undefined
      ? ['The claims are encrypted.']
      : [`Claims: ${shortenTo(claims, 1500)}`, ...times(claims)]),
    signed ? 'The signature is withheld, and was not checked.' : 'It has no signature.',
  ].join('\n');
};

function describePool({ label, issued, distinct, statistics }: TokenPool): string {
  const title = `${shorten(label, 250)}: ${issued} issued, ${distinct} distinct.`;
  if (!statistics) return `${title} Too few to measure.`;
  const { shortest, longest, alphabet, fixedPositions, bits, ascending } = statistics;
  return [
    title,
    `Length ${shortest === longest ? longest : `${shortest} to ${longest}`}, ${alphabet}, ${counted(fixedPositions, 'fixed position')}.`,
    `About ${bits} bits vary${bits < ENOUGH_BITS ? `: weak, below ${ENOUGH_BITS}` : ''}.`,
    ...(ascending ? ['They rise in order, as with a counter or a clock.'] : []),
  ].join(' ');
}

export const analyzeTokens: Handler<'analyze_tokens'> = async ({ name, query = '' }, { tokens }) => {
  const quoted = JSON.stringify(name);
  const spellings = { 'res.header': [`${name}=`, `${name}:`], 'res.body': [`"${name}"`, `'${name}'`, `name=${name}`] };
  const terms = Object.entries(spellings).flatMap(([field, texts]) =>
    texts.map((text) => `${field}:${JSON.stringify(text)}`),
  );
  const mentions = parseQuery(terms.join(' OR '));
  const { pools, read, matches } = await tokens.survey(name, { kind: 'and', parts: [parseQuery(query), mentions] });
  const shown = fitLines(pools.map(describePool), 1500);
  return [
    ...(pools.length === 0 ? [`No response issued a cookie, header or field named ${quoted}.`] : shown),
    ...(shown.length < pools.length ? [`[${pools.length - shown.length} more routes. Narrow the query.]`] : []),
    ...(read < matches
      ? [`The newest ${read} of ${matches} responses that mention it were read. Narrow the query for others.`]
      : []),
    pools.some(({ statistics }) => statistics)
      ? 'Statistics can show a weakness, never its absence: a hashed counter looks random.'
      : `It takes ${MIN_SAMPLES} distinct tokens from one route. Replay the request that issues one, without its cookies.`,
  ].join('\n');
};
