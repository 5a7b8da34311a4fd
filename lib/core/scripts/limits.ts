export const SCRIPT_LIMITS = {
  codeChars: 50_000,
  /** Time spent waiting for tools is not counted. */
  computeMs: 20_000,
  runMs: 60 * 60_000,
  memoryMib: 128,
  stackBytes: 128 * 1024,
  logChars: 100_000,
  argumentChars: 1_000_000,
  calls: 1000,
  callsAtOnce: 8,
  scriptsAtOnce: 4,
};

export type ScriptLimits = typeof SCRIPT_LIMITS;

export function tookTooLong({ computeMs }: ScriptLimits): string {
  return `It computed for more than ${computeMs / 1000} s. Look for a loop that never ends.`;
}
