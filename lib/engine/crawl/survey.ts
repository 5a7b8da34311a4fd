import { emptySurvey, type ScriptSurvey, surveyScripts } from '../../core/crawl/survey-scripts.ts';
import type { ExchangeSummary } from '../../core/exchange.ts';
import { parseQuery } from '../../core/query/parse.ts';
import { splitUrl, templateSegments } from '../../core/site-map/template.ts';
import { Pace } from '../../core/traffic/search/pace.ts';
import type { Traffic } from '../../tools/handler.ts';

const MOST_RESPONSES = 2000;
const MOST_BYTES = 100 * 1024 * 1024;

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
    for (const id of await traffic.search(parseQuery(idOrQuery))) {
      if (pace.due) await pace.pause();
      const summary = traffic.summary(id);
      const key = keyOf(summary);
      if (key !== undefined && !newest.has(key)) newest.set(key, summary);
    }
  }

  const isPage = ({ mediaType }: ExchangeSummary): number => Number(mediaType.includes('html'));
  const survey = { ...emptySurvey(), unread: 0 };
  let bytes = 0;
  for (const [place, { id, size }] of [...newest.values()].toSorted((a, b) => isPage(a) - isPage(b)).entries()) {
    bytes += size;
    if (place >= MOST_RESPONSES || bytes > MOST_BYTES) survey.unread++;
    else await surveyScripts(survey, await traffic.require(id), new Pace(signal));
  }
  return survey;
}
