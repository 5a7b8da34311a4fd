import type { Span } from './handle.ts';

/** The span is that of the value. */
export interface Pair extends Span {
  name: string;
}

/** Splits `a=1&b=2` or `a=1; b=2`. A piece with no equals sign has an empty name. */
function* pairs(text: string, { start, end }: Span, separator: string): Generator<Pair> {
  const list = text.slice(start, end);
  for (let from = 0; from < list.length;) {
    const next = list.indexOf(separator, from);
    const piece = list.slice(from, next < 0 ? list.length : next);
    const equals = piece.indexOf('=');
    if (piece !== '') {
      const name = piece.slice(0, Math.max(equals, 0)).trim();
      yield { name, start: start + from + equals + 1, end: start + from + piece.length };
    }
    from += piece.length + 1;
  }
}

export function formPairs(text: string, span: Span): Generator<Pair> {
  return pairs(text, span, '&');
}

/** Cookie libraries give values but not their offsets, which masking needs. Spaces and quotes are left outside. */
export function* cookiePairs(text: string, span: Span): Generator<Pair> {
  for (const pair of pairs(text, span, ';')) {
    const { start, end } = trimmed(text, pair);
    const quotes = end - start >= 2 && text[start] === '"' && text[end - 1] === '"' ? 1 : 0;
    yield { name: pair.name, start: start + quotes, end: end - quotes };
  }
}

export function trimmed(text: string, { start, end }: Span): Span {
  const rest = text.slice(start, end).trimStart();
  return { start: end - rest.length, end: end - rest.length + rest.trimEnd().length };
}

export function querySpan(url: string): Span {
  const hash = url.indexOf('#');
  const end = hash < 0 ? url.length : hash;
  const mark = url.indexOf('?');
  return { start: mark < 0 || mark > end ? end : mark + 1, end };
}

const SCHEME =
  /^(?:bearer|basic|digest|negotiate|ntlm|token|oauth|dpop|hawk|jwt|api-?key|key|bot|ssws|signature|sharedkey|aws[\w-]{0,20})(?: +|$)/i;

/** Splits `Bearer abc`. The scheme is in lower case, and empty if the value names none. */
export function authorizationPair(text: string, span: Span): Pair {
  const { start, end } = trimmed(text, span);
  const value = text.slice(start, end);
  const scheme = (SCHEME.exec(value) ?? /^[A-Z][A-Za-z-]{1,15} +(?=\S)/.exec(value))?.[0] ?? '';
  return { name: scheme.trim().toLowerCase(), start: start + scheme.length, end };
}
