export interface Word {
  /** The `key` of `key=value`. */
  key?: string;
  /** Without the quotes around it. */
  value: string;
  /** As typed, with its key and quotes. */
  raw: string;
}

/** A message that merely starts with a path, such as `/api/orders`, is not a command. */
const COMMAND = /^\/([\w-]*)(?=\s|$)/;
const KEY = /([a-z_]\w*)=/iy;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };

export function isCommand(text: string): boolean {
  return COMMAND.test(text);
}

export function typedName(text: string): string | undefined {
  return COMMAND.exec(text)?.[1]?.toLowerCase().replaceAll('-', '_');
}

/**
 * Splits at white space. This is not a shell's grammar, because queries and JSON keep their own quotes: only quotes
 * around a whole value are taken off, and a value that opens with a bracket runs to the one that closes it.
 */
export function splitWords(text: string): Word[] {
  const words: Word[] = [];
  let at = 0;
  while (at < text.length) {
    if (/\s/.test(text.charAt(at))) {
      at++;
      continue;
    }
    KEY.lastIndex = at;
    const key = KEY.exec(text)?.[1];
    const start = key === undefined ? at : KEY.lastIndex;
    const end = valueEnd(text, start);
    words.push({ key, value: unquote(text.slice(start, end)), raw: text.slice(at, end) });
    at = end;
  }
  return words;
}

function valueEnd(text: string, start: number): number {
  const bracketed = /[{[]/.test(text.charAt(start));
  let depth = 0;
  let at = start;
  while (at < text.length && (depth > 0 || !/\s/.test(text.charAt(at)))) {
    const char = text.charAt(at);
    if (char === '"' || (char === "'" && at === start)) at = closingQuote(text, at);
    else if (bracketed && '{['.includes(char)) depth++;
    else if (depth > 0 && '}]'.includes(char)) depth--;
    at++;
  }
  if (depth > 0) throw new Error('A bracket is never closed. Close it, or put the whole value in quotes.');
  return at;
}

function closingQuote(text: string, opening: number): number {
  const quote = text.charAt(opening);
  for (let at = opening + 1; at < text.length; at++) {
    if (text[at] === quote) return at;
    if (text[at] === '\\' && quote === '"') at++;
  }
  throw new Error(`A ${quote} quote is never closed. Close it, or put the whole value in the other kind of quotes.`);
}

function unquote(value: string): string {
  if (!/^["']/.test(value) || closingQuote(value, 0) !== value.length - 1) return value;
  const inner = value.slice(1, -1);
  return value.startsWith("'") ? inner : inner.replace(/\\(.)/g, (escape, char: string) => ESCAPES[char] ?? escape);
}
