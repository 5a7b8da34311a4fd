const LEAST_CHARACTERS = 8 * 1024;
const MOST_CHARACTERS = 6 * 1024 * 1024;

interface Kept<Value> {
  text: string;
  value: Value;
}

/** Every page of an app loads the same large scripts. This keeps what was made of such a text, for its next time. */
export class Recurring<Value> {
  /** The latest text at each place, the least recently seen first. Until a length comes twice, only that is noted. */
  readonly #places = new Map<string, { length: number; kept?: Kept<Value> }>();
  #characters = 0;

  /** Gives nothing for a text that is small, or new at its place. */
  recall(placeOf: () => string, text: string, make: (text: string) => Value): Kept<Value> | undefined {
    const { length } = text;
    if (length < LEAST_CHARACTERS) return undefined;
    const place = placeOf();
    const earlier = this.#places.get(place);
    let kept = earlier?.kept?.text === text ? earlier.kept : undefined;
    if (earlier?.length === length) kept ??= { text, value: make(text) };
    this.#forget(place);
    this.#places.set(place, { length, kept });
    this.#characters += length;
    for (const oldest of this.#places.keys()) {
      if (this.#characters <= MOST_CHARACTERS) break;
      this.#forget(oldest);
    }
    return kept;
  }

  #forget(place: string): void {
    this.#characters -= this.#places.get(place)?.length ?? 0;
    this.#places.delete(place);
  }
}
