import { type Header, headerValue, mediaType } from '../exchange.ts';
import { decodeBackslashes } from './escapes.ts';
import { isForm, looksLikeJson } from './find.ts';
import { endOfString, matchAt } from './finding.ts';
import { trimmed } from './pairs.ts';
import { formSlots, type Slot } from './slot.ts';

const MAX_DEPTH = 32;
const JSON_TOKEN = /\{\{secret:\d{1,15}\}\}|[\w.+-]+|["{}[\]]/g;
const COLON = /\s*:/y;
const XML_VALUE =
  /<([\w:.-]{1,100})(?=[\s>])|\s([\w:.-]{1,100})=(?:"([^"<]*)"|'([^'<]*)')|><!\[CDATA\[|>([^<>]+)(?=<\/)/dg;

/** A field is named by its path, so that `user.password` is another place than `profile.password`. */
function* jsonSlots(text: string): Generator<Slot> {
  const parents: string[] = [];
  let depth = 0;
  let path = '';
  for (let token = matchAt(JSON_TOKEN, text, 0); token;) {
    const [word] = token;
    const start = token.index;
    let end = start + word.length;
    if (word === '{' || word === '[') {
      if (depth++ < MAX_DEPTH) parents.push(path);
    } else if (word === '}' || word === ']') {
      if (depth > 0 && --depth < MAX_DEPTH) path = parents.pop() ?? '';
    } else if (word === '"') {
      const close = endOfString(text, start);
      end = close + 1;
      if (matchAt(COLON, text, end)) {
        const name = decodeBackslashes(text.slice(start + 1, close));
        path = parents.at(-1) ? `${parents.at(-1)}.${name}` : name;
      } else yield { start: start + 1, end: close, place: `field ${path}`, syntax: 'json' };
    } else yield { start, end, place: `field ${path}`, syntax: 'json-literal' };
    token = matchAt(JSON_TOKEN, text, end);
  }
}

function* multipartSlots(text: string, boundary: string): Generator<Slot> {
  const delimiter = `\r\n--${boundary}`;
  for (let from = text.indexOf(`--${boundary}`); from >= 0 && from < text.length;) {
    const next = text.indexOf(delimiter, from + 1);
    const end = next < 0 ? text.length : next;
    const headLength = text.slice(from, end).indexOf('\r\n\r\n');
    const head = text.slice(from, from + Math.max(headLength, 0));
    const [, quoted, bare] = /; ?name=(?:"([^"]*)"|([^\s;]+))/i.exec(head) ?? [];
    const name = quoted ?? bare;
    const noun = /filename\*?=/i.test(head) ? 'file' : 'field';
    if (name !== undefined) yield { start: from + headLength + 4, end, place: `${noun} ${name}`, syntax: 'raw' };
    from = end;
  }
}

function* xmlSlots(text: string): Generator<Slot> {
  let element = '';
  for (let match = matchAt(XML_VALUE, text, 0); match;) {
    let end = match.index + match[0].length;
    const attribute = match.indices?.[3] ?? match.indices?.[4];
    if (match[1] !== undefined) element = match[1];
    else if (attribute)
      yield { start: attribute[0], end: attribute[1], place: `field ${element}.${match[2]}`, syntax: 'xml' };
    else if (match[5] !== undefined) {
      yield { ...trimmed(text, { start: match.index + 1, end }), place: `field ${element}`, syntax: 'xml' };
    } else {
      const start = end;
      end = text.indexOf(']]>', start);
      if (end < 0) return;
      yield { start, end, place: `field ${element}`, syntax: 'raw' };
    }
    match = matchAt(XML_VALUE, text, end);
  }
}

export function bodySlots(headers: readonly Header[], text: string): Iterable<Slot> {
  if (looksLikeJson(text)) return jsonSlots(text);
  if (isForm(headers, text)) return formSlots(text, { start: 0, end: text.length }, 'field');
  const type = mediaType(headers);
  const boundary = /boundary="?([^";]{1,200})/i.exec(headerValue(headers, 'content-type') ?? '')?.[1];
  if (type.startsWith('multipart/') && boundary) return multipartSlots(text, boundary);
  return type.endsWith('xml') ? xmlSlots(text) : [];
}
