import { emptySurvey, type ScriptSurvey, surveyScripts } from '../../core/crawl/survey-scripts.ts';
import type { ExchangeSummary } from '../../core/exchange.ts';
import { parseQuery } from '../../core/query/parse.ts';
import { splitUrl, templateSegments } from '../../core/site-map/template.ts';
import { Pace } from '../../core/traffic/search/pace.ts';
import type { Traffic } from '../../tools/handler.ts';

const MOST_RESPONSES = 2000;
const MOST_BYTES = 100 * 1024 * 1024;
/** A search rules the others out without masking each one's address. */
const CANDIDATES = parseQuery('type:html OR type:script OR path:.js OR path:.mjs');

/** Names what would be read twice otherwise: a script by its address, and a page by its route. */
function keyOf({ url, mediaType, resourceType, size, status }: ExchangeSummary): string | undefined {
  const { origin, path } = splitUrl(url);
  if (size === 0 || status >= 300) return undefined;
  if (mediaType.includes('html')) return `page ${origin}/${templateSegments(path).join('/')}`;
  const isScript = /(?:java|ecma)script/.test(mediaType) || resourceType === 'script' || /\.m?js$/.test(path);
  return isScript ? `script ${url}` : undefined;
}

export async function surveyTraffic(
  traffic: Traffic,
  idOrQuery: number | string,
  signal: AbortSignal,
): Promise<ScriptSurvey & { unread: number }> {
  const newest = new Map<string, ExchangeSummary>();
  if (typeof idOrQuery === 'number') newest.set('', traffic.summary(idOrQuery));
  else {
    const pace = new Pace(signal);
    for (const id of await traffic.search({ kind: 'and', parts: [parseQuery(idOrQuery), CANDIDATES] })) {
      if (pace.due) await pace.pause();
      const summary = traffic.summary(id);
      const key = keyOf(summary);
      if (key !== undefined && !newest.has(key)) newest.set(key, summary);
    }
  }

  const isPage = ({ mediaType }: ExchangeSummary): number => Number(mediaType.includes('html'));
  let bytes = 0;
  const ids = [...newest.values()]
    .toSorted((a, b) => isPage(a) - isPage(b))
    .filter(({ size }, place) => place < MOST_RESPONSES && (bytes += size) <= MOST_BYTES)
    .map(({ id }) => id);
  const survey = { ...emptySurvey(), unread: newest.size - ids.length };
  for await (const exchange of traffic.requireAll(ids)) await surveyScripts(survey, exchange, new Pace(signal));
  return survey;
}
