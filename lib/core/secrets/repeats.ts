import type { Header } from '../exchange.ts';
import { Recurring } from '../recurring.ts';

const MOST_HEADER_CHARACTERS = 512 * 1024;

/** Every page of an app loads the same large scripts with the same headers, and a second reading of one teaches nothing. */
export class Repeats {
  readonly #texts = new Recurring<{ readings: number }>();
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

  isRepeat(placeOf: () => string, text: string): boolean {
    const kept = this.#texts.recall(placeOf, text, () => ({ readings: 0 }));
    return kept !== undefined && kept.value.readings++ > 0;
  }
}
