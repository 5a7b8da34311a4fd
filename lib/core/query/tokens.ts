import { type FieldName, QUERY_FIELDS } from './fields.ts';
import { QueryError } from './query-error.ts';

export interface ValueToken {
  kind: 'value';
  position: number;
  field: FieldName | undefined;
  value: string;
  valuePosition: number;
  isPattern: boolean;
}

export type Token = ValueToken | { kind: '(' | ')' | 'not' | 'and' | 'or'; position: number };

const SPACE = /\s/;
const OPERATOR = /^(?:(?:or|OR|Or)|(?:and|AND|And)|NOT)(?=[\s()]|$)/;
const FIELD = /^([a-z_.]+):/i;
/** What could only be meant as a field. A URL, a host with a port and a header name with a hyphen are values. */
const FIELD_LIKE = /^(?!localhost:)(?:(?:req|res|resp|request|response)\.)?[a-z_]+:(?!\/\/)/i;

function readField(text: string, position: number): FieldName | undefined {
  const rest = text.slice(position);
  const name = FIELD.exec(rest)?.[1]?.toLowerCase();
  const field = QUERY_FIELDS.find((candidate) => candidate.name === name);
  if (field || !FIELD_LIKE.test(rest)) return field?.name;
  const names = QUERY_FIELDS.map((candidate) => `${candidate.name}:`).join(' ');
  const value = /:([\w./-]{1,40})(?:\s|$)/.exec(rest.split(' ', 1)[0] ?? '')?.[1];
  const mend = value ? `To look for ${value} everywhere, write only ${value}. ` : '';
  const others = `The fields are ${names} and other text with a colon goes in double quotes.`;
  throw new QueryError(text, position, `There is no such field. ${mend}${others}`);
}

/** Parentheses that open within a word belong to it, as in `alert(1)`. */
function endOfWord(text: string, start: number): number {
  let depth = 0;
  let end = start;
  for (; end < text.length && !SPACE.test(text.charAt(end)); end++) {
    if (text[end] === '(') depth++;
    if (text[end] === ')' && depth-- === 0) break;
  }
  return end;
}

function endOfQuote(text: string, start: number): number {
  let end = start + 1;
  while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
  if (end >= text.length) throw new QueryError(text, start, 'This quote is never closed. Add a " after the value.');
  if (/[^\s)]/.test(text.charAt(end + 1))) {
    throw new QueryError(
      text,
      end,
      String.raw`A space must follow a closing quote. Write \" for a quote within a value.`,
    );
  }
  return end + 1;
}

function readValue(text: string, position: number): { token: ValueToken; end: number } {
  const field = readField(text, position);
  const valuePosition = field ? position + field.length + 1 : position;
  const isPattern = text[valuePosition] === '~';
  const start = isPattern ? valuePosition + 1 : valuePosition;
  if (field && !isPattern && text[start] === '(') {
    throw new QueryError(text, start, `A field takes one value. Write (${field}:a OR ${field}:b), or quote the value.`);
  }
  const isQuoted = text[start] === '"';
  const end = isQuoted ? endOfQuote(text, start) : endOfWord(text, start);
  const written = isQuoted ? text.slice(start + 1, end - 1) : text.slice(start, end);
  if (written === '') {
    throw new QueryError(
      text,
      position,
      'A value is missing. Write a word, a "phrase" or a ~"regex", with no space before it.',
    );
  }
  const value = isQuoted && !isPattern ? written.replaceAll(/\\(["\\])/g, '$1') : written;
  return { token: { kind: 'value', position, field, value, valuePosition, isPattern }, end };
}

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  for (let position = 0; position < text.length;) {
    const character = text.charAt(position);
    const operator = OPERATOR.exec(text.slice(position))?.[0].toLowerCase();
    if (SPACE.test(character)) {
      position++;
    } else if (character === '(' || character === ')' || character === '-') {
      tokens.push({ kind: character === '-' ? 'not' : character, position: position++ });
    } else if (operator === 'or' || operator === 'and' || operator === 'not') {
      tokens.push({ kind: operator, position });
      position += operator.length;
    } else {
      const { token, end } = readValue(text, position);
      tokens.push(token);
      position = end;
    }
  }
  return tokens;
}
