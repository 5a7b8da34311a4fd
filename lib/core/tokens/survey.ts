import type { Exchange } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { keyOf } from '../site-map/route.ts';
import { splitUrl, templateSegments } from '../site-map/template.ts';
import type { Pace } from '../traffic/search/pace.ts';
import { issuedToken } from './issued.ts';
import { measureTokens, type TokenStatistics } from './statistics.ts';

export interface TokenPool {
  /** Masked: the place, the route, and who asked. */
  label: string;
  issued: number;
  distinct: number;
  statistics: TokenStatistics | undefined;
}

/**
 * Measured beside tokens that the agent chose, a real one would give itself away by how the figures move. So tokens are
 * compared only with those that the same route issued in the same place, and the agent's requests are kept apart.
 */
export async function surveyTokens(
  exchanges: AsyncIterable<Exchange>,
  name: string,
  lens: Lens,
  pace: Pace,
): Promise<TokenPool[]> {
  const pools = new Map<string, string[]>();
  for await (const exchange of exchanges) {
    if (pace.due) await pace.pause();
    const token = issuedToken(exchange, name);
    if (!token) continue;
    const { origin, path } = splitUrl(lens.url(exchange.request.url));
    const route = keyOf({ method: exchange.request.method, origin, segments: templateSegments(path), operation: '' });
    const label = `${lens.text(token.place)} from ${route}${exchange.source === 'agent' ? ', to the agent' : ''}`;
    const pool = pools.get(label) ?? [];
    pool.push(token.value);
    pools.set(label, pool);
  }
  return Array.from(pools, ([label, tokens]) => {
    const distinct = [...new Set(tokens)];
    return { label, issued: tokens.length, distinct: distinct.length, statistics: measureTokens(distinct) };
  }).toSorted((a, b) => b.distinct - a.distinct);
}
