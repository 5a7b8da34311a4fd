/** Characters that draw nothing, pass for a space, or reorder the text around them. Tabs and line feeds show as they are. */
const UNSEEN = /((?![\t\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/** Odd places hold the code point of an unseen character, such as `U+202E`; even places hold the text between. */
export function splitUnseen(text: string): string[] {
  return text
    .split(UNSEEN)
    .map((part, index) =>
      index % 2 === 0 ? part : `U+${(part.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`,
    );
}

/** Moves an index off the middle of a surrogate pair. */
function boundary(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

export function sliceWhole(text: string, start: number, end = text.length): string {
  return text.slice(boundary(text, start), boundary(text, end));
}

const KEPT_CHARS = 120;
const KEPT_LINES = 3;

/** Both ends of a text that is too long or too tall to show whole, so that padding cannot push its tail out of sight. */
export function abridge(text: string): { head: string; omitted: number; tail: string } | undefined {
  const head = sliceWhole(text, 0, KEPT_CHARS).split('\n').slice(0, KEPT_LINES).join('\n');
  const tail = sliceWhole(text, Math.max(0, text.length - KEPT_CHARS))
    .split('\n')
    .slice(-KEPT_LINES)
    .join('\n');
  const omitted = text.length - head.length - tail.length;
  return omitted > 0 ? { head, omitted, tail } : undefined;
}

export interface Difference {
  prefix: string;
  removed: string;
  added: string;
  suffix: string;
}

/** The one span that holds every difference between two texts, widened to whole words. */
export function difference(before: string, after: string): Difference {
  const inWord = (index: number): boolean => /[\w\ud800-\udfff]/.test(before.charAt(index));
  const shortest = Math.min(before.length, after.length);
  let start = 0;
  while (start < shortest && before[start] === after[start]) start++;
  let kept = 0;
  while (kept < shortest - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  while (start > 0 && inWord(start - 1)) start--;
  while (kept > 0 && inWord(before.length - kept)) kept--;
  return {
    prefix: before.slice(0, start),
    removed: before.slice(start, before.length - kept),
    added: after.slice(start, after.length - kept),
    suffix: before.slice(before.length - kept),
  };
}
