import { decodeBackslashes, decodeEntities, decodeForm, decodePercent } from './escapes.ts';
import { findInAuthorization, findInCookies, parameterKind } from './find-credentials.ts';
import { endOfString, type Findings, indexOfPattern, matchAt } from './finding.ts';
import { type Kind, snakeCase } from './names.ts';
import { authorizationPair } from './pairs.ts';
import { isOrdinary, looksLikePassword, looksRandom } from './randomness.ts';

/** A credential's name, met in text of any format. */
export interface Field {
  name: string;
  kind: Kind;
  /** The character before the name; a line feed at the start of the text. */
  before: string;
  /** Whether the name is a string of its own, as in JSON. */
  quoted: boolean;
  /** What stands between the name and the value, with its spaces. */
  separator: string;
}

const QUOTE = /["'`]/;
const PARAMETER = /(?:[^\s&"'`<>#\\]|\\\/|\\u00(?:2[bfBF]|3[dD])|\\x(?:2[bfBF]|3[dD])){0,200}/y;
const PARAMETER_END = /[\s&"'`<>#]|\\(?!\/|u00(?:2[bfBF]|3[dD]))/g;
const SPACE = /\s|\\[nr]/g;
const BARE_WORD = /[^\s"'`]{1,200}/y;
const MINIFIED_WORD = /[^\s"'`,;}]{1,199}[^\s"'`]?/y;
const NUMBER = /-?\d{1,40}(?=[\s,;)\]}]|$)/y;
const ENDS_LINE = /[ \t]{0,20}(?:[\r\n"']|\\[rn]|$)/y;
const EXPRESSION =
  /^(?:[!({[<\\]|\$[({]|[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$#][\w$]*)*[([]|[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$#][\w$]*)+(?:$|[^\w$@-]))/;
const IDENTIFIER_IN_CODE = /^([\w$]+)(?:[,;)}\]?:]|\|\||&&|[=!]=|[=+](?=[\w$(!]|$))/;
const KEYWORD =
  /^(?:true|false|null|undefined|none|nil|void|new|await|async|function|typeof|this|string|number|boolean|int|id|any|required|optional)[!,;)}\]]*$/i;
const AFTER_STRING = /^\s*(?:\+\s*[\w$(]|\.concat\(|[,;)\]}])/;
const TEMPLATE = /\$\{[\w$.()[\] ]{1,80}\}|^\{\{[\w$. ]{1,80}\}\}$/;
const MESSAGE = /^\p{Lu}[\p{L}\d ,.'’?!:-]{5,200}$/u;
const MESSAGE_WORD =
  /\s(?:password|token|required|must|invalid|incorrect|blank|characters|match)\b|^(?:Password|Token|Invalid)\s/i;

/** The header whose syntax a value of this name has. */
function headerOf(name: string): 'cookie' | 'set-cookie' | 'authorization' | undefined {
  if (/set-?cookie$/i.test(name)) return 'set-cookie';
  if (/cookies?$/i.test(name)) return 'cookie';
  return /authorization$/i.test(name) ? 'authorization' : undefined;
}

/** Reads the string literal that opens at `open`, and returns how far it has been read. */
export function findQuoted(found: Findings, text: string, open: number, field: Field): number {
  const span = { start: open + 1, end: endOfString(text, open) };
  const raw = text.slice(span.start, span.end);
  // In `"?token=" + token + "&"`, the quote closes a string.
  const closesString = !field.quoted && AFTER_STRING.test(raw) && !/^[\w+/=]{16,200}$/.test(raw);
  if (closesString || (!field.quoted && field.before === text[open])) return open;
  const header = headerOf(field.name);
  const count = found.all.length;
  if (header === 'authorization') findInAuthorization(found, text, span);
  else if (header && /^[\w.%-]{1,200}=/.test(raw)) {
    findInCookies(found, text, span, field.name.includes('.') ? 'set-cookie' : header);
  } else {
    const isAttribute = field.separator === '=' && field.before === ' ';
    const value = isAttribute ? decodeEntities(decodeBackslashes(raw)) : decodeBackslashes(raw);
    const namesItself = field.kind !== 'password' && value.length < 64 && snakeCase(value) === snakeCase(field.name);
    const doubtful = namesItself || TEMPLATE.test(value) || (MESSAGE.test(value) && MESSAGE_WORD.test(value));
    found.offer({ ...span, value, kind: field.kind, label: `field ${field.name}`, doubtful });
  }
  return found.all.length > count && !found.all.at(-1)?.doubtful ? span.end : open;
}

/** A header in pasted HTTP, in a curl command or in the middle of a sentence. */
function findHeaderLine(found: Findings, text: string, start: number, field: Field): number | undefined {
  const header = headerOf(field.name);
  if (!header || !field.separator.startsWith(':')) return undefined;
  const head = text.slice(start, start + 100);
  const scheme = authorizationPair(head, { start: 0, end: head.length });
  if (header === 'authorization' ? scheme.name === '' : !/^[\w.%$|[\]-]+=/.test(head)) return undefined;
  const inQuotes = QUOTE.test(field.before);
  const isList = header !== 'authorization' || /^\w+=[^=\s]/.test(head.slice(scheme.start));
  const ownsLine = isList && (inQuotes || field.before === '\n');
  const stop = LINE_ENDS[ownsLine ? field.before : isList ? 'list' : 'word'] ?? SPACE;
  const end = indexOfPattern(stop, text, header === 'authorization' ? start + scheme.start : start);
  if (header !== 'authorization') findInCookies(found, text, { start, end }, header);
  else if (!isOrdinary(text.slice(start + scheme.start, end)) || matchAt(ENDS_LINE, text, end)) {
    findInAuthorization(found, text, { start, end });
  }
  return end;
}

const LINE_ENDS: Record<string, RegExp> = {
  '\n': /[\r\n]/g,
  '"': /[\r\n]|\\[rn]|\^"|(?<!\\)"/g,
  "'": /[\r\n']|\\[rn]/g,
  '`': /[\r\n`]|\\[rn]/g,
  list: /[\r\n'`<]|\\[rn"]|(?<![;,])\s|"(?=[,}\]])/g,
  word: /[\s"'`<,]|\\[rn"]|\^"/g,
};

function findParameter(found: Findings, text: string, start: number, field: Field): number {
  const head = matchAt(PARAMETER, text, start)?.[0] ?? '';
  if (/^(?:\$?\{|%s$)/.test(head)) return start;
  const kind = parameterKind(field.kind);
  const isLong = head.length >= 200;
  if (isLong && kind === 'possible' && !looksRandom(head)) return start + head.length;
  let end = isLong ? indexOfPattern(PARAMETER_END, text, start) : start + head.length;
  // A path parameter ends at the next one. A cookie in a shell command is followed by `;` or by cmd's `^`.
  const stop = text.slice(start, end).search(field.before === ';' ? /[;?/]/ : /[;^]$/);
  if (stop >= 0) end = start + stop;
  const value = decodeForm(decodeBackslashes(text.slice(start, end)));
  return found.offer({ start, end, value, kind, label: `field ${field.name}` }) || isLong ? end : start;
}

function isCode(word: string, field: Field): boolean {
  if (KEYWORD.test(word)) return true;
  if (EXPRESSION.test(word)) return !/^[\w.-]{20,}$/.test(word) || !looksRandom(word);
  const identifier = IDENTIFIER_IN_CODE.exec(word)?.[1];
  if (identifier === undefined) return false;
  const inConnectionString = /^(?:Password|Pwd|PWD)$/.test(field.name) && field.before === ';';
  return (
    !inConnectionString &&
    (identifier.length < 6 || !((/\d$/.test(identifier) && !identifier.includes('$')) || looksRandom(identifier)))
  );
}

/** Reads a value with no quotes, which in a script is an expression and anywhere else may be a credential. */
export function findUnquoted(found: Findings, text: string, start: number, field: Field): number {
  const { name, kind, before, quoted, separator } = field;
  const label = `field ${name}`;
  const isPathParameter = before === ';' && /sess|^sid$/i.test(name) && !/[a-z][A-Z]/.test(name);
  const isMember = /^(?:[\w$]{1,2}|this)\./.test(name);
  if (separator === '=' && (/[?&#"'`]/.test(before) || isPathParameter) && !quoted && !isMember) {
    return findParameter(found, text, start, field);
  }
  const number = matchAt(NUMBER, text, start)?.[0];
  if (number !== undefined) {
    const counts =
      kind === 'password' ? quoted || before === '\n' || number.length >= 4 : kind !== 'code' && number.length >= 4;
    if (counts) found.offer({ start, end: start + number.length, value: number, kind, label });
    return start + number.length;
  }
  const lineEnd = findHeaderLine(found, text, start, field);
  if (lineEnd !== undefined) return lineEnd;
  const word = matchAt(separator === ':' ? MINIFIED_WORD : BARE_WORD, text, start)?.[0];
  if (word === undefined) return start;
  const isLong = word.length === 200;
  const endsLine = !isLong && matchAt(ENDS_LINE, text, start + word.length) !== null;
  const standsAlone = /\s/.test(before) && (separator === '=' || (separator.endsWith(' ') && endsLine));
  const isSetting = separator === '=' && /^[^(){}[\],;$]+$/.test(word) && !KEYWORD.test(word);
  const isPasswordLine =
    kind === 'password' && endsLine && /^[^({[$]\S*[^,;({[)]$/.test(word) && looksLikePassword(word);
  const isSpelledOut = standsAlone && (isSetting || isPasswordLine);
  if (!isSpelledOut && isCode(word, field)) return start;
  const raw = trimValue(isLong ? text.slice(start, indexOfPattern(SPACE, text, start)) : word, isSpelledOut);
  const isPlain = !looksRandom(raw) && !(looksLikePassword(raw) && kind !== 'code');
  const isHeader = /^x-/i.test(name) && endsLine;
  const isStated = standsAlone && (kind === 'password' || separator === '=' || before === '\n');
  if (isPlain && !isStated && !isHeader && !(before === ';' && separator === '='))
    return isLong ? start + raw.length : start;
  const value = separator === '=' ? decodePercent(raw) : raw;
  return found.offer({ start, end: start + raw.length, value, kind, label }) || isLong ? start + raw.length : start;
}

/** Leaves out the next field and the punctuation of whatever surrounds the value. */
function trimValue(word: string, keepsPunctuation: boolean): string {
  const end = word.search(
    keepsPunctuation
      ? /[&;][\w.%[\]-]{1,40}=|\\[rn]|<\//
      : /[&;,][\w.%[\]-]{1,40}[=:]|\\[rn]|<[/a-z]|["'`]|[,;)}\]>.\\]{1,4}$/,
  );
  return end < 0 ? word : word.slice(0, end);
}
