import type { Header } from '../exchange.ts';

const LEAST_CHARACTERS = 8 * 1024;
const MOST_HEADER_CHARACTERS = 512 * 1024;
const MOST_CHARACTERS = 6 * 1024 * 1024;

/** Every page of an app loads the same large scripts with the same headers, and a second reading of one teaches nothing. */
export class Repeats {
  /** The latest text at each place, the least recently seen first. */
  readonly #texts = new Map<string, string>();
  #characters = 0;
  /** Values by place, then by name. */
  readonly #headers = new Map<string, Map<string, Set<string>>>();
  #headerCharacters = 0;
  #revision = 0;

  /** Leaves out those that were read at this place while the secrets were as they are now. */
  freshHeaders(place: string, headers: readonly Header[], revision: number): Header[] {
    if (revision !== this.#revision || this.#headerCharacters > MOST_HEADER_CHARACTERS) {
      this.#headers.clear();
      this.#headerCharacters = 0;
      this.#revision = revision;
    }
    const byName = this.#headers.get(place) ?? new Map<string, Set<string>>();
    this.#headers.set(place, byName);
    return headers.filter(([name, value]) => {
      const values = byName.get(name) ?? new Set();
      if (values.has(value)) return false;
      byName.set(name, values.add(value));
      this.#headerCharacters += name.length + value.length + 32;
      return true;
    });
  }

  isRepeat(place: string, text: string): boolean {
    if (text.length < LEAST_CHARACTERS) return false;
    const earlier = this.#texts.get(place);
    const isSame = earlier === text;
    this.#texts.delete(place);
    this.#texts.set(place, isSame ? earlier : text);
    this.#characters += text.length - (earlier?.length ?? 0);
    for (const [oldest, { length }] of this.#texts) {
      if (this.#characters <= MOST_CHARACTERS) break;
      this.#texts.delete(oldest);
      this.#characters -= length;
    }
    return isSame;
  }
}
