import { boundary } from '../describe/budget.ts';
import { handlesIn, type Span } from '../secrets/handle.ts';

export interface Stretch {
  text: string;
  marked?: true;
  /** The text is not the message's own: it says what is left out. */
  omitted?: true;
}

const CONTEXT = 160;
const LONGEST_MARK = 600;
/** Saying that less was left out would take as much room as showing it. */
const SHORTEST_GAP = 40;
const HANDLE_REACH = 40;

function merged(spans: readonly Span[], gap: number): Span[] {
  const result: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end + gap) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

/** A handle is marked whole or not at all. */
function widened(text: string, { start, end }: Span): Span {
  const from = Math.max(0, end - HANDLE_REACH);
  const split = handlesIn(text.slice(from, end + HANDLE_REACH)).find(
    (handle) => from + handle.start < end && end < from + handle.end,
  );
  return { start: boundary(text, start), end: split ? from + split.end : boundary(text, end) };
}

/** The spans of `text` to `keep`, and its `marks` with their surroundings. */
export function stretchesOf(text: string, keep: readonly Span[], marks: readonly Span[]): Stretch[] {
  const marked = marks.map((mark) => widened(text, mark));
  const surroundings = marked.map(({ start, end }) => ({
    start: Math.max(0, start - CONTEXT),
    end: Math.min(end, start + LONGEST_MARK) + CONTEXT,
  }));
  const ends = [0, text.length].map((index) => ({ start: index, end: index }));
  const shown = merged(
    [...ends, ...keep, ...surroundings].map(({ start, end }) => ({
      start: boundary(text, start),
      end: boundary(text, end),
    })),
    SHORTEST_GAP,
  );

  const stretches: Stretch[] = [];
  const distinct = merged(marked, 0);
  let at = 0;
  const showUntil = (end: number, style?: { marked: true }): void => {
    if (end <= at) return;
    stretches.push({ text: text.slice(at, end), ...style });
    at = end;
  };
  for (const { start, end } of shown) {
    if (start > at) stretches.push({ text: `[… ${start - at} characters omitted …]`, omitted: true });
    at = start;
    for (const mark of distinct) {
      showUntil(Math.min(mark.start, end));
      showUntil(Math.min(mark.end, end), { marked: true });
    }
    showUntil(end);
  }
  return stretches;
}

export function textOf(stretches: readonly Stretch[]): string {
  return stretches.map(({ text }) => text).join('');
}
