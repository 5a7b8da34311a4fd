import { RE2JS, RE2JSSyntaxException } from 're2js';
import { requiredLiterals, Scan } from './automaton.ts';
import type { Literals } from './literals.ts';

const MAX_SOURCE_LENGTH = 1000;
const MAX_PROGRAM_SIZE = 5000;
const BLOCKING_LIMIT_MS = 1000;
/** Characters times instructions that may be spent on finding where one match starts and ends. */
const SPAN_WORK = 1_000_000;

export class PatternError extends Error {}

export interface Span {
  start: number;
  end: number;
}

function compile(source: string, flags: number): RE2JS {
  try {
    return RE2JS.compile(source, flags | RE2JS.MULTILINE);
  } catch (error) {
    if (!(error instanceof RE2JSSyntaxException)) throw error;
    throw new PatternError(
      `The regular expression is not valid: ${error.getDescription()}. ` +
        'The syntax is that of RE2, which has no look-around and no back-references.',
    );
  }
}

/**
 * A regular expression from an untrusted source. It runs in linear time and never blocks for long. `^` and `$` match at
 * every line, and case is ignored unless that is turned off. Every refusal is a `PatternError`.
 */
export class Pattern {
  readonly source: string;
  readonly literals: Literals;
  readonly #regex: RE2JS;

  constructor(source: string, { ignoreCase = true } = {}) {
    if (source.length > MAX_SOURCE_LENGTH) {
      throw new PatternError(`A regular expression can have at most ${MAX_SOURCE_LENGTH} characters.`);
    }
    this.source = source;
    this.#regex = compile(source, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
    if (this.#regex.programSize() > MAX_PROGRAM_SIZE) {
      throw new PatternError('The regular expression is too large. Use smaller repeat counts.');
    }
    this.literals = requiredLiterals(compile(source.replace(/^\(\?i\)/, ''), 0));
  }

  /** For callers that pause between stretches, and set their own time limit. */
  scan(text: string): Scan {
    return new Scan(this.#regex, text, 0);
  }

  /** Throws after a second. */
  test(text: string): boolean {
    return this.#earliestEnd(text, 0) !== undefined;
  }

  /** The first match at or after `from`. A match of many thousands of characters is cut short. Throws after a second. */
  find(text: string, from = 0): Span | undefined {
    const end = from > text.length ? undefined : this.#earliestEnd(text, from);
    if (end === undefined) return undefined;
    const reach = Math.floor(SPAN_WORK / this.#regex.programSize());
    const start = Math.max(from, end - reach);
    // One more character on the left keeps `^` and `\b` true to the whole text.
    const offset = Math.max(0, start - 1);
    const matcher = this.#regex.matcher(text.slice(offset, end + reach));
    if (!matcher.find(start - offset) || offset + matcher.start() > end) return { start, end };
    return { start: offset + matcher.start(), end: offset + matcher.end() };
  }

  #earliestEnd(text: string, from: number): number | undefined {
    const deadline = performance.now() + BLOCKING_LIMIT_MS;
    const scan = new Scan(this.#regex, text, from);
    while (!scan.advance()) {
      if (performance.now() > deadline) {
        throw new PatternError('The regular expression ran for over a second on one text. Simplify it.');
      }
    }
    return scan.end;
  }
}
