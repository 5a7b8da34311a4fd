import { createHmac, randomBytes } from 'node:crypto';
import { accounts, type Account } from './records.ts';

export const SESSION_COOKIE = 'shop_session';
const NONCE_CHARS = 16;

/** A token is signed, not stored, so a shop restarted with the same key still accepts recorded requests. */
export class Sessions {
  readonly #key: string;
  readonly #ended = new Set<string>();

  constructor(key: string) {
    this.#key = key;
  }

  begin(account: Account): string {
    return this.#sign(randomBytes(NONCE_CHARS / 2).toString('hex'), account);
  }

  find(token: string): Account | undefined {
    if (this.#ended.has(token)) return undefined;
    return Object.values(accounts).find((account) => token === this.#sign(token.slice(0, NONCE_CHARS), account));
  }

  end(token: string): void {
    if (this.find(token)) this.#ended.add(token);
  }

  /** What this session's forms must send back. */
  csrfToken(token: string): string {
    return createHmac('sha256', this.#key).update(`csrf:${token}`).digest('hex').slice(0, 32);
  }

  /** A key for another kind of token, which lasts as long as sessions do. */
  keyFor(purpose: string): string {
    return createHmac('sha256', this.#key).update(`key:${purpose}`).digest('hex');
  }

  #sign(nonce: string, account: Account): string {
    return nonce + createHmac('sha256', this.#key).update(`${nonce}:${account.username}`).digest('hex').slice(0, 32);
  }
}
