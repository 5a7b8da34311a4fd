import { isUtf8, toByteString } from '../body-text.ts';
import type { HttpRequest } from '../exchange.ts';
import { bodySlots } from './body-slots.ts';
import { findInBody, findInHeader, findInText, findInUrl } from './find.ts';
import type { Findings } from './finding.ts';
import { headerSlots, urlSlots } from './head-slots.ts';
import type { Slot, Syntax } from './slot.ts';

const MAX_SLOTS = 100_000;

/** A stretch of a request's text. What lies between values, such as a path or a name, is filler. */
export interface Stretch extends Slot {
  raw: string;
  isFiller: boolean;
}

/** The method, the URL, a header's name or value, or the body. Its stretches cover all of its text, in order. */
export interface Part {
  text: string;
  stretches: Stretch[];
  find(): Findings;
}

export interface RequestParts {
  method: Part;
  url: Part;
  headers: (readonly [name: Part, value: Part])[];
  body: Part;
  /** The body is not UTF-8, so each character of its text stands for one byte. */
  isBinary: boolean;
}

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

function part(text: string, slots: Iterable<Slot>, place: string, syntax: Syntax, find: () => Findings): Part {
  const stretches: Stretch[] = [];
  let from = 0;
  const fillTo = (end: number): void => {
    if (end > from) stretches.push({ start: from, end, place, syntax, raw: text.slice(from, end), isFiller: true });
  };
  for (const slot of Iterator.from(slots).take(MAX_SLOTS)) {
    fillTo(slot.start);
    stretches.push({ ...slot, raw: text.slice(slot.start, slot.end), isFiller: false });
    from = slot.end;
  }
  fillTo(text.length);
  return { text, stretches, find };
}

function plainPart(text: string, place: string): Part {
  return part(text, [], place, 'raw', () => findInText(text));
}

export function splitRequest({ method, url, headers, body }: HttpRequest): RequestParts {
  const isBinary = !isUtf8(body.bytes);
  const text = isBinary ? toByteString(body.bytes) : utf8.decode(body.bytes);
  return {
    method: plainPart(method, 'the method'),
    url: part(url, urlSlots(url), 'the URL', 'url', () => findInUrl(url)),
    headers: headers.map((header) => [
      plainPart(header[0], 'the name of a header'),
      part(header[1], headerSlots(header), `the ${header[0].toLowerCase()} header`, 'raw', () => findInHeader(header)),
    ]),
    body: part(text, bodySlots(headers, text), 'the body', 'raw', () => findInBody(headers, text)),
    isBinary,
  };
}

export function allParts({ method, url, headers, body }: RequestParts): Part[] {
  return [method, url, ...headers.flat(), body];
}

/** Pairs spans, which are in order, with the stretch in which each starts. */
export function* withStretches<Item extends { start: number }>(
  { stretches }: Part,
  spans: Iterable<Item>,
): Generator<[Item, Stretch]> {
  let index = 0;
  for (const span of spans) {
    while ((stretches[index]?.end ?? Infinity) <= span.start) index++;
    const stretch = stretches[index];
    if (stretch) yield [span, stretch];
  }
}
