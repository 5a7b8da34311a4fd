import { memoized } from '../memoized.ts';

/** Covers the small letters that have another small form. `\p{Changes_When_Casefolded}` is 25 times slower. */
const STILL_FOLDABLE = /[\u0345µßŉſǰΐΰςϐ-ϵևᲀ-ᲈẖ-ẛὐ-ῼﬀ-ﬗ]/g;

/**
 * The form in which texts are compared without regard to case. It maps each character on its own (so a final sigma is
 * like any other), and therefore a part of a text folds to a part of the folded text. Stored filters depend on it.
 */
export function foldCase(text: string): string {
  return text.toLowerCase().replace(STILL_FOLDABLE, (letter) => letter.toUpperCase().toLowerCase());
}

/** The only characters outside ASCII whose folded form has some ASCII. */
const FOLDS_TO_ASCII = /[ßİŉſǰẖ-ẚẞ\u212Aﬀ-ﬆ]/;
/** A regular expression may take a step for each of its characters at each place in a text. */
const SHORT_ASCII = /^[ -~]{1,24}$/;

const patternFor = memoized((literal) => SHORT_ASCII.test(literal) && new RegExp(RegExp.escape(literal), 'i'));

/** Tells whether the folded text includes a folded literal, mostly without folding it. */
export function foldedIncludes(text: string): (literal: string) => boolean {
  let folded: string | undefined;
  let isPlain: boolean | undefined;
  return (literal) => {
    const pattern = patternFor(literal);
    if (pattern && pattern.test(text)) return true;
    if (pattern && (isPlain ??= !FOLDS_TO_ASCII.test(text))) return false;
    return (folded ??= foldCase(text)).includes(literal);
  };
}
