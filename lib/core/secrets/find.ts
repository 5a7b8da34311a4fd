import { type Header, mediaType } from '../exchange.ts';
import { decodeLayer, MAX_LAYERS, moveToSource } from './escapes.ts';
import { findInAuthorization, findInCookies, findInForm } from './find-credentials.ts';
import { findField } from './find-fields.ts';
import { findInTag, TAG_STEMS } from './find-markup.ts';
import { findShape, SHAPE_STEMS } from './find-shapes.ts';
import { Findings } from './finding.ts';
import { kindOfName, NAME_STEMS } from './names.ts';
import { querySpan, trimmed } from './pairs.ts';
import { StemScanner } from './stem-scanner.ts';

const stems = new StemScanner([...NAME_STEMS, ...SHAPE_STEMS, ...TAG_STEMS]);

/**
 * Finds credentials by position and shape in text of any format, whole or cut. Tool results quote every format, so
 * this reads the surroundings of each telling name and parses no document.
 */
export function findInText(text: string, layer = 0): Findings {
  const found = new Findings();
  // Each reader skips what it has read, which keeps the scan linear.
  let tagsFrom = 0;
  let shapesFrom = 0;
  let fieldsFrom = 0;
  for (let at = stems.next(text, 0); at >= 0 && !found.full; at = stems.next(text, at + 1)) {
    if (text[at] === '<') {
      if (at >= tagsFrom) tagsFrom = findInTag(found, text, at);
      continue;
    }
    if (at >= shapesFrom) shapesFrom = findShape(found, text, at);
    if (at >= fieldsFrom) fieldsFrom = findField(found, text, at);
  }
  if (found.hasEscapedName && layer < MAX_LAYERS && !found.full) {
    const decoded = decodeLayer(text);
    if (decoded === text) return found;
    const inner = findInText(decoded, layer + 1);
    moveToSource(text, inner.all);
    found.merge(inner);
  }
  return found;
}

export function findInUrl(url: string): Findings {
  const found = new Findings();
  findInForm(found, url, querySpan(url));
  found.merge(findInText(url));
  return found;
}

/** As the names of fields, these words are too common to tell anything. */
const CREDENTIAL_HEADER = /^x-(?:access|identity|login)$/;

export function findInHeader([name, value]: Header): Findings {
  const found = new Findings();
  const whole = { start: 0, end: value.length };
  const lowerName = name.toLowerCase();
  const kind = kindOfName(lowerName) ?? (CREDENTIAL_HEADER.test(lowerName) ? 'likely' : undefined);
  if (lowerName === 'cookie' || lowerName === 'set-cookie') findInCookies(found, value, whole, lowerName);
  else if (lowerName.endsWith('authorization')) findInAuthorization(found, value, whole);
  else if (kind) found.offer({ ...trimmed(value, whole), value: value.trim(), kind, label: `header ${lowerName}` });
  found.merge(findInText(value));
  return found;
}

/** Scripts often post JSON under a form's media type. */
export function looksLikeJson(text: string): boolean {
  return /^\s*(?:\[|\{\s*["}])/.test(text);
}

export function isForm(headers: readonly Header[], text: string): boolean {
  return mediaType(headers) === 'application/x-www-form-urlencoded' && !looksLikeJson(text);
}

export function findInBody(headers: readonly Header[], text: string): Findings {
  if (!isForm(headers, text)) return findInText(text);
  const found = new Findings();
  findInForm(found, text, { start: 0, end: text.length });
  found.merge(findInText(text));
  return found;
}
