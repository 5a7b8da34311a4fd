import type { Lens } from '../lens.ts';
import { type HandleSpan, handlesIn, type Span } from '../secrets/handle.ts';

const MOST_MARKS = 12;
const MOST_REPEATS = 3;
const MOST_HANDLES = 2000;
/** How much of a highlight, before or after a secret, tells which handle it covers. */
const ANCHOR = { least: 3, most: 300 };

function occurrences(text: string, wanted: string): Span[] {
  const spans: Span[] = [];
  while (spans.length < MOST_REPEATS) {
    const start = text.indexOf(wanted, spans.at(-1)?.end);
    if (start < 0) break;
    spans.push({ start, end: start + wanted.length });
  }
  return spans;
}

/** The length of the longest end of `left` that `right` starts with, or 0 if that is too short to tell. */
function overlap(left: string, right: string): number {
  for (let length = Math.min(left.length, right.length); length >= ANCHOR.least; length--) {
    if (left[left.length - length] === right[0] && left.endsWith(right.slice(0, length))) return length;
  }
  return 0;
}

/** Finds `sid=abc; Path=/` at `sid={{secret:1}}; Path=/`, even if the highlight was cut within the secret. */
function aroundHandle(text: string, wanted: string): Span[] {
  const handles = handlesIn(text).take(MOST_HANDLES).toArray();
  const lead = ({ start }: HandleSpan): number => overlap(text.slice(Math.max(0, start - ANCHOR.most), start), wanted);
  const leads = handles.map(lead);
  const longest = Math.max(0, ...leads);
  const [first, ...others] = handles.filter((_, index) => leads[index] === longest);
  if (longest === 0 || !first || others.some(({ id }) => id !== first.id)) return [];

  const tails = handles
    .filter(({ start }) => start >= first.start && start < first.start + wanted.length)
    .map(({ end }) => ({ end, length: overlap(wanted, text.slice(end, end + ANCHOR.most)) }));
  const tail = tails.reduce((best, each) => (each.length > best.length ? each : best), { end: first.end, length: 0 });
  return [{ start: first.start - longest, end: tail.end + tail.length }];
}

function find(text: string, wanted: string, lens: Lens | undefined): Span[] {
  const exact = occurrences(text, wanted);
  if (exact.length > 0 || !lens) return exact;
  // Masking comes last, because the lens would learn a secret that was cut short as a new one.
  const around = aroundHandle(text, wanted);
  return around.length > 0 ? around : occurrences(text, lens.text(wanted));
}

/**
 * Where the highlights stand in `text`, which is masked if there is a lens. The real text is never searched, or a mark
 * would tell whether a guess at part of a secret was right.
 */
export function locate(text: string, highlights: readonly string[], lens: Lens | undefined): Span[] {
  const found = highlights.slice(0, MOST_MARKS).map((wanted) => find(text, wanted, lens));
  const firsts = found.flatMap((spans) => spans.slice(0, 1));
  return [...firsts, ...found.flatMap((spans) => spans.slice(1))].slice(0, MOST_MARKS);
}
