import { RE2JS } from 're2js';
import { errorMessage } from '../errors.ts';
import { headerText } from '../exchange.ts';
import type { MaskedMessage } from '../masked-exchange.ts';
import { Pattern } from '../query/pattern.ts';
import { selectMarkup } from '../select/css.ts';
import { selectJson, type Selection } from '../select/json-path.ts';
import { parseJson } from '../select/json.ts';
import type { Extraction } from './stored.ts';

/** Gives the first match in a masked response. It never throws, since by then the request has been sent. */
export type Extractor = (response: MaskedMessage) => string | undefined;

function firstOf(selection: Selection): string | undefined {
  return selection.count > 0 ? selection.at(0).text : undefined;
}

function byRegex(source: string): Extractor {
  const pattern = new Pattern(source);
  const groups = RE2JS.compile(source, RE2JS.CASE_INSENSITIVE | RE2JS.MULTILINE);
  const find = (text: string): string | undefined => {
    const span = pattern.find(text);
    if (!span) return undefined;
    const match = text.slice(span.start, span.end);
    const matcher = groups.matcher(match);
    return (groups.groupCount() > 0 && matcher.find() ? matcher.group(1) : undefined) ?? match;
  };
  return (response) => find(response.text() ?? '') ?? find(headerText(response.headers));
}

function byJsonPath(path: string): Extractor {
  selectJson('{}', path);
  return (response) => {
    const text = response.text() ?? '';
    const found = parseJson(text) === undefined ? undefined : firstOf(selectJson(text, path));
    return found?.startsWith('"') ? String(JSON.parse(found)) : found;
  };
}

/** An element's text, or its markup if it has none, as an `input` has not. */
function bySelector(selector: string): Extractor {
  selectMarkup('', selector, false);
  return (response) => {
    const markup = firstOf(selectMarkup(response.text() ?? '', selector, /(?<!xhtml\+)xml$/.test(response.mediaType)));
    return (
      markup
        ?.replace(/<[^<>]*>/g, ' ')
        .replace(/ +/g, ' ')
        .trim() || markup
    );
  };
}

/** Throws if the expression is not valid. */
export function extractorFor({ by, text }: Extraction): Extractor {
  const extract = { regex: byRegex, json_path: byJsonPath, selector: bySelector }[by](text);
  return (response) => {
    try {
      return extract(response);
    } catch (error) {
      return `[${errorMessage(error)}]`;
    }
  };
}
