import { countTokens, firstTokens } from './tokens.ts';

const CITATION = /(?<![\w&])[#FT][1-9]\d{0,8}\b/g;
const MAX_RANGE = 1000;

/** The exchanges (#12), findings (F3) and tasks (T7) that a text names, each once. */
function citationsIn(text: string): string[] {
  return [...new Set(text.match(CITATION))];
}

/** The start of a text on one line, followed by the citations in the rest of it. */
export function gist(text: string, tokens: number): string {
  const start = firstTokens(text, tokens);
  const line = start.replaceAll(/\s+/g, ' ').trim();
  if (start === text) return line;
  const shown = new Set(citationsIn(start));
  const rest = citationsIn(text).filter((citation) => !shown.has(citation));
  return rest.length > 0 ? `${line}… (also ${listCitations(rest, 3 * tokens)})` : `${line}…`;
}

/** Each by itself if they fit, and else with neighbours as ranges. Past that, the exchanges at the start give way. */
export function listCitations(citations: readonly string[], tokens: number): string {
  const plain = citations.join(' ');
  if (countTokens(plain) <= tokens) return plain;

  const others = asRanges(citations.filter((citation) => !citation.startsWith('#')));
  const exchanges = citations.filter((citation) => citation.startsWith('#'));
  for (let kept = exchanges.length; kept > 0; kept = Math.floor(kept * 0.8)) {
    const more = kept < exchanges.length ? [`and ${exchanges.length - kept} more`] : [];
    const list = [...others, ...asRanges(exchanges.slice(-kept)), ...more].join(' ');
    if (countTokens(list) <= tokens) return list;
  }
  return `${firstTokens(others.join(' '), tokens)} and more`;
}

/** The inverse of writing neighbours as ranges, for the lists that `listCitations` made. */
export function citationsWithRanges(text: string): string[] {
  const spelledOut = text.replaceAll(
    /([#FT])(\d{1,9})–\1(\d{1,9})/g,
    (range, kind: string, from: string, to: string) => {
      const length = Number(to) - Number(from) + 1;
      return length > MAX_RANGE ? range : Array.from({ length }, (_, index) => kind + (Number(from) + index)).join(' ');
    },
  );
  return citationsIn(spelledOut);
}

function asRanges(citations: readonly string[]): string[] {
  const all = new Set(citations);
  const step = (citation: string, by: number): string => citation.slice(0, 1) + (Number(citation.slice(1)) + by);
  return citations
    .filter((citation) => !all.has(step(citation, -1)))
    .map((first) => {
      let last = first;
      while (all.has(step(last, 1))) last = step(last, 1);
      return last === first ? first : `${first}–${last}`;
    });
}
