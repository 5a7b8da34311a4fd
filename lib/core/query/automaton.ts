import type { RE2JS } from 're2js';
import { foldCase } from './fold.ts';
import { type Literals, NO_LITERALS } from './literals.ts';

// re2js matches in one uninterruptible call, which can take minutes on a large body. This file steps its automaton by
// hand so that a match can pause. It alone relies on the library's inner shapes, and the tests compare it with `test`.

interface State {
  isMatch: boolean;
  next: (State | null)[] | null;
}

interface Dfa {
  numClasses: number;
  runeClass(rune: number): number;
  start(input: { context(): number }, position: number): State;
  /** `null` when the cache of states is full. */
  step(state: State, runeClass: number, rune: number, anchor: number): State | null;
  resetCache(state: State): State;
}

interface Prefilter {
  type: number;
  str: string;
  subs: Prefilter[];
}

const PREFILTER = { exact: 1, and: 2, or: 3 };
const UNANCHORED = 0;
const END_OF_TEXT = -1;
const AT_START_OF_TEXT = { context: (): number => 0b101 };

/** In units of one known transition. Working out a new one visits every instruction of the program. */
const WORK_BETWEEN_PAUSES = 500_000;
const WORK_PER_INSTRUCTION = 20;

function transition(dfa: Dfa, state: State, rune: number): State {
  const runeClass = rune === END_OF_TEXT ? dfa.numClasses : dfa.runeClass(rune);
  const next =
    dfa.step(state, runeClass, rune, UNANCHORED) ?? dfa.step(dfa.resetCache(state), runeClass, rune, UNANCHORED);
  if (next === null) throw new Error('The regular expression is too large to run. Simplify it.');
  return next;
}

/** One pass over a text, in short stretches. */
export class Scan {
  /** Where the earliest match ends, once one is found. */
  end: number | undefined;
  readonly #dfa: Dfa;
  readonly #text: string;
  readonly #newStateWork: number;
  #state: State;
  #position: number;

  constructor(regex: RE2JS, text: string, from: number) {
    this.#dfa = regex.re2().dfa;
    this.#text = text;
    this.#newStateWork = regex.programSize() * WORK_PER_INSTRUCTION;
    this.#position = from;
    this.#state = this.#dfa.start(AT_START_OF_TEXT, 0);
    if (from > 0) {
      // A state with no threads carries only what `^` and `\b` need to know about the previous character.
      const idle = { ...this.#state, nfaStates: [], next: null };
      this.#state = transition(this.#dfa, idle, text.charCodeAt(from - 1));
    }
  }

  /** Works for a few milliseconds, and returns whether the scan is over. */
  advance(): boolean {
    const dfa = this.#dfa;
    const text = this.#text;
    let state = this.#state;
    let position = this.#position;
    for (let work = 0; work < WORK_BETWEEN_PAUSES; work++) {
      const rune = text.codePointAt(position) ?? END_OF_TEXT;
      let next = rune === END_OF_TEXT ? null : state.next?.[dfa.runeClass(rune)];
      if (!next) {
        next = transition(dfa, state, rune);
        work += this.#newStateWork;
      }
      state = next;
      // The automaton reports a match one character late, since `$` and `\b` look ahead.
      if (state.isMatch) this.end = position;
      if (state.isMatch || rune === END_OF_TEXT) return true;
      position += rune > 0xffff ? 2 : 1;
    }
    this.#state = state;
    this.#position = position;
    return false;
  }
}

function fromPrefilter(prefilter: Prefilter | null): Literals {
  switch (prefilter?.type) {
    case PREFILTER.exact:
      return foldCase(prefilter.str);
    case PREFILTER.and:
      return { all: prefilter.subs.map(fromPrefilter) };
    case PREFILTER.or:
      return { any: prefilter.subs.map(fromPrefilter) };
    default:
      return NO_LITERALS;
  }
}

/** re2js finds literals only in the case-sensitive parts of an expression. */
export function requiredLiterals(caseSensitive: RE2JS): Literals {
  return fromPrefilter(caseSensitive.re2().prefilter);
}
