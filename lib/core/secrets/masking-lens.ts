import { bodyText } from '../body-text.ts';
import type { Header, Message } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { findInBody, findInHeader, findInText, findInUrl } from './find.ts';
import type { Findings } from './finding.ts';
import { locateSecrets, replaceSecrets } from './mask.ts';
import type { Author } from './randomness.ts';
import type { Registry } from './registry.ts';
import { TooManyMatches } from './value-index.ts';

const WITHHELD = '[withheld: this text holds too many secrets to mask one by one]';
const MAX_PASSES = 8;
const MAX_CACHED_CHARACTERS = 2 * 1024 * 1024;

export class MaskingLens implements Lens {
  readonly #registry: Registry;
  /** Most headers repeat from row to row. By name, then by value. */
  readonly #cache = new Map<string, { name: string; values: Map<string, Header> }>();
  #cachedCharacters = 0;
  #cachedRevision = 0;

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  get revision(): number {
    return this.#registry.revision;
  }

  url(url: string): string {
    return this.#mask(url, findInUrl(url));
  }

  headers(headers: readonly Header[]): Header[] {
    const { revision } = this;
    if (revision !== this.#cachedRevision || this.#cachedCharacters > MAX_CACHED_CHARACTERS) {
      this.#cache.clear();
      this.#cachedCharacters = 0;
      this.#cachedRevision = revision;
    }
    const masked = headers.map((header) => this.#header(header));
    // A later header may have taught a value that an earlier one repeats.
    return revision === this.revision ? masked : this.headers(headers);
  }

  body(message: Message, text = bodyText(message)): string | undefined {
    return text ? this.#mask(text, findInBody(message.headers, text)) : text;
  }

  text(text: string, author: Author = 'unknown'): string {
    return this.#mask(text, findInText(text), author);
  }

  #header(header: Header): Header {
    const [name, value] = header;
    let known = this.#cache.get(name);
    if (!known) {
      known = { name: this.text(name), values: new Map() };
      this.#cache.set(name, known);
    }
    let masked = known.values.get(value);
    if (!masked) {
      masked = [known.name, this.#mask(value, findInHeader(header))];
      known.values.set(value, masked);
      this.#cachedCharacters += name.length + value.length + 32;
    }
    return masked;
  }

  /** A handle can change how its neighbours read, so the text is masked until it stays the same. */
  #mask(source: string, found: Findings, author: Author = 'unknown'): string {
    try {
      let text = source;
      for (let pass = 0; pass < MAX_PASSES; pass++) {
        const masked = replaceSecrets(
          text,
          locateSecrets(this.#registry, text, pass === 0 ? found : findInText(text), author),
        );
        if (masked === text) return text;
        text = masked;
      }
    } catch (error) {
      if (!(error instanceof TooManyMatches)) throw error;
    }
    return WITHHELD;
  }
}
