import { fromByteString, toByteString } from '../body-text.ts';
import { headerValue, headerValues, type HttpResponse } from '../exchange.ts';

/** What the start scripts call the page's own window. */
export const STAND_IN = '$top';

const WINDOW = String.raw`(?:window|self|window\.self|parent|window\.parent)\b(?![.[\w$])`;
const TOP = String.raw`(?<![\w$.-])(?:(?:window|self)\.)?top`;
/** `top.location`, `top !== self` and `self === top`. A variable that merely has the name is in none of these. */
const USES_TOP = new RegExp(
  String.raw`${TOP}(?=\.location\b|\s*[!=]==?\s*${WINDOW})|(?<=(?<![\w$.])${WINDOW}\s{0,9}[!=]==?\s{0,9})${TOP}(?![.\w$])`,
  'g',
);
const SCRIPT = /(?<=<script\b[^<>]{0,500}>)[^]*?(?:<\/script|$)/gi;
const PINNED = /\bintegrity\s*=|'sha\d{3}-/;

const replaceTop = (source: string): string => source.replace(USES_TOP, (use) => use.replace(/top$/, STAND_IN));

/**
 * A fenced page is in a frame, and `top` is the one global that no script can stand in for. So the usual ways of
 * reading it are renamed in what the page runs. The history keeps the response as it came.
 */
export class TopWindow {
  /** A script that is pinned by its hash would not run once changed, so from then on none is. */
  #isPinned = false;

  adapt(response: HttpResponse, resourceType: string): HttpResponse {
    const isPage = resourceType === 'document' && /html/i.test(headerValue(response.headers, 'content-type') ?? '');
    if (this.#isPinned || (!isPage && resourceType !== 'script')) return response;
    const text = toByteString(response.body.bytes);
    const policies = headerValues(response.headers, 'content-security-policy');
    this.#isPinned = isPage && [text, ...policies].some((each) => PINNED.test(each));
    if (this.#isPinned || text.search(USES_TOP) < 0) return response;
    const adapted = isPage ? text.replace(SCRIPT, replaceTop) : replaceTop(text);
    return { ...response, body: { ...response.body, bytes: fromByteString(adapted) } };
  }
}
