/** With fewer, a figure about the set would be a fact about its members. */
export const MIN_SAMPLES = 10;

const BITS_STEP = 8;
const ALPHABETS = [
  { name: 'digits', pattern: /^\d+$/, size: 10 },
  { name: 'hexadecimal', pattern: /^[\da-f-]+$|^[\dA-F-]+$/, size: 16 },
  { name: 'letters and digits of one case', pattern: /^[\da-z]+$|^[\dA-Z]+$/, size: 36 },
  { name: 'Base64 or alike', pattern: /^[\w+/=.%-]+$/, size: 64 },
];
const ANY_ALPHABET = { name: 'mixed characters', size: 95 };

/** Totals over all positions and all samples. None of it names a character or a position. */
export interface TokenStatistics {
  shortest: number;
  longest: number;
  alphabet: string;
  fixedPositions: number;
  /** An upper estimate, rounded: it sees each position alone. */
  bits: number;
  /** Whether nearly every token sorts after the one before it, as with a counter or a clock. */
  ascending: boolean;
}

/** The chance that two tokens agree at one position. */
function collisionRate(tokens: readonly string[], position: number): number {
  const counts = new Map<string, number>();
  let pairs = 0;
  for (const token of tokens) {
    const earlier = counts.get(token.charAt(position)) ?? 0;
    pairs += earlier;
    counts.set(token.charAt(position), earlier + 1);
  }
  return pairs / ((tokens.length * (tokens.length - 1)) / 2);
}

/** Takes distinct tokens, oldest first. */
export function measureTokens(tokens: readonly string[]): TokenStatistics | undefined {
  if (tokens.length < MIN_SAMPLES) return undefined;
  const lengths = tokens.map(({ length }) => length);
  const longest = Math.max(...lengths);
  const { name, size } = ALPHABETS.find(({ pattern }) => tokens.every((token) => pattern.test(token))) ?? ANY_ALPHABET;
  const rates = Array.from({ length: longest }, (_, position) => collisionRate(tokens, position));
  const bits = rates.reduce((sum, rate) => sum - Math.log2(Math.max(rate, 1 / size)), 0);
  const rises = tokens.filter(
    (token, index) => token.padStart(longest) > (tokens[index - 1] ?? token).padStart(longest),
  );
  return {
    shortest: Math.min(...lengths),
    longest,
    alphabet: name,
    fixedPositions: rates.filter((rate) => rate === 1).length,
    bits: Math.ceil(bits / BITS_STEP) * BITS_STEP,
    ascending: rises.length >= 0.9 * (tokens.length - 1),
  };
}
