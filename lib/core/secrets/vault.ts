import type { NewExchange, StreamMessage } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { holdsHandle } from './handle.ts';
import { learnExchange, learnMessage } from './learn.ts';
import { MaskingLens } from './masking-lens.ts';
import { MIN_VALUE_LENGTH } from './randomness.ts';
import { Registry } from './registry.ts';
import { Repeats } from './repeats.ts';
import type { Secret } from './secret.ts';

const MAX_ADDED_LENGTH = 64 * 1024;

/** The secrets of one engagement, and the view of traffic that hides them. */
export class Vault {
  readonly #repeats = new Repeats();
  /** For this folder only. */
  readonly registry: Registry;
  readonly #lens: MaskingLens;

  constructor(stored: readonly Secret[]) {
    this.registry = new Registry(stored);
    this.#lens = new MaskingLens(this.registry);
  }

  /** Masking can meet new secrets, so `takeChanges` may have more afterwards. */
  get lens(): Lens {
    return this.#lens;
  }

  /** `lens.text` for what the tester wrote: even a password of plain words is then masked wherever it appears. */
  maskTyped(text: string): string {
    return this.#lens.text(text, 'tester');
  }

  learn(exchange: NewExchange, isGenerated = false): void {
    learnExchange(this.registry, exchange, this.#repeats, isGenerated);
  }

  learnStreamMessage(url: string, message: StreamMessage): void {
    learnMessage(this.registry, url, message);
  }

  add(typed: string): Secret {
    const value = typed.trim();
    if (value === '') throw new Error('Enter the value to mask.');
    if (value.length < MIN_VALUE_LENGTH) {
      throw new Error(
        `That value is too short: masking fewer than ${MIN_VALUE_LENGTH} characters would blank ordinary text.`,
      );
    }
    if (value.length > MAX_ADDED_LENGTH) throw new Error('That value is too long: a secret can have at most 64 KiB.');
    if (holdsHandle(value)) throw new Error('That is a handle. Enter the real value instead.');
    const secret = this.registry.withValue(value) ?? this.registry.create(value, 'added by hand');
    this.registry.maskByValue(secret);
    this.registry.setMasked(secret, true);
    return secret;
  }

  setMasked(id: number, masked: boolean): void {
    const secret = this.registry.get(id);
    if (!secret) throw new Error(`There is no secret ${id} in this engagement.`);
    this.registry.setMasked(secret, masked);
  }

  list(): readonly Secret[] {
    return this.registry.list();
  }

  /** Copies of the secrets that are new or changed since the last call. */
  takeChanges(): Secret[] {
    return this.registry.takeChanges();
  }
}
