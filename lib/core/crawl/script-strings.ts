import type { Piece } from './script-tokens.ts';

const LONGEST_CONSTANT = 300;
const MOST_CONSTANTS = 20_000;
const CONTEXT_PIECES = 4;
const BASE = /^(?:\.{0,2}\/|https?:)/;

/** A string that a script builds. A part that is known only at run time stands in braces. */
export interface BuiltString {
  value: string;
  /** The code just before it, with no spaces: `xhr.open("POST",`. */
  before: string;
  /** How many pieces came before it. */
  position: number;
}

const lastWord = (name: string): string => name.slice(name.lastIndexOf('.') + 1);

/** Puts strings together from the pieces of one script, in one pass, remembering the constants that it has seen. */
export class StringBuilder {
  readonly #constants = new Map<string, string>();
  readonly #recent: Piece[] = [];
  #operands: Piece[] = [];
  #awaitsOperand = false;
  #position = 0;

  /** Gives the string that this piece ends, if it ends one. */
  add(piece: Piece): BuiltString | undefined {
    this.#position++;
    if (piece.kind === 'join') {
      this.#awaitsOperand = this.#operands.length > 0;
      return undefined;
    }
    const isOperand = piece.kind === 'text' || piece.kind === 'name';
    const built = isOperand && this.#awaitsOperand ? undefined : this.end();
    this.#awaitsOperand = false;
    if (isOperand) this.#operands.push(piece);
    else this.#remember(piece);
    return built;
  }

  end(): BuiltString | undefined {
    const operands = this.#operands;
    const last = operands.at(-1);
    if (!last) return undefined;
    this.#operands = [];
    const isString = operands.length > 1 || last.kind === 'text';
    const built = isString ? this.#build(operands) : undefined;
    this.#remember(last);
    return built;
  }

  #build(operands: readonly Piece[]): BuiltString {
    const parts = operands.map(({ kind, value }, place) => (kind === 'text' ? value : this.#lookUp(value, place)));
    const value = parts.join('') + (this.#awaitsOperand ? '{value}' : '');
    const [target, operator] = this.#recent.slice(-2);
    const isKept = operator?.value === '=' || (operator?.value === ':' && BASE.test(value));
    if (target?.kind === 'name' && isKept && value.length <= LONGEST_CONSTANT && this.#constants.size < MOST_CONSTANTS)
      this.#constants.set(lastWord(target.value), value);
    const before = this.#recent.map(({ kind, value }) => (kind === 'text' ? `"${value.slice(0, 20)}"` : value));
    return { value, before: before.join(''), position: this.#position };
  }

  #lookUp(fullName: string, place: number): string {
    const name = lastWord(fullName);
    const known = this.#constants.get(name);
    // A minifier gives the same short name to many things, so only a base address is trusted under one.
    const isTrusted = known && (name.length > 2 || (place === 0 && BASE.test(known)) || this.#constants.size < 10);
    return isTrusted ? known : `{${name.length > 1 ? name.replaceAll('$', '') : 'value'}}`;
  }

  #remember(piece: Piece): void {
    if (this.#recent.push(piece) > CONTEXT_PIECES) this.#recent.shift();
  }
}
