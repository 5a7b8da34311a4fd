const LEAST_CHARACTERS = 8 * 1024;
const MOST_CHARACTERS = 6 * 1024 * 1024;

/** Every page of an app loads the same large scripts, and a second reading of one teaches nothing. */
export class Repeats {
  /** The latest text at each place, the least recently seen first. */
  readonly #texts = new Map<string, string>();
  #characters = 0;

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
