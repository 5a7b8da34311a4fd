import { base64Text } from './escapes.ts';
import { findElementText } from './find-markup.ts';
import { type Field, findQuoted, findUnquoted } from './find-values.ts';
import { endOfString, type Findings, indexOfPattern, matchAt } from './finding.ts';
import { type Kind, kindOfName } from './names.ts';
import { isOrdinary, looksLikePassword, looksRandom } from './randomness.ts';

const MAX_NAME_REACH = 64;
const QUOTES = `"'\``;
const NAME_REST = /(?:[\w$.-]|\[\w{0,30}\]|\]|%5[BDbd]){0,64}/y;
const ESCAPE_FOLLOWS =
  /\\|%(?:2[0257]|3[ADEade]|5[Cc])|&(?:quot|apos|gt|amp|#)|[:=] ?(?:\\["'ux]|&quot;|&#|%2[27])|:%20/y;
const SEPARATOR = /(["'`]\]?)?(\s{0,40}(?:=>|:=|:(?!:)|=(?!=))[ \t]{0,40})(?:\s{1,200}(?=["'[]))?/y;
const VALUE_WRAPPER = /\{\s{0,200}["']?(?:value|new|current|first|raw|text)["']?\s{0,20}:\s{0,20}(?=["'])/y;
const ATOB_CALL = /((?:["']Bearer ["']\s?\+\s?)?(?:window\.)?atob\(["'])([A-Za-z\d+/]{2,8000}={0,2})["']/y;
const LIST_ITEM = /[[,]\s{0,200}(?:(?=["'])|(\d{4,40}))/y;
const VALUE_PROPERTY = /["']\s{0,200},\s{0,200}["']?value["']?\s{0,20}:\s{0,20}(?=["'])/y;
const SECOND_ARGUMENT = /["']\s{0,20},\s{0,20}(?=["'])|["']\)\.(?:val\(|value\s?=\s?)(?=["'])/y;
const PART_HEAD = /"?\r?\n(?:[\w-]{1,40}:[^\r\n]{0,200}\r?\n){0,4}\r?\n/y;
const PART_END = /\r?\n--/g;
const LINE_END = /[\r\n]/g;
const STATEMENT = /(?: (?:for|of) \S{1,80}(?: \S{1,40})?)? (?:is|was)(?: now)?:? | /y;
const STATED_WORD = /\S{1,2000}/y;

function isNameCharacter(code: number): boolean {
  const lower = code | 0x20;
  return (
    (lower >= 0x61 && lower <= 0x7a) ||
    (code >= 0x30 && code <= 0x39) ||
    code === 0x5f ||
    code === 0x2d ||
    code === 0x2e ||
    code === 0x24
  );
}

function nameStart(text: string, stem: number): number {
  let start = stem;
  while (start > 0 && stem - start < MAX_NAME_REACH && isNameCharacter(text.charCodeAt(start - 1))) start--;
  const escape = /^(?:%[\dA-Fa-f]{2}|\\(?:u[\dA-Fa-f]{4}|[nrt]))/.exec(text.slice(Math.max(start - 1, 0), stem));
  return escape ? start - 1 + escape[0].length : start;
}

function findList(found: Findings, text: string, open: number, field: Field): number {
  let at = open;
  for (let item = matchAt(LIST_ITEM, text, at); item && !found.full; item = matchAt(LIST_ITEM, text, at)) {
    at += item[0].length;
    if (item[1] === undefined) {
      findQuoted(found, text, at, { ...field, quoted: true });
      at = endOfString(text, at) + 1;
    } else findUnquoted(found, text, at - item[1].length, field);
  }
  return open;
}

function findAssigned(found: Findings, text: string, at: number, field: Field): number {
  const [, call, encoded] = matchAt(ATOB_CALL, text, at) ?? [];
  if (call && encoded) {
    const span = { start: at + call.length, end: at + call.length + encoded.length };
    found.offer({ ...span, value: base64Text(encoded) ?? encoded, kind: field.kind, label: `field ${field.name}` });
    return span.end;
  }
  const open = at + (matchAt(VALUE_WRAPPER, text, at)?.[0].length ?? 0);
  if (open < text.length && QUOTES.includes(text.charAt(open))) {
    return /[?&]/.test(field.before) && field.separator === '=' ? at : findQuoted(found, text, open, field);
  }
  return text[at] === '[' && field.separator !== '='
    ? findList(found, text, at, field)
    : findUnquoted(found, text, at, field);
}

/** "The password is hunter2", "--password hunter2", "Bearer 3f9a…". */
function findStated(found: Findings, text: string, at: number, { name, kind }: Field): number {
  const link = matchAt(STATEMENT, text, at)?.[0];
  const word = link && matchAt(STATED_WORD, text, at + link.length)?.[0];
  if (!link || !word) return at;
  const open = at + link.length;
  const quoted = QUOTES.includes(word.charAt(0));
  const start = quoted ? open + 1 : open;
  const stop = kind === 'password' ? /[.,;:)"'`]{1,3}$|<\/|\\[rn"]|",/ : /[^\w.~+/=%|:-]|[.:]$/;
  const value = quoted ? text.slice(start, endOfString(text, open)) : (word.split(stop, 1)[0] ?? '');
  const isExplicit = link !== ' ' || name.startsWith('--');
  const isPassword = isExplicit
    ? quoted ||
      name.startsWith('--') ||
      looksLikePassword(value) ||
      /^\d{4,}$/.test(value) ||
      /^\w+(?:-\w+){2}/.test(value)
    : looksLikePassword(value) && /^[^\s(){}[\]<>=/"]+$/.test(value) && /\d/.test(value);
  const isToken = isExplicit
    ? looksRandom(value) || /^\d{6,8}$/.test(value)
    : /^(?:bearer|--.*)$/i.test(name) &&
      value.length >= 8 &&
      !isOrdinary(value) &&
      (looksRandom(value) || /\d/.test(value));
  if (!(kind === 'password' ? isPassword : isToken)) return at;
  const end = start + value.length;
  return found.offer({ start, end, value, kind, label: kind === 'password' ? 'password in text' : 'token in text' })
    ? end
    : at;
}

function findPart(found: Findings, text: string, start: number, { name, kind }: Field): number {
  const isCertain = kind === 'password' || kind === 'token';
  const end = isCertain ? indexOfPattern(PART_END, text, start - 2) : indexOfPattern(LINE_END, text, start);
  if (end > start) found.offer({ start, end, value: text.slice(start, end), kind, label: `field ${name}` });
  return isCertain ? end : start;
}

function kindOfField(name: string): Kind | undefined {
  return /cookies?$/i.test(name) ? (kindOfName(name) ?? 'possible') : kindOfName(name);
}

/** Reads the name around a stem and the value that it introduces, and returns how far the text has been read. */
export function findField(found: Findings, text: string, stem: number): number {
  const end = stem + (matchAt(NAME_REST, text, stem)?.[0].length ?? 0);
  const start = nameStart(text, stem);
  const name = text.slice(start, end);
  const kind = kindOfField(name);
  const lead = text.slice(Math.max(start - 40, 0), start);
  if (!kind || (/^secret$/i.test(name) && /(?:\{|%7B){2}$/i.test(lead))) return end;
  if (matchAt(ESCAPE_FOLLOWS, text, end)) found.hasEscapedName = true;

  const before = lead.at(-1) ?? '\n';
  const [assignment, closingQuote, separator = ''] = matchAt(SEPARATOR, text, end) ?? [];
  const field = { name, kind, before, quoted: closingQuote !== undefined, separator };
  if (assignment !== undefined) {
    const isTernary = field.quoted && /\?\s?["'`]$/.test(lead);
    return isTernary ? end : findAssigned(found, text, end + assignment.length, field);
  }
  if (/<(?:[\w-]+:)?$/.test(lead)) return findElementText(found, text, end, kind, name);
  const partHead = /; ?name="?(?:[\w.]+\[)?$/i.test(lead) && matchAt(PART_HEAD, text, end)?.[0];
  if (partHead) return findPart(found, text, end + partHead.length, field);
  const property = matchAt(VALUE_PROPERTY, text, end)?.[0];
  if (property) return findQuoted(found, text, end + property.length, { ...field, quoted: true });
  const argument = /[([]\s?["']#?$/.test(lead) && matchAt(SECOND_ARGUMENT, text, end)?.[0];
  if (!argument) return findStated(found, text, end, field);
  // `["token", "user_name"]` is a list of names.
  const second = text.slice(end + argument.length + 1, endOfString(text, end + argument.length));
  const isValue = looksRandom(second) || looksLikePassword(second) || /^(?:Bearer|Basic) \S/.test(second);
  return isValue ? findQuoted(found, text, end + argument.length, { ...field, quoted: true }) : end;
}
