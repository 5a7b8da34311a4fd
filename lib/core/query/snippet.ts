import { foldCase } from './fold.ts';
import { PatternError, type Span } from './pattern.ts';
import type { Needle, Query, TextField } from './query.ts';

const BODY_FIELDS = new Set<TextField>(['anywhere', 'body', 'req.body', 'res.body']);
const CONTEXT = 40;
const LONGEST_MATCH = 80;
const STRIDE = 4096;

function bodyNeedles(query: Query, positive: boolean): Needle[] {
  if (query.kind === 'not') return bodyNeedles(query.part, !positive);
  if ('parts' in query) return query.parts.flatMap((part) => bodyNeedles(part, positive));
  return positive && query.kind === 'text' && BODY_FIELDS.has(query.field) ? [query.needle] : [];
}

/** Folding can lengthen a text (ß becomes ss), so an index into the folded form has to be traced back. */
function unfoldIndex(text: string, foldedIndex: number): number {
  let index = 0;
  let remaining = foldedIndex;
  for (const stride of [STRIDE, 1]) {
    while (index < text.length) {
      const { length } = foldCase(text.slice(index, index + stride));
      if (length > remaining) break;
      remaining -= length;
      index += stride;
    }
  }
  return index;
}

function locate(needle: Needle, text: string): Span | undefined {
  if ('literal' in needle) {
    const index = foldCase(text).indexOf(needle.literal);
    if (index < 0) return undefined;
    const start = unfoldIndex(text, index);
    return { start, end: start + needle.literal.length };
  }
  try {
    return needle.pattern.find(text);
  } catch (error) {
    // A row that took too long to excerpt is still a match.
    if (error instanceof PatternError) return undefined;
    throw error;
  }
}

/** Whether a match could lie in a body, and so be worth an excerpt. Negated terms do not count. */
export function searchesBodies(query: Query): boolean {
  return bodyNeedles(query, true).length > 0;
}

/** One short line around the match of the first body term or bare value that `text` holds. */
export function matchSnippet(query: Query, text: string): string | undefined {
  for (const needle of bodyNeedles(query, true)) {
    const span = locate(needle, text);
    if (!span) continue;
    const start = Math.max(0, span.start - CONTEXT);
    const end = Math.min(span.end, span.start + LONGEST_MATCH) + CONTEXT;
    const line = text
      .slice(start, end)
      .replaceAll(/\p{Surrogate}/gu, '')
      .replaceAll(/[\s\p{Control}]+/gu, ' ');
    return `${start > 0 ? '…' : ''}${line.trim()}${end < text.length ? '…' : ''}`;
  }
  return undefined;
}
