import { decodeHTMLStrict } from 'entities/decode';
import type { Span } from './handle.ts';

/** How many times a text is unescaped in search of secrets: JSON in a URL in an HTML attribute takes three. */
export const MAX_LAYERS = 3;

const HEX = '[0-9a-fA-F]';
const UTF8_TAIL = `(?:%[89abAB]${HEX})`;
const PERCENT = new RegExp(
  `%(?:[cdCD]${HEX}${UTF8_TAIL}|[eE]${HEX}${UTF8_TAIL}{2}|[fF][0-4]${UTF8_TAIL}{3}|${HEX}{2})`,
  'g',
);
const BACKSLASH = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[\\/"'bfnrt])/g;
const ENTITY = /&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,15});/g;
const BASE64_WRAP = /\r?\n(?<=[A-Za-z\d+/]{60}\r?\n)/;
const ANY_ESCAPE = new RegExp([PERCENT, BACKSLASH, ENTITY, BASE64_WRAP].map(({ source }) => source).join('|'), 'g');
const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const PIECES_PER_JOIN = 4096;

const utf8 = new TextDecoder();

function fromHex(digits: string): string {
  return String.fromCharCode(Number.parseInt(digits, 16));
}

function decodeOne(escape: string): string {
  switch (escape[0]) {
    case '%':
      // A lone byte above 127 comes from a Latin-1 page.
      if (escape.length === 3) return fromHex(escape.slice(1));
      return new URLSearchParams(`v=${escape}`).get('v') ?? escape;
    case '\\':
      return escape.length > 2 ? fromHex(escape.slice(2)) : (CONTROLS[escape.charAt(1)] ?? escape.charAt(1));
    case '&':
      return decodeHTMLStrict(escape);
    default:
      return '';
  }
}

/** `String.replace` would hold every match at once, which is hundreds of megabytes for a hostile body. */
function decodeAll(text: string, escapes: RegExp): string {
  let decoded = '';
  let pieces: string[] = [];
  let from = 0;
  escapes.lastIndex = 0;
  for (let match = escapes.exec(text); match; match = escapes.exec(text)) {
    pieces.push(text.slice(from, match.index), decodeOne(match[0]));
    from = escapes.lastIndex;
    if (pieces.length < PIECES_PER_JOIN) continue;
    decoded += pieces.join('');
    pieces = [];
  }
  return from === 0 ? text : decoded + pieces.join('') + text.slice(from);
}

export function decodePercent(text: string): string {
  return decodeAll(text, PERCENT);
}

export function decodeForm(text: string): string {
  return decodePercent(text.includes('+') ? text.split('+').join(' ') : text);
}

export function decodeBackslashes(text: string): string {
  return decodeAll(text, BACKSLASH);
}

export function decodeEntities(text: string): string {
  return decodeAll(text, ENTITY);
}

export function base64Text(encoded: string): string | undefined {
  try {
    return utf8.decode(Uint8Array.fromBase64(encoded));
  } catch {
    return undefined;
  }
}

/** Undoes one layer of percent, backslash and HTML escapes, and joins wrapped Base64 lines. */
export function decodeLayer(text: string): string {
  return decodeAll(text, ANY_ESCAPE);
}

/** Moves spans of `decodeLayer(source)` to the text of `source` that they came from. */
export function moveToSource(source: string, spans: readonly Span[]): void {
  if (spans.length === 0) return;
  const edges = spans
    .flatMap((span) => [
      { span, side: 'start' as const, at: span.start },
      { span, side: 'end' as const, at: span.end },
    ])
    .toSorted((a, b) => a.at - b.at);
  ANY_ESCAPE.lastIndex = 0;
  const escapes = source.matchAll(ANY_ESCAPE);
  let escape = escapes.next().value;
  let shift = 0;
  for (const { span, side, at } of edges) {
    while (escape && escape.index - shift < at) {
      shift += escape[0].length - decodeOne(escape[0]).length;
      escape = escapes.next().value;
    }
    span[side] = at + shift;
  }
}
