import type { Lens } from '../../lens.ts';
import { type Segment, urlAt } from '../segment.ts';
import type { Reader } from '../store.ts';
import { spansOnly } from './masking.ts';

const REMEMBERED_NEEDLES = 8;

export const UNKNOWN = 0;
export const YES = 1;
export const NO = 2;

function notesOn(notes: WeakMap<Segment, Uint8Array>, segment: Segment): Uint8Array {
  let row = notes.get(segment);
  if (!row) notes.set(segment, (row = new Uint8Array(segment.ids.length)));
  return row;
}

function atLeast(notes: Uint8Array | undefined, length: number): Uint8Array {
  if (notes && notes.length >= length) return notes;
  const longer = new Uint8Array(length);
  longer.set(notes ?? []);
  return longer;
}

/** Which rows one scope admits. */
export class Sight {
  readonly #sees: Reader['sees'];
  readonly #verdicts = new WeakMap<Segment, Uint8Array>();

  constructor(sees: Reader['sees']) {
    this.#sees = sees;
  }

  of(segment: Segment): (index: number) => boolean {
    const verdicts = notesOn(this.#verdicts, segment);
    return (index) => (verdicts[index] ||= this.#sees(urlAt(segment, index)) ? YES : NO) === YES;
  }
}

/** What searches have learnt about the traffic under one revision of one lens, or under none. It holds no text. */
export class View {
  readonly lens: Lens | undefined;
  readonly revision: number | undefined;
  readonly #plainUrls = new WeakMap<Segment, Uint8Array>();
  readonly #verdicts = new Map<string, Uint8Array>();
  #plainParts: Uint8Array | undefined;

  constructor(lens: Lens | undefined) {
    this.lens = lens;
    this.revision = lens?.revision;
  }

  /** Takes a row's index and raw URL. */
  urlMask(segment: Segment): (index: number, url: string) => string {
    const { lens } = this;
    if (!lens) return (_, url) => url;
    const plain = notesOn(this.#plainUrls, segment);
    return (index, url) => {
      if (plain[index] === YES) return url;
      const masked = spansOnly(url, lens.url(url));
      if (masked === url) plain[index] = YES;
      return masked;
    };
  }

  /** By part id: `YES` where masking is known to change nothing. */
  plainParts(nextPart: number): Uint8Array {
    return (this.#plainParts = atLeast(this.#plainParts, nextPart));
  }

  /** By part id: whether it matches. Parts never change, so paging or refreshing a search reads only the new ones. */
  verdicts(needleKey: string, nextPart: number): Uint8Array {
    const verdicts = atLeast(this.#verdicts.get(needleKey), nextPart);
    this.#verdicts.delete(needleKey);
    this.#verdicts.set(needleKey, verdicts);
    const [oldest] = this.#verdicts.keys();
    if (oldest !== undefined && this.#verdicts.size > REMEMBERED_NEEDLES) this.#verdicts.delete(oldest);
    return verdicts;
  }
}
