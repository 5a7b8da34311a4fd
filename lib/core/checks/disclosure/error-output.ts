import { type Check, inBody } from '../check.ts';
import type { Content } from '../reading/content.ts';
import type { View } from '../reading/view.ts';
import { notHandled } from '../retest.ts';

const ERROR_TITLE =
  /^(?:(?:application|database|sql|fatal|internal|server|runtime|unhandled|unexpected) ){0,2}(?:error|exception)(?: \d{3})?$/i;
const JSON_ERROR = /^\s{0,9}\{[^[{]{0,200}"(?:errors?|exception|stack|stack_?trace|traceback)"\s{0,9}:/i;
/** PHP prints this into the page as markup. A page that only quotes it has the brackets escaped. */
const PHP_MESSAGE =
  /<b>(?:Fatal error|Parse error|Warning|Notice|Deprecated)<\/b>: {2}[^]{0,2000}? on line <b>\d+<\/b>/;
const TEXT_FILE = /\.(?:txt|log|md|rst|out|diff|patch|json|xml)$/i;
/** Errors stand at the start of their page, or where the page broke off. */
const READ_LENGTH = 256 * 1024;

function ends({ text }: Content): string {
  return text.length > 2 * READ_LENGTH ? `${text.slice(0, READ_LENGTH)}\n${text.slice(-READ_LENGTH)}` : text;
}

function phpMessage(content: Content): string | undefined {
  return content.text.includes(' on line <b>') ? PHP_MESSAGE.exec(ends(content))?.[0] : undefined;
}

function isJsonError({ text }: Content): boolean {
  return JSON_ERROR.test(text.slice(0, 300));
}

/** An article with such a title is asked for by that name. A failure takes the place of something else. */
function isErrorPage({ outline, url }: View): boolean {
  return ERROR_TITLE.test(outline.title) && !/error|exception/i.test(url.pathname + url.search);
}

/** The part of a response in which the application reports its own failure. A page about an error has none. */
function errorOutput(view: View): string | undefined {
  const { kind, content, response, url } = view;
  if (response.status >= 500) return ends(content);
  // A refused form comes back with all that its page displays, so only a short refusal is read.
  if (response.status >= 400 && (kind !== 'html' || view.outline.forms.length === 0)) return ends(content);
  if (view.isHostedFile || response.status === 304) return undefined;
  if (kind === 'html') return isErrorPage(view) ? ends(content) : content.once(phpMessage);
  if (TEXT_FILE.test(url.pathname)) return undefined;
  return kind === 'json' && content.once(isJsonError) ? ends(content) : undefined;
}

/** The logic of a check for what errors give away. Each pattern is bounded, and its name becomes the subject. */
export function errorsMatching(signs: Record<string, RegExp>): Pick<Check, 'applies' | 'find' | 'doubt'> {
  return {
    applies: ({ kind }) => kind !== 'other' && kind !== 'script',
    find(view) {
      const output = view.once(errorOutput);
      if (!output) return [];
      for (const [name, pattern] of Object.entries(signs)) {
        const sign = pattern.exec(output)?.[0];
        if (sign && !view.echoes(sign)) return inBody(sign, name);
      }
      return [];
    },
    doubt: notHandled,
  };
}
