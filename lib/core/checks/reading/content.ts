import { bodyText } from '../../body-text.ts';
import { type Bytes, headerValue, type Message } from '../../exchange.ts';

/** A smaller body is read again in less time than it takes to remember it. */
const MIN_REMEMBERED_BYTES = 4096;
/** What is derived from a body is no larger than the body, and nearly always tiny. */
const MAX_REMEMBERED_BYTES = 48 * 1024 * 1024;

/** It depends on the body alone, and gives plain data. */
type Derive<Result> = (content: Content) => Result;
type Derived = Map<Derive<unknown>, unknown>;

/** Two 32-bit lanes. A site that forges a collision only hides its own flaw, which it could do anyway. */
function fingerprint(bytes: Bytes): string {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const whole = bytes.length - (bytes.length % 4);
  let [first, second] = [1, 2];
  for (let at = 0; at < whole; at += 4) {
    const word = words.getInt32(at, true);
    first = Math.imul(first ^ word, 0x9e3779b1);
    first ^= first >>> 15;
    second = Math.imul(second + word, 0x85ebca6b);
    second ^= second >>> 13;
  }
  return `${bytes.length} ${first} ${second} ${bytes.subarray(whole).join()}`;
}

/** What was derived from the latest bodies, without the bodies themselves. */
export class ContentMemory {
  readonly #entries = new Map<string, { size: number; derived: Derived }>();
  #size = 0;

  recall({ headers, body: { bytes } }: Message): Derived {
    const key = `${fingerprint(bytes)} ${headerValue(headers, 'content-type')}`;
    const entry = this.#entries.get(key) ?? { size: bytes.length, derived: new Map() };
    if (!this.#entries.delete(key)) this.#size += entry.size;
    this.#entries.set(key, entry);
    if (this.#size > MAX_REMEMBERED_BYTES) this.#forgetOldest();
    return entry.derived;
  }

  #forgetOldest(): void {
    for (const [key, { size }] of this.#entries) {
      if (this.#size <= MAX_REMEMBERED_BYTES * 0.75) return;
      this.#entries.delete(key);
      this.#size -= size;
    }
  }
}

/** A response's body. It is decoded at most once, and a repeated one not at all. */
export class Content {
  readonly #message: Message;
  readonly #memory: ContentMemory | undefined;
  #text: string | undefined;
  #derived: Derived | undefined;

  constructor(message: Message, memory: ContentMemory) {
    this.#message = message;
    this.#memory = message.body.bytes.length >= MIN_REMEMBERED_BYTES ? memory : undefined;
  }

  /** Empty for a binary body. */
  get text(): string {
    return (this.#text ??= bodyText(this.#message) ?? '');
  }

  once<Result>(derive: Derive<Result>): Result {
    this.#derived ??= this.#memory?.recall(this.#message) ?? new Map();
    if (!this.#derived.has(derive)) {
      const result = derive(this);
      const holdsNoText = !result || result === true || (Array.isArray(result) && result.length === 0);
      // A substring keeps its whole parent alive, and a clone does not.
      this.#derived.set(derive, this.#memory && !holdsNoText ? structuredClone(result) : result);
    }
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- each entry is the result of its own key
    return this.#derived.get(derive) as Result;
  }
}
