import { spendTokens } from './tokens.ts';

export const RESULT_TOKENS = 2000;
/** Leaves room for a result's first and last lines. */
export const CONTENT_TOKENS = RESULT_TOKENS - 100;

/** A cautious estimate that needs no vocabulary. It stops counting at `most`. */
export function countTokens(text: string, most = Infinity): number {
  const { end, spent } = spendTokens(text, most);
  return end < text.length ? most : spent;
}

/** Moves a cut back, so that it splits neither a character nor a secret's handle. */
export function boundary(text: string, index: number): number {
  if (index >= text.length) return text.length;
  const from = Math.max(0, index - 24);
  for (const handle of text.slice(from, index + 24).matchAll(/\{\{secret:\d+\}\}/g)) {
    const start = from + handle.index;
    if (start < index && index < start + handle[0].length) return start;
  }
  return /[\uDC00-\uDFFF]/.test(text.charAt(index)) ? Math.max(0, index - 1) : index;
}

/** The longest start of `text` that fits. */
export function fit(text: string, tokens: number): string {
  return text.slice(0, boundary(text, spendTokens(text, tokens).end));
}

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = boundary(text, length);
  return `${text.slice(0, end)}…(+${text.length - end} chars)`;
}

export function shortenTo(text: string, tokens: number): string {
  return shorten(text, fit(text, tokens).length);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** The items from `offset` that fit, and how to read on. Only those are described. */
export function pageOf<Item>(
  items: readonly Item[],
  offset: number,
  describe: (item: Item, position: number) => string,
): string[] {
  if (offset > 0 && offset >= items.length)
    throw new Error(`The list has only ${counted(items.length, 'line')}. Lower offset.`);
  const lines = fitLines(items.values().drop(offset).map(describe), CONTENT_TOKENS);
  const next = offset + lines.length;
  return next < items.length ? [...lines, `[${items.length - next} more: offset=${next}]`] : lines;
}

/** As many lines as fit, and always the first. */
export function fitLines(lines: Iterable<string>, tokens: number): string[] {
  const kept: string[] = [];
  let left = tokens;
  for (const line of lines) {
    left -= countTokens(line) + 1;
    if (left < 0 && kept.length > 0) break;
    kept.push(line);
  }
  return kept;
}

/** Splits a budget so that small parts are whole, and large ones share the rest evenly. */
export function share(needs: readonly number[], tokens: number): number[] {
  const shares = needs.map(() => 0);
  const smallestFirst = [...needs.entries()].toSorted(([, a], [, b]) => a - b);
  let left = tokens;
  for (const [position, [index, need]] of smallestFirst.entries()) {
    const given = Math.min(need, Math.floor(left / (needs.length - position)));
    shares[index] = given;
    left -= given;
  }
  return shares;
}

/** As many lines of each list as its share of the budget holds. */
export function shareLines(lists: readonly (readonly string[])[], tokens: number): string[][] {
  const needs = lists.map((lines) => fitLines(lines, tokens).reduce((sum, line) => sum + countTokens(line) + 1, 0));
  return share(needs, tokens).map((given, index) => fitLines(lists[index] ?? [], given));
}
