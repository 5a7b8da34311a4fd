import { decoderFor } from '../../body-text.ts';
import { ByteFinder } from '../../byte-finder.ts';
import type { Bytes } from '../../exchange.ts';
import { foldCase, foldedIncludes } from '../../query/fold.ts';
import { type Literals, satisfies, waive } from '../../query/literals.ts';
import type { Pattern } from '../../query/pattern.ts';
import type { Needle } from '../../query/query.ts';
import { mayOverlapHandle } from '../../secrets/handle.ts';
import { encodeUtf8 } from '../../slab.ts';
import { mayHold } from '../gram-filter.ts';
import type { Part } from '../part.ts';
import type { Pace } from './pace.ts';

/** A number is never looked for inside a handle. Whoever searches for an id does not mean those, and it would be slow. */
const NUMBER = /^\d+$/;
const HANDLE_NUMBER = /(?<=\{\{secret:)\d+(?=\}\})/g;

/** The byte search costs at most this many steps a byte. */
const LONGEST_NUMBER = 24;

/** A promise only when a regular expression had to pause. */
export type Verdict = boolean | Promise<boolean>;

/**
 * One needle, for one search. Raw text is only ever used to rule out what `matches` would reject in the masked text:
 * masking replaces spans with handles, so a literal in the masked text is in the raw text too, or overlaps a handle.
 */
export class Matcher {
  /** Equal for needles that match the same texts. */
  readonly key: string;
  readonly #literals: Literals;
  readonly #rawLiterals: Literals;
  readonly #pattern: Pattern | undefined;
  readonly #pace: Pace;
  readonly #number: ByteFinder | undefined;

  constructor(needle: Needle, masked: boolean, pace: Pace) {
    this.key = 'literal' in needle ? `=${needle.literal}` : `~${needle.pattern.source}`;
    this.#literals = 'literal' in needle ? needle.literal : needle.pattern.literals;
    this.#rawLiterals = masked
      ? waive(this.#literals, (literal) => !NUMBER.test(literal) && mayOverlapHandle(literal))
      : this.#literals;
    this.#pattern = 'pattern' in needle ? needle.pattern : undefined;
    this.#pace = pace;
    const isNumber = 'literal' in needle && NUMBER.test(needle.literal) && needle.literal.length <= LONGEST_NUMBER;
    this.#number = isNumber ? new ByteFinder(encodeUtf8(needle.literal)) : undefined;
  }

  /** Filters rarely rule a number out, but its digits have only one form in UTF-8, so a part need not be decoded for it. */
  mayMatchPart({ contentType, bytes }: Part): boolean {
    if (!this.#number || decoderFor([['content-type', contentType]]).encoding !== 'utf-8') return true;
    return this.#number.indexIn(bytes) >= 0;
  }

  /** Whether a text in the filter could match as it is. */
  mayMatchIn(filter: Bytes): boolean {
    return satisfies(this.#literals, (literal) => mayHold(filter, literal));
  }

  /** Whether a text in the filter could match once it is masked. */
  mayMatchMaskedIn(filter: Bytes): boolean {
    return satisfies(this.#rawLiterals, (literal) => mayHold(filter, literal));
  }

  /** Whether some part of this raw text could match once it is masked. */
  mayMatchMasked(raw: string): boolean {
    return satisfies(this.#rawLiterals, foldedIncludes(raw));
  }

  /** A pattern's literals are demanded here too, so that the shortcuts above can never change an answer. */
  matches(text: string | undefined): Verdict {
    if (!text || !holdsOutsideHandles(text, this.#literals)) return false;
    if (!this.#pattern) return true;
    const scan = this.#pattern.scan(text);
    return scan.advance() ? scan.end !== undefined : this.#finish(scan);
  }

  async #finish(scan: ReturnType<Pattern['scan']>): Promise<boolean> {
    do {
      if (this.#pace.due) await this.#pace.pause();
    } while (!scan.advance());
    return scan.end !== undefined;
  }
}

function holdsOutsideHandles(text: string, literals: Literals): boolean {
  const includes = foldedIncludes(text);
  return satisfies(literals, (literal) => {
    if (!includes(literal)) return false;
    return !NUMBER.test(literal) || foldCase(text).replace(HANDLE_NUMBER, '').includes(literal);
  });
}
