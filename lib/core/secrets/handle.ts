/** Stands for a value that was masked but not kept, because one text held too many. It never resolves. */
export const UNKEPT_ID = 0;

const HANDLE = /(?:\{|%7B){2}secret(?::|%3A)(\d{1,15})(?:\}|%7D){2}/gi;
const HANDLE_START = /(?:\{|%7B){2}secret|^\{\{?(?:s|se|sec|secr|secre)?(?:…|\.\.\.|$)/i;
const ANY_HANDLE = handleFor(0);

export interface Span {
  start: number;
  end: number;
}

export interface HandleSpan extends Span {
  id: number;
}

export function handleFor(id: number): string {
  return `{{secret:${id}}}`;
}

/** Includes handles that a URL parser has percent-encoded. */
export function* handlesIn(text: string): Generator<HandleSpan, undefined> {
  for (const match of text.matchAll(HANDLE)) {
    yield { start: match.index, end: match.index + match[0].length, id: Number(match[1]) };
  }
}

/** True for a handle that a preview has cut short, too. */
export function holdsHandle(text: string): boolean {
  return HANDLE_START.test(text);
}

/** Whether a lower-case literal could match masked text across or inside any part of a handle. */
export function mayOverlapHandle(literal: string): boolean {
  const text = literal.replace(/\d+/g, '0');
  if (ANY_HANDLE.includes(text) || text.includes(ANY_HANDLE)) return true;
  for (let length = 1; length < ANY_HANDLE.length; length++) {
    if (text.endsWith(ANY_HANDLE.slice(0, length)) || text.startsWith(ANY_HANDLE.slice(-length))) return true;
  }
  return false;
}
