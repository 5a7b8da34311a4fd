import { QueryError } from './query-error.ts';
import type { Query } from './query.ts';
import { parseTerm } from './terms.ts';
import { type Token, tokenize, type ValueToken } from './tokens.ts';

export { QueryError };

const MAX_LENGTH = 10_000;
const MAX_DEPTH = 32;
const MAX_PATTERNS = 16;
/** Compiling cannot pause, and its worst case is about half a millisecond a character. */
const MAX_PATTERN_CHARACTERS = 1000;

function join(kind: 'and' | 'or', first: Query, others: Query[]): Query {
  return others.length === 0 ? first : { kind, parts: [first, ...others] };
}

class Parser {
  readonly #text: string;
  readonly #tokens: Token[];
  readonly #now: number;
  #index = 0;
  #patterns = 0;
  #patternCharacters = 0;

  constructor(text: string, now: number) {
    this.#text = text;
    this.#tokens = tokenize(text);
    this.#now = now;
  }

  parse(): Query {
    if (this.#tokens.length === 0) return { kind: 'and', parts: [] };
    const query = this.#alternatives(0);
    const extra = this.#tokens[this.#index];
    if (extra) throw this.#error(extra, 'This ) closes nothing. Remove it, or put the value in double quotes.');
    return query;
  }

  #alternatives(depth: number): Query {
    const first = this.#sequence(depth);
    const others: Query[] = [];
    while (this.#take('or')) others.push(this.#sequence(depth));
    return join('or', first, others);
  }

  #sequence(depth: number): Query {
    const first = this.#operand(depth);
    const others: Query[] = [];
    while (this.#take('and') || this.#atOperand()) others.push(this.#operand(depth));
    return join('and', first, others);
  }

  #operand(depth: number): Query {
    const token = this.#tokens[this.#index++];
    if (depth > MAX_DEPTH) throw this.#error(token, `A query can nest at most ${MAX_DEPTH} levels deep.`);
    if (token?.kind === 'not') return { kind: 'not', part: this.#operand(depth + 1) };
    if (token?.kind === '(') {
      const group = this.#alternatives(depth + 1);
      if (!this.#take(')')) throw this.#error(token, 'This ( is never closed. Add a ).');
      return group;
    }
    if (token?.kind !== 'value') {
      throw this.#error(
        token,
        'A term is missing: a value, field:value or a group. Quote OR, AND or - to search for them.',
      );
    }
    if (token.isPattern) this.#countPattern(token);
    return parseTerm(this.#text, token, this.#now);
  }

  #countPattern(token: ValueToken): void {
    this.#patternCharacters += token.value.length;
    if (++this.#patterns <= MAX_PATTERNS && this.#patternCharacters <= MAX_PATTERN_CHARACTERS) return;
    const limit = `${MAX_PATTERNS} regular expressions, of ${MAX_PATTERN_CHARACTERS} characters in all`;
    throw this.#error(token, `A query can hold at most ${limit}.`);
  }

  #atOperand(): boolean {
    const kind = this.#tokens[this.#index]?.kind;
    return kind === 'value' || kind === 'not' || kind === '(';
  }

  #take(kind: Token['kind']): boolean {
    if (this.#tokens[this.#index]?.kind !== kind) return false;
    this.#index++;
    return true;
  }

  #error(token: Token | undefined, problem: string): QueryError {
    return new QueryError(this.#text, token?.position ?? this.#text.length, problem);
  }
}

/** Throws a `QueryError`. An age such as `since:2h` counts back from `now`. */
export function parseQuery(text: string, now = Date.now()): Query {
  if (text.length > MAX_LENGTH)
    throw new QueryError(text, MAX_LENGTH, `A query can have at most ${MAX_LENGTH} characters.`);
  return new Parser(text, now).parse();
}
