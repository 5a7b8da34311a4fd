/** Ends work whose cost someone else's input decides. It counts steps, so the verdict is the same on any machine. */
export class Effort {
  readonly #refusal: string;
  #left: number;

  constructor(steps: number, refusal: string) {
    this.#left = steps;
    this.#refusal = refusal;
  }

  spend(steps = 1): void {
    this.#left -= steps;
    if (this.#left < 0) throw new Error(this.#refusal);
  }
}
