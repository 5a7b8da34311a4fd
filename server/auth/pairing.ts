import { randomInt } from 'node:crypto';
import { Refusal } from '../refusal.ts';

/** No 0, 1, I, L or O, which are easily misread. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTUVWXYZ';
const LIFETIME_MS = 10 * 60_000;
const MAX_WRONG_ATTEMPTS = 5;
const MEND = 'Restart "sidescope serve" for a new code.';

export class PairingCodes {
  readonly #expiries = new Map<string, number>();
  #wrongAttempts = 0;

  create(): string {
    const code = Array.from({ length: 8 }, () => ALPHABET.charAt(randomInt(ALPHABET.length))).join('');
    if (this.#wrongAttempts >= MAX_WRONG_ATTEMPTS) this.#expiries.clear();
    this.#wrongAttempts = 0;
    this.#expiries.set(code, Date.now() + LIFETIME_MS);
    return `${code.slice(0, 4)}-${code.slice(4)}`;
  }

  /** Uses the code up, or refuses it. */
  redeem(typed: string): void {
    if (this.#wrongAttempts >= MAX_WRONG_ATTEMPTS) throw new Refusal(429, `Too many wrong pairing codes. ${MEND}`);
    const code = typed.replaceAll(/[\s\p{Dash}]/gu, '').toUpperCase();
    const expiry = this.#expiries.get(code);
    this.#expiries.delete(code);
    if (expiry === undefined) {
      this.#wrongAttempts++;
      throw new Refusal(401, `That pairing code is wrong or has been used. Check it and try again. ${MEND}`);
    }
    if (expiry < Date.now()) throw new Refusal(401, `That pairing code has expired. ${MEND}`);
  }
}
