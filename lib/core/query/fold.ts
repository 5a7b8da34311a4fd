/** Covers the small letters that have another small form. `\p{Changes_When_Casefolded}` is 25 times slower. */
const STILL_FOLDABLE = /[\u0345µßŉſǰΐΰςϐ-ϵևᲀ-ᲈẖ-ẛὐ-ῼﬀ-ﬗ]/g;

/**
 * The form in which texts are compared without regard to case. It maps each character on its own (so a final sigma is
 * like any other), and therefore a part of a text folds to a part of the folded text. Stored filters depend on it.
 */
export function foldCase(text: string): string {
  return text.toLowerCase().replace(STILL_FOLDABLE, (letter) => letter.toUpperCase().toLowerCase());
}
