/** The case-folded strings that a text must hold for a match to be possible. An empty `all` demands nothing. */
export type Literals = string | { all: readonly Literals[] } | { any: readonly Literals[] };

export const NO_LITERALS: Literals = { all: [] };

export function satisfies(literals: Literals, has: (literal: string) => boolean): boolean {
  if (typeof literals === 'string') return has(literals);
  if ('all' in literals) return literals.all.every((part) => satisfies(part, has));
  return literals.any.some((part) => satisfies(part, has));
}

/** The same demand, with the chosen literals taken as always present. */
export function waive(literals: Literals, chosen: (literal: string) => boolean): Literals {
  if (typeof literals === 'string') return chosen(literals) ? NO_LITERALS : literals;
  if ('all' in literals) return { all: literals.all.map((part) => waive(part, chosen)) };
  return { any: literals.any.map((part) => waive(part, chosen)) };
}
