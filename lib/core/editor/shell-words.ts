/*
 * Splits a pasted command as its shell would, but expands nothing. Text goes in and words come out as byte strings,
 * because `$'\xff'` is one byte and `ÿ` is two: a difference that the word-splitting libraries lose.
 */
import { textBody, toByteString } from '../body-text.ts';

export interface Command {
  words: string[];
  /** Whether the shell would have put something else in place of a `$name`, a `$(…)` or backticks. */
  expands: boolean;
  /** Whether a pipe, a redirection or another command follows. */
  continues: boolean;
}

const UNCLOSED = 'A quote is never closed. Copy the whole command.';
const ANSI_ESCAPE = /\\(?:x([\dA-Fa-f]{1,2})|u([\dA-Fa-f]{1,4})|U([\dA-Fa-f]{1,8})|([0-7]{1,3})|([^]))/g;
const ANSI_LETTERS: Record<string, number> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27, E: 27 };
/** Web pages put no-break spaces in the commands that they show. */
const GAP = /(?:[ \t\r]|\xC2\xA0|\\[ \t\r]*\n|\n(?=\s{0,200}-))*/y;
const COMMAND_END = /[\n|;&<>#]|\d>/y;
const WORD_END = /[ \t\r\n;|]|\xC2\xA0|\\[ \t\r]+\n|$/y;
const EXPANSION = /(?<!\\)(?:\$[\w{(]|`)/;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

function closingQuote(text: string, open: number, escapes: boolean): number {
  for (let at = open + 1; at < text.length; at++) {
    if (text[at] === text[open]) return at;
    if (escapes && text[at] === '\\') at++;
  }
  throw new Error(UNCLOSED);
}

function unescapeAnsi(text: string): string {
  return text.replace(
    ANSI_ESCAPE,
    (escape, hex?: string, short?: string, long?: string, octal?: string, letter = '') => {
      const point = short ?? long;
      if (point)
        return toByteString(textBody(String.fromCodePoint(Math.min(Number.parseInt(point, 16), 0x10_ff_ff))).bytes);
      const byte = hex ? Number.parseInt(hex, 16) : octal ? Number.parseInt(octal, 8) % 256 : ANSI_LETTERS[letter];
      if (byte !== undefined) return String.fromCharCode(byte);
      return `\\'"?`.includes(letter) ? letter : escape;
    },
  );
}

/** The stretch of a word that starts at `at`. */
function bashPiece(text: string, at: number): { value: string; end: number; expands?: boolean } {
  const isAnsi = text.startsWith("$'", at);
  if (isAnsi || text[at] === "'" || text[at] === '"') {
    const open = isAnsi ? at + 1 : at;
    const close = closingQuote(text, open, text[at] !== "'");
    const [inner, end] = [text.slice(open + 1, close), close + 1];
    if (text[at] !== '"') return { value: isAnsi ? unescapeAnsi(inner) : inner, end };
    return { value: inner.replace(/\\(?:\r?\n|([$`"\\]))/g, '$1'), end, expands: EXPANSION.test(inner) };
  }
  if (text[at] === '\\') return { value: text.charAt(at + 1).replace('\n', ''), end: Math.min(at + 2, text.length) };
  const value = matchAt(/[^][^ \t\r\n;|'"\\$\xC2]*/y, text, at) ?? '';
  return { value, end: at + value.length, expands: EXPANSION.test(value) };
}

export function bashWords(text: string): Command {
  const words: string[] = [];
  let expands = false;
  for (let at = 0; ;) {
    at += matchAt(GAP, text, at)?.length ?? 0;
    if (at >= text.length || matchAt(COMMAND_END, text, at))
      return { words, expands, continues: /[^\s;]/.test(text.slice(at)) };
    let word = '';
    while (matchAt(WORD_END, text, at) === undefined) {
      const piece = bashPiece(text, at);
      word += piece.value;
      expands ||= piece.expands === true;
      at = piece.end;
    }
    words.push(word);
  }
}

/** cmd takes out the carets, and the program then splits what is left. */
export function cmdWords(text: string): Command {
  // Browsers, whose commands have `^"`, double every backslash. A person doubles only those before a quote.
  const backslashes = text.includes('^"') ? /\\([\\"])|[^]/g : /\\(\\(?=\\{0,200}")|")|[^]/g;
  const line = text
    .replaceAll('\r\n', '\n')
    .replace(/"[^"\n]*"|\^[ \t]*\n(\n?)|\^([^])/g, (all, lineBreak, escaped) => lineBreak ?? escaped ?? all);
  const words: string[] = [];
  let word: string | undefined;
  let quoted = false;
  for (const { 0: character, 1: escaped, index } of `${line} `.matchAll(backslashes)) {
    if (!quoted && word === undefined && '&|<>'.includes(character))
      return { words, expands: false, continues: /[^\s&]/.test(line.slice(index)) };
    if (!quoted && ' \t\n'.includes(character)) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else {
      if (character === '"') quoted = !quoted;
      word = (word ?? '') + (character === '"' ? '' : (escaped ?? character));
    }
  }
  if (quoted) throw new Error(UNCLOSED);
  return { words, expands: false, continues: false };
}
