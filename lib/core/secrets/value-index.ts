import { codeAt } from '../code-at.ts';
import { decodeLayer, MAX_LAYERS, moveToSource } from './escapes.ts';
import { type Form, formsOf, plain } from './forms.ts';
import type { Span } from './handle.ts';
import type { Secret } from './secret.ts';
import { filterBits, WindowTable } from './window-table.ts';

type Indexed = Pick<Secret, 'id' | 'value' | 'masked'>;

export interface Match extends Span {
  id: number;
}

/** The text was built to make the search slow, or holds more matches than any real one. */
export class TooManyMatches extends Error {
  override message = 'The text holds too many secrets to check.';
}

// A 32-bit hash that shifts left at each character forgets whatever lies before its window.
const LONG = { window: 16, shift: 2 };
const SHORT = { window: 6, shift: 6 };
const MAX_FORMS = 64;
const MAX_REMEMBERED_FORMS = 4096;
const ANCHORS_TRIED = 32;
const MAX_MATCHES = 500_000;
const STEPS_PER_CHARACTER = 16;
const STEPS_PER_ENTRY = 8;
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

function keyOf(hash: number): number {
  const mixed = Math.imul(hash, 0x9e3779b1);
  return mixed ^ (mixed >>> 19);
}

function keyAt(text: string, end: number): number {
  const { window, shift } = text.length >= LONG.window ? LONG : SHORT;
  let hash = 0;
  for (let at = end - window; at < end; at++) hash = roll(hash, shift, codeAt(text, at));
  return keyOf(hash);
}

function commonLength(form: string, text: string, start: number): number {
  let length = 0;
  while (length < form.length && fold(form.charCodeAt(length)) === fold(codeAt(text, start + length))) length++;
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
  readonly #secrets: Indexed[] = [];
  /** From a window's hash to the secret and form that hold it, and to where in the form it ends. */
  readonly #table = new WindowTable();
  /** Forms take several times the room of their secret, so they are made again when a text needs them. */
  readonly #recentForms = new Map<Indexed, Form[]>();
  #hasShortForms = false;

  add(secret: Indexed): void {
    const table = this.#table;
    let formId = (this.#secrets.push(secret) - 1) * MAX_FORMS;
    for (const { text } of formsOf(secret.value)) {
      const isShort = text.length < LONG.window;
      this.#hasShortForms ||= isShort;
      // Tokens often share a prefix or a suffix, so each is filed under a window that no other has taken.
      const { window } = isShort ? SHORT : LONG;
      const stride = Math.ceil((text.length - window + 1) / ANCHORS_TRIED);
      let anchor = text.length;
      let key = keyAt(text, anchor);
      while (anchor - stride >= window && table.next(key) !== 0) {
        anchor -= stride;
        key = keyAt(text, anchor);
      }
      table.add(key, formId++, anchor);
    }
  }

  find(text: string, layer = 0): Match[] {
    if (this.#table.size === 0 || text.length < SHORT.window) return [];
    const matches: Match[] = [];
    this.#scan(text, LONG.shift, matches);
    if (this.#hasShortForms) this.#scan(text, SHORT.shift, matches);
    const decoded = layer < MAX_LAYERS ? decodeLayer(text) : text;
    if (decoded === text) return matches;
    const inner = this.find(decoded, layer + 1);
    moveToSource(text, inner);
    return matches.concat(inner);
  }

  #scan(text: string, shift: number, matches: Match[]): void {
    const { words, shift: wordShift } = this.#table.filter;
    let steps = text.length * STEPS_PER_CHARACTER + SPARE_STEPS;
    let hash = 0;
    for (let at = 0, { length } = text; at < length; at++) {
      hash = roll(hash, shift, codeAt(text, at));
      const key = keyOf(hash);
      const word = words[key >>> wordShift] ?? 0;
      if (word === 0 || (filterBits(key) & ~word) !== 0) continue;
      steps -= this.#compare(key, text, at + 1, matches);
      if (steps < 0 || matches.length > MAX_MATCHES) throw new TooManyMatches();
    }
  }

  /** Returns the work that it took, in characters compared or their like. */
  #compare(key: number, text: string, at: number, matches: Match[]): number {
    let steps = 0;
    for (let entry = this.#table.next(key); entry !== 0; entry = this.#table.next(key, entry)) {
      const [formId, anchor] = this.#table.pair(entry);
      const secret = this.#secrets[Math.floor(formId / MAX_FORMS)];
      steps += STEPS_PER_ENTRY;
      if (!secret?.masked) continue;
      const index = formId % MAX_FORMS;
      if (index > 0 && !this.#recentForms.has(secret)) steps += secret.value.length * STEPS_PER_ENTRY;
      const form = index === 0 ? plain(secret.value) : this.#formsOf(secret)[index];
      if (!form) continue;
      const length = commonLength(form.text, text, at - anchor);
      steps += length;
      if (length === form.text.length) matches.push({ ...widened(text, at - anchor, form), id: secret.id });
    }
    return steps;
  }

  #formsOf(secret: Indexed): Form[] {
    const forms = this.#recentForms.get(secret) ?? formsOf(secret.value);
    if (this.#recentForms.size >= MAX_REMEMBERED_FORMS) this.#recentForms.clear();
    this.#recentForms.set(secret, forms);
    return forms;
  }
}
