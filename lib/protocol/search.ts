const BEFORE_CHARS = 30;
const SNIPPET_CHARS = 140;

/** The text around the match in the first of `texts` that has all the query's words, in any letter case. */
export function findWords(texts: Iterable<string>, query: string): string | undefined {
  const words = query.toLowerCase().match(/\S+/g) ?? [];
  for (const text of texts) {
    const folded = text.toLowerCase();
    if (!words.every((word) => folded.includes(word))) continue;
    const start = Math.max(0, folded.indexOf(words[0] ?? '') - BEFORE_CHARS);
    const part = text.slice(start, start + SNIPPET_CHARS).toWellFormed();
    return `${start > 0 ? '…' : ''}${part.replaceAll(/\s+/g, ' ')}${start + SNIPPET_CHARS < text.length ? '…' : ''}`;
  }
  return undefined;
}
