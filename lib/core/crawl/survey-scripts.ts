import { headerValue } from '../exchange.ts';
import type { MaskedExchange } from '../masked-exchange.ts';
import { detached } from '../memoized.ts';
import { splitUrl } from '../site-map/template.ts';
import type { Pace } from '../traffic/search/pace.ts';
import { libraryInPath } from './libraries.ts';
import { readMarkup } from './read-markup.ts';
import { readScript, type ScriptAddress } from './read-script.ts';
import { MEDIA_FILE } from './url-risk.ts';

/** A page with none of these has no script element, handler, `javascript:` address or JSON in an attribute. */
const MAY_HOLD_SCRIPT = /script|\bon\w+\s*=|&#|srcdoc|=\s*["']?[{[]/i;
const LONGEST_REMEMBERED = 64 * 1024;

/** Each thing, with the first exchange that it was found in. */
type Found = Map<string, number>;

export interface ScriptSurvey {
  read: number;
  addresses: Record<ScriptAddress['kind'], Found>;
  parameters: Set<string>;
  libraries: Found;
  sourceMaps: Found;
  partlyRead: Set<number>;
  /** Pages repeat their inline scripts, and hosts their bundles. For each, whether it was read only in part. */
  sources: Map<string, boolean>;
}

export function emptySurvey(): ScriptSurvey {
  return {
    read: 0,
    addresses: { request: new Map(), route: new Map(), mention: new Map() },
    parameters: new Set(),
    libraries: new Map(),
    sourceMaps: new Map(),
    partlyRead: new Set(),
    sources: new Map(),
  };
}

function inlineScripts(html: string): string[] {
  return MAY_HOLD_SCRIPT.test(html) ? readMarkup(html).scripts.map(({ source }) => source) : [];
}

/** Adds a script, or the scripts inside a page. */
export async function surveyScripts(survey: ScriptSurvey, exchange: MaskedExchange, pace: Pace): Promise<void> {
  const { id, request, response } = exchange;
  const text = response?.text();
  if (!response || !text) return;
  const add = (found: Found, what: string | undefined): void => {
    if (what && !found.has(what)) found.set(what, id);
  };
  const isPage = response.mediaType.includes('html');
  const sources = isPage ? inlineScripts(text) : [text];
  if (sources.some((source) => source !== '')) survey.read++;
  if (response.incomplete) survey.partlyRead.add(id);
  const library = libraryInPath(splitUrl(request.url).path);
  if (!isPage) add(survey.libraries, library);
  add(survey.sourceMaps, headerValue(response.headers, 'sourcemap') ?? headerValue(response.headers, 'x-sourcemap'));

  for (const source of sources) {
    const isLibrary = library !== undefined && !isPage;
    const key = source.length <= LONGEST_REMEMBERED && `${isLibrary} ${source}`;
    if (key && survey.sources.get(key)) survey.partlyRead.add(id);
    if (key && survey.sources.has(key)) continue;
    if (pace.due) await pace.pause();
    const { addresses, parameters, libraries, sourceMap, isPartial } = await readScript(source, pace);
    for (const { kind, method, address } of addresses) {
      const isNoise =
        (kind === 'mention' && isLibrary) ||
        MEDIA_FILE.test(address) ||
        /^https?:\/\/(?:www\.)?w3\.org\//.test(address);
      if (!isNoise) add(survey.addresses[kind], method ? `${method} ${address}` : address);
    }
    for (const name of parameters) survey.parameters.add(name);
    for (const name of libraries) add(survey.libraries, name);
    add(survey.sourceMaps, sourceMap === 'data:' ? `built into #${id}` : sourceMap);
    if (isPartial) survey.partlyRead.add(id);
    if (key) survey.sources.set(detached(key), isPartial);
  }
}
