import { fromByteString } from '../body-text.ts';
import { type Header, mediaType } from '../exchange.ts';
import { FRAMING } from '../request/framing.ts';
import { bodySlots } from '../secrets/body-slots.ts';
import { decodeLayer, moveToSource } from '../secrets/escapes.ts';
import { isForm, looksLikeJson } from '../secrets/find.ts';
import type { Span } from '../secrets/handle.ts';
import { headerSlots } from '../secrets/head-slots.ts';
import { querySpan } from '../secrets/pairs.ts';
import { formSlots, type Slot } from '../secrets/slot.ts';
import { parseJson } from '../select/json.ts';
import type { PointKind } from './point.ts';
import * as spellings from './spellings.ts';

/** Where a value stands in one text of a request, and how it is written there. */
export interface Spot extends Span {
  kind: PointKind;
  name: string;
  /** Its id, but for the number that tells repeats apart. */
  label: string;
  spelling: spellings.Spelling;
}

const MAX_NAME_LENGTH = 200;
const ORIGIN = /^[^/]*\/\/[^/?#]*/;
const SEGMENT = /\/([^/;]*)/g;
const FILE_NAME = /;\s*filename="([^"\r\n]*)"/di;
const XML_PLUMBING = /^\.|\.xmlns(?::|$)/;

function spot(kind: PointKind, wholeName: string, { start, end }: Span, spelling: spellings.Spelling): Spot {
  const name = wholeName.slice(0, MAX_NAME_LENGTH);
  return { kind, name, label: `${kind}:${name}`, start, end, spelling };
}

const nameOf = ({ place }: Slot): string => place.slice(place.indexOf(' ') + 1);

function* jsonSpots(text: string): Generator<Spot> {
  for (const slot of bodySlots([], text)) {
    if (slot.syntax !== 'json') yield spot('json', nameOf(slot), slot, spellings.JSON_BARE);
    else if (text[slot.end] === '"')
      yield spot('json', nameOf(slot), { start: slot.start - 1, end: slot.end + 1 }, spellings.JSON_STRING);
  }
}

/** A value, and then the values of any JSON that it holds. */
function* withInner(text: string, outer: Spot): Generator<Spot> {
  yield outer;
  const quote = outer.spelling === spellings.JSON_STRING ? 1 : 0;
  const written = text.slice(outer.start + quote, outer.end - quote);
  if (!/^(?:[{[]|%[57]B)/i.test(written)) return;
  const value = outer.spelling.read(text.slice(outer.start, outer.end));
  // Offsets can be traced back only through the escapes that `decodeLayer` undoes.
  if (decodeLayer(written).length !== value.length || parseJson(value) === undefined) return;
  const inner = [...jsonSpots(value)];
  moveToSource(written, inner);
  const from = outer.start + quote;
  for (const { name, start, end, spelling } of inner) {
    const span = { start: from + start, end: from + end };
    const found = spot('json', `${outer.name}>${name}`, span, spellings.nested(outer.spelling, spelling));
    yield { ...found, label: `${outer.kind}:${found.name}` };
  }
}

export function* urlSpots(url: string): Generator<Spot> {
  const from = ORIGIN.exec(url)?.[0].length ?? 0;
  const path = url.slice(from).split(/[?#]/, 1)[0] ?? '';
  let count = 0;
  for (const { 0: segment, index } of path.matchAll(SEGMENT)) {
    yield spot(
      'path',
      String(++count),
      { start: from + index + 1, end: from + index + segment.length },
      spellings.PATH,
    );
  }
  for (const slot of formSlots(url, querySpan(url), 'query'))
    yield* withInner(url, spot('query', nameOf(slot), slot, spellings.QUERY));
}

export function* headerSpots(header: Header): Generator<Spot> {
  const name = header[0].toLowerCase();
  if (name.startsWith(':') || FRAMING.has(name)) return;
  for (const slot of headerSlots(header)) {
    if (name !== 'cookie') yield spot('header', name, slot, spellings.VERBATIM);
    else if (nameOf(slot) !== '') yield* withInner(header[1], spot('cookie', nameOf(slot), slot, spellings.COOKIE));
  }
}

function* multipartSpots(text: string, slots: Iterable<Slot>, isBinary: boolean): Generator<Spot> {
  let from = 0;
  for (const slot of slots) {
    const head = text.slice(from, slot.start);
    const name = isBinary ? new TextDecoder().decode(fromByteString(nameOf(slot))) : nameOf(slot);
    const [start, end] = FILE_NAME.exec(head)?.indices?.[1] ?? [];
    if (start !== undefined && end !== undefined)
      yield spot('multipart', `${name}.filename`, { start: from + start, end: from + end }, spellings.FILE_NAME);
    else if (slot.place.startsWith('field'))
      yield spot('multipart', name, slot, spellings.partValue(/^--.*/m.exec(head)?.[0] ?? '--'));
    from = slot.end;
  }
}

function* xmlSpots(text: string, slots: Iterable<Slot>): Generator<Spot> {
  for (const slot of slots) {
    const isIndentation = slot.start === slot.end && text[slot.end] === '<';
    if (isIndentation || XML_PLUMBING.test(nameOf(slot))) continue;
    yield spot('xml', nameOf(slot), slot, slot.syntax === 'xml' ? spellings.XML : spellings.CDATA);
  }
}

/** With `isBinary`, each character of the text stands for one byte. */
export function* bodySpots(headers: readonly Header[], text: string, isBinary = false): Generator<Spot> {
  if (looksLikeJson(text)) {
    for (const found of jsonSpots(text)) yield* withInner(text, found);
    return;
  }
  const slots = bodySlots(headers, text);
  if (isForm(headers, text))
    for (const slot of slots) yield* withInner(text, spot('form', nameOf(slot), slot, spellings.FORM));
  else if (mediaType(headers).startsWith('multipart/')) yield* multipartSpots(text, slots, isBinary);
  else yield* xmlSpots(text, slots);
}

/** Gives each spot of a request, taken in order, an id of its own. */
export function idGiver(): (spot: Spot) => string {
  const counts = new Map<string, number>();
  return ({ label }) => {
    // A name's own # is doubled, so that it cannot pass for a repeat.
    const id = label.replaceAll('#', '##');
    const count = (counts.get(id) ?? 0) + 1;
    counts.set(id, count);
    return count === 1 ? id : `${id}#${count}`;
  };
}
