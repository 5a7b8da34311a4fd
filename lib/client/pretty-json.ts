const MAX_CHARS = 2_000_000;
const MAX_INDENT = 40;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g;

/**
 * Indents JSON, or gives `undefined` for other or very long text. Only white space changes: a round trip through
 * `JSON.stringify` would round big ids, drop repeated keys and reorder numeric ones, and those are evidence.
 */
export function prettyJson(text: string, maxChars = MAX_CHARS): string | undefined {
  if (text.length > maxChars || !/^\s*[{[]/.test(text)) return undefined;
  try {
    JSON.parse(text);
  } catch {
    return undefined;
  }
  let depth = 0;
  const newLine = (): string => `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`;
  return text.replace(TOKEN, (token) => {
    if (token === '{' || token === '[') {
      depth++;
      return token + newLine();
    }
    if (token === '}' || token === ']') {
      depth--;
      return newLine() + token;
    }
    if (token === ',') return token + newLine();
    if (token === ':') return ': ';
    return token.startsWith('"') ? token : token.replace(/\s/g, '');
  });
}
