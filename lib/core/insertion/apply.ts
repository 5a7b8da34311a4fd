import type { Header, HttpRequest } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { alignment, editableBody, requireStillMasked } from '../request/alignment.ts';
import { handlesIn, type Span } from '../secrets/handle.ts';
import type { Insertion } from './point.ts';
import { QUERY } from './spellings.ts';
import { bodySpots, headerSpots, idGiver, type Spot, urlSpots } from './spots.ts';

/** A change to the masked text. */
interface Splice extends Span {
  point: string;
  written: string;
}

/** The URL, a header's value or the body. */
interface Text {
  real: string;
  masked: string;
  mask: (real: string) => string;
  spell?: (written: string) => string;
}

const IN_URL = /^(?:path|query):/;
const IN_HEADERS = /^(?:header|cookie):/;
const IN_BODY = /^(?:form|json|xml|multipart):/;

export function noSuchPoint(id: string): Error {
  return new Error(`The request has no insertion point "${id.slice(0, 100)}". list_insertion_points shows them.`);
}

function* splicesFor(masked: string, spot: Spot, insertion: Insertion): Generator<Splice> {
  const { point, value, raw, nameSuffix } = insertion;
  const { kind, start, end, spelling } = spot;
  if (nameSuffix) {
    if (kind !== 'query' && kind !== 'form') throw new Error(`${point} has no name that can be added to.`);
    yield { point, start: start - 1, end: start - 1, written: QUERY.write(nameSuffix) };
  }
  if (raw) yield { point, start, end, written: spelling.writeRaw(value) };
  // The value that is there keeps its own spelling. Only its masked form is compared, so a guess learns nothing.
  else if (value !== spelling.read(masked.slice(start, end)))
    yield { point, start, end, written: spelling.write(value) };
}

function spliced({ real, masked, mask, spell }: Text, splices: readonly Splice[]): string {
  if (splices.length === 0) return real;
  const toReal = alignment(real, masked);
  let edited = '';
  let position = 0;
  for (const { point, written, ...span } of splices) {
    const [start, end] = [toReal?.(span.start), toReal?.(span.end)];
    if (start === undefined || end === undefined)
      throw new Error(`Not sent: ${point} cannot be told apart from the secrets beside it.`);
    if (start < position) throw new Error(`${point} lies inside another of the chosen points. Choose one of the two.`);
    edited += real.slice(position, start) + (spell?.(written) ?? written);
    position = end;
  }
  edited += real.slice(position);
  const isKept = (handle: Span): boolean =>
    !splices.some(({ start, end }) => start <= handle.start && handle.end <= end);
  requireStillMasked(handlesIn(masked).filter(isKept).toArray(), () => mask(edited));
  return edited;
}

/**
 * Points are looked up in the masked request and then traced to the real one. So an id says nothing of a secret, and a
 * secret is replaced whole or not at all. Handles in a value stay handles, for egress to judge.
 */
export function applyInsertions(request: HttpRequest, insertions: readonly Insertion[], lens: Lens): HttpRequest {
  const wanted = new Map(insertions.map((insertion) => [insertion.point, insertion]));
  if (wanted.size < insertions.length) throw new Error('An insertion point is given twice. Give each once.');
  const isWanted = (area: RegExp): boolean => wanted.keys().some((id) => area.test(id));
  const idOf = idGiver();
  const edit = (text: Text, spots: Iterable<Spot>): string => {
    const splices: Splice[] = [];
    for (const spot of spots) {
      const insertion = wanted.get(idOf(spot));
      if (!insertion) continue;
      splices.push(...splicesFor(text.masked, spot, insertion));
      wanted.delete(insertion.point);
      if (wanted.size === 0) break;
    }
    return spliced(text, splices);
  };

  let { url, headers, body } = request;
  if (isWanted(IN_URL)) {
    const masked = lens.url(url);
    url = edit({ real: url, masked, mask: (real) => lens.url(real) }, urlSpots(masked));
  }
  const editable = isWanted(IN_BODY) ? editableBody(request, lens) : undefined;
  if (editable) body = editable.toBody(edit(editable, bodySpots(headers, editable.masked, editable.isBinary)));
  if (isWanted(IN_HEADERS)) {
    const shown = lens.headers(headers);
    headers = headers.map(([name, value], index): Header => {
      const masked = shown[index] ?? ['', ''];
      const mask = (real: string): string => lens.headers([[name, real]])[0]?.[1] ?? '';
      return [name, wanted.size > 0 ? edit({ real: value, masked: masked[1], mask }, headerSpots(masked)) : value];
    });
  }
  for (const id of wanted.keys()) throw noSuchPoint(id);
  return { ...request, url, headers, body };
}
