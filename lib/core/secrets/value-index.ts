import { decodeLayer, MAX_LAYERS, moveToSource } from './escapes.ts';
import { type Form, formsOf } from './forms.ts';
import type { Span } from './handle.ts';
import type { Secret } from './secret.ts';

type Indexed = Pick<Secret, 'id' | 'value' | 'masked'>;

export interface Match extends Span {
  id: number;
}

/** One form of a secret, filed under the hash of the window that ends `anchor` characters into it. */
interface Entry {
  secret: Indexed;
  form: number;
  anchor: number;
  next: Entry | undefined;
}

/** The text was built to make the search slow, or holds more matches than any real one. */
export class TooManyMatches extends Error {}

// A 32-bit hash that shifts left at each character forgets whatever lies before its window.
const LONG = { window: 16, shift: 2 };
const SHORT = { window: 6, shift: 6 };
const FILTER_BITS = 23;
const ANCHORS_TRIED = 32;
const MAX_MATCHES = 500_000;
const STEPS_PER_CHARACTER = 16;
const SPARE_STEPS = 1_000_000;
const BASE64_CHARACTER = /[\w+/-]/;

/** Letter case, the two Base64 alphabets and a form's `+` for a space make no difference. */
const FOLDED = Uint8Array.from({ length: 128 }, (_, code) =>
  String.fromCharCode(code).toLowerCase().replace(/[ -]/, '+').replace('_', '/').charCodeAt(0),
);
const NOISE = crypto.getRandomValues(new Int32Array(128));
const GEAR = Int32Array.from({ length: 256 }, (_, code) => NOISE[FOLDED[code] ?? code - 128] ?? 0);

function fold(code: number): number {
  return code < 128 ? (FOLDED[code] ?? code) : code;
}

function roll(hash: number, shift: number, code: number): number {
  return ((hash << shift) + (GEAR[code & 0xff] ?? 0)) | 0;
}

/** Thirty bits, which V8 stores without allocating. */
function keyOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> 2;
}

function keyAt(text: string, end: number): number {
  const { window, shift } = text.length >= LONG.window ? LONG : SHORT;
  let hash = 0;
  for (let at = end - window; at < end; at++) hash = roll(hash, shift, text.charCodeAt(at));
  return keyOf(hash);
}

function commonLength(form: string, text: string, start: number): number {
  let length = 0;
  while (length < form.length && fold(form.charCodeAt(length)) === fold(text.charCodeAt(start + length))) length++;
  return length;
}

function widened(text: string, start: number, form: Form): Span {
  let end = start + form.text.length;
  if (form.sharesAfter && BASE64_CHARACTER.test(text.charAt(end))) {
    end += text.startsWith('==', end + 1) ? 3 : text[end + 1] === '=' ? 2 : 1;
  }
  return { start: form.sharesBefore && BASE64_CHARACTER.test(text.charAt(start - 1)) ? start - 1 : start, end };
}

/**
 * Finds whole known values, in any of their forms, in one rolling pass whose cost does not depend on how many there
 * are. A part of a value never matches, so a guess cannot be grown one character at a time.
 */
export class ValueIndex {
  readonly #filter = new Int32Array(2 ** FILTER_BITS / 32);
  readonly #entries = new Map<number, Entry>();
  /** Forms are kept only for the secrets that have been met in a text. */
  readonly #forms = new Map<Indexed, Form[]>();

  add(secret: Indexed): void {
    formsOf(secret.value).forEach(({ text }, form) => {
      // Tokens often share a prefix or a suffix, so each is filed under a window that no other has taken.
      const room = text.length - (text.length >= LONG.window ? LONG : SHORT).window;
      const stride = Math.ceil((room + 1) / ANCHORS_TRIED);
      let anchor = text.length;
      let key = keyAt(text, anchor);
      while (text.length - anchor + stride <= room && this.#mayHold(key) && this.#entries.has(key)) {
        anchor -= stride;
        key = keyAt(text, anchor);
      }
      this.#entries.set(key, { secret, form, anchor, next: this.#entries.get(key) });
      const bit = key >>> (30 - FILTER_BITS);
      this.#filter[bit >>> 5] = (this.#filter[bit >>> 5] ?? 0) | (1 << bit);
    });
  }

  find(text: string, layer = 0): Match[] {
    if (this.#entries.size === 0 || text.length < SHORT.window) return [];
    const matches = this.#scan(text);
    const decoded = layer < MAX_LAYERS ? decodeLayer(text) : text;
    if (decoded === text) return matches;
    const inner = this.find(decoded, layer + 1);
    moveToSource(text, inner);
    return matches.concat(inner);
  }

  #mayHold(key: number): boolean {
    const bit = key >>> (30 - FILTER_BITS);
    return ((this.#filter[bit >>> 5] ?? 0) & (1 << bit)) !== 0;
  }

  #scan(text: string): Match[] {
    const matches: Match[] = [];
    let steps = text.length * STEPS_PER_CHARACTER + SPARE_STEPS;
    let long = 0;
    let short = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      long = roll(long, LONG.shift, code);
      short = roll(short, SHORT.shift, code);
      if (this.#mayHold(keyOf(long))) steps -= this.#compare(keyOf(long), text, at + 1, matches);
      if (this.#mayHold(keyOf(short))) steps -= this.#compare(keyOf(short), text, at + 1, matches);
      if (steps < 0) throw new TooManyMatches('The text holds too many secrets to check.');
    }
    return matches;
  }

  /** Returns the work that it took. */
  #compare(key: number, text: string, at: number, matches: Match[]): number {
    let steps = 0;
    for (let entry = this.#entries.get(key); entry; entry = entry.next) {
      const { secret, anchor } = entry;
      const forms = this.#forms.get(secret) ?? formsOf(secret.value);
      this.#forms.set(secret, forms);
      const form = forms[entry.form];
      steps += 8;
      if (!form || !secret.masked) continue;
      const length = commonLength(form.text, text, at - anchor);
      steps += length;
      if (length === form.text.length) matches.push({ ...widened(text, at - anchor, form), id: secret.id });
    }
    return matches.length > MAX_MATCHES ? Infinity : steps;
  }
}
