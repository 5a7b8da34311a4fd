import { decodePercent } from '../../secrets/escapes.ts';
import type { Field } from '../../site-map/fields.ts';
import { type Check, inBody } from '../check.ts';
import { readMarkup } from '../reading/markup.ts';
import { isScriptTag } from '../reading/outline.ts';
import type { View } from '../reading/view.ts';
import { notHandled } from '../retest.ts';
import { parametersOf } from './parameters.ts';

const MOST_VALUES = 5;
const MOST_PLACES = 5;
const MAX_VALUE_LENGTH = 500;
/** Any page has these of its own. */
const COMMON_MARKUP =
  /<\/?(?:[abipsu]|h\d|[bh]r|t[dhr]|[ou]l|li|em|div|span|img|svg|pre|code|form|html|head|body|main|nav|title|table|label|input|button|strong|script|style)\s?\/?>/gi;
/** An editor's preview returns formatting on purpose. It has no reason to return this. */
const NOT_FORMATTING = /<(?:script|iframe|svg|object|embed)|\son[a-z]{3,20}=/i;

type Reflection = Field & { at: number };

/** A browser does not display the body of a redirect. */
function isRedirect(view: View): boolean {
  return view.response.status >= 300 && view.response.status < 400;
}

function isTelling({ place, value }: Field): boolean {
  if (value.length > MAX_VALUE_LENGTH || !/[<"']/.test(value)) return false;
  if (place !== 'query' && value.includes('<') && !NOT_FORMATTING.test(value)) return false;
  return /\w{3}/.test(value.replace(COMMON_MARKUP, ''));
}

function placesOf(value: string, text: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(value); at >= 0 && places.length < MOST_PLACES; at = text.indexOf(value, at + 1))
    places.push(at);
  return places;
}

/** The value begins a quoted string and holds that same quote. A leading backslash would show that it was escaped. */
function endsItsString({ value, at }: Reflection, text: string): boolean {
  const quote = /[=:(,]\s?(["'])$/.exec(text.slice(Math.max(0, at - 3), at))?.[1];
  return quote !== undefined && value.replaceAll(`\\${quote}`, '').includes(quote);
}

/** Those that the browser reads as markup or code. In a text area, a comment or a quoted string, a tag is only text. */
function inMarkup(reflections: readonly Reflection[], text: string): Reflection[] {
  const found = new Set<Reflection>();
  let scriptStart = Infinity;
  const markQuoted = (start: number, end: number): void => {
    for (const each of reflections) if (each.at > start && each.at < end && endsItsString(each, text)) found.add(each);
  };
  readMarkup(text, {
    wants: () => true,
    open(tag, start) {
      for (const each of reflections) if (start >= each.at && start < each.at + each.value.length) found.add(each);
      markQuoted(start, start + tag.source.length);
      scriptStart = isScriptTag(tag) ? start : Infinity;
    },
    close(name, end) {
      if (name === 'script') markQuoted(scriptStart, end);
    },
  });
  return [...found];
}

export const reflectedInput: Check = {
  id: 'reflected-input',
  title: 'Input is reflected without encoding',
  severity: 'medium',
  confidence: 'firm',
  cwe: 79,
  judgesProbes: true,
  description:
    'A value from the request comes back in an HTML page with its special characters intact, where it forms an element or ends a quoted string. An attacker who gets a user to send such a request can change the page, and very likely run script in it (cross-site scripting). Whether script runs was not tested.',
  steps: ['Send the request in the evidence.', 'Note that the highlighted value stands in the page unencoded.'],
  remedy:
    'Encode every value for the place where it is written (HTML text, attribute or script), preferably with a template engine that does so by default.',
  applies: (view) =>
    view.kind === 'html' && view.response.body.bytes.length > 0 && !view.isHostedFile && !isRedirect(view),
  find(view) {
    const path = { place: 'query', name: 'URL path', value: decodePercent(view.url.pathname).slice(1) };
    const candidates = [...view.once(parametersOf), path].filter(isTelling).slice(0, MOST_VALUES);
    if (candidates.length === 0) return [];
    const { text } = view.content;
    const reflections = candidates.flatMap((field) => placesOf(field.value, text).map((at) => ({ ...field, at })));
    return reflections.length === 0
      ? []
      : inMarkup(reflections, text).flatMap(({ name, value }) => inBody(value, name));
  },
  doubt: notHandled,
};
