import { decodeEntities } from './escapes.ts';
import { type Findings, indexOfPattern, matchAt } from './finding.ts';
import type { Span } from './handle.ts';
import { type Kind, kindOfName } from './names.ts';
import { trimmed } from './pairs.ts';

/** Tags that name a field in one attribute and hold its value in another, or as their text. */
export const TAG_STEMS = ['<input', '<meta', '<textarea', '<param', '<property', '<entry', '<add', '<field'];

const MAX_ATTRIBUTES = 64;
const TAG = /<[a-z]{3,9}(?=\s)/iy;
const ATTRIBUTE = /[\s/]{0,200}([^\s"'<>/=]{1,100})(?:\s{0,20}=\s{0,20}(?:"([^"]*)"?|'([^']*)'?|([^\s<>]*)))?/dy;
const TAG_END = /[^<>]{0,500}>/y;
const NEXT_TAG = /</g;
const CDATA_OPEN = /\s{0,200}<!\[CDATA\[/y;
const CDATA_CLOSE = /\]\]>/g;

/** Reads the text of the element whose opening tag continues at `at`, and returns how far it has been read. */
export function findElementText(found: Findings, text: string, at: number, kind: Kind, name: string): number {
  const tagEnd = matchAt(TAG_END, text, at)?.[0];
  if (tagEnd === undefined || tagEnd.endsWith('/>')) return at;
  const cdata = matchAt(CDATA_OPEN, text, at + tagEnd.length)?.[0] ?? '';
  const from = at + tagEnd.length + cdata.length;
  const close = indexOfPattern(cdata ? CDATA_CLOSE : NEXT_TAG, text, from);
  const { start, end } = trimmed(text, { start: from, end: close });
  const raw = text.slice(start, end);
  // `Bearer <token> goes here` is prose, but a body that was cut has no closing tag either.
  const isElement =
    cdata !== '' || text.startsWith('</', close) || (close === text.length && start === from && !/\s/.test(raw));
  const offered =
    isElement && found.offer({ start, end, value: cdata ? raw : decodeEntities(raw), kind, label: `field ${name}` });
  return offered || cdata ? close : at;
}

function readAttributes(text: string, from: number): { attributes: Map<string, Span>; end: number } {
  const attributes = new Map<string, Span>();
  let end = from;
  for (let count = 0; count < MAX_ATTRIBUTES; count++) {
    const match = matchAt(ATTRIBUTE, text, end);
    if (!match) break;
    const span = match.indices?.[2] ?? match.indices?.[3] ?? match.indices?.[4];
    if (span) attributes.set(match[1]?.toLowerCase() ?? '', { start: span[0], end: span[1] });
    end += match[0].length;
  }
  return { attributes, end };
}

/** Reads a tag such as `<input name=csrf value=x>`, and returns how far it has been read. */
export function findInTag(found: Findings, text: string, at: number): number {
  const tag = matchAt(TAG, text, at)?.[0].toLowerCase();
  if (!tag) return at;
  const { attributes, end } = readAttributes(text, at + tag.length);
  const read = (attribute: string): string => {
    const span = attributes.get(attribute);
    return span ? text.slice(span.start, span.end) : '';
  };
  const type = read('type').toLowerCase();
  const names = ['name', 'id', 'key', 'property'].map(read);
  if ([type, ...names].some((name) => /^(?:\\|&quot;|&#)/.test(name))) {
    found.hasEscapedName = true;
    return end;
  }
  const name = names.find(kindOfName) ?? read('name');
  const kind = type === 'password' ? 'password' : kindOfName(name);
  if (!kind || /^(?:submit|button|checkbox|radio|reset)$/.test(type)) return end;
  const span = attributes.get('value') ?? attributes.get('content');
  if (!span) return tag === '<input' || tag === '<meta' ? end : findElementText(found, text, end, kind, name);
  found.offer({ ...span, value: decodeEntities(text.slice(span.start, span.end)), kind, label: `field ${name}` });
  return end;
}
