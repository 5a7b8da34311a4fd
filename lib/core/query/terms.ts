import { foldCase } from './fold.ts';
import { Pattern, PatternError } from './pattern.ts';
import { QueryError } from './query-error.ts';
import type { Term } from './query.ts';
import type { ValueToken } from './tokens.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?))?$/;

function statusRange(value: string): [min: number, max: number] | undefined {
  if (/^(?:0|\d(?:\d\d|\dx|xx))$/.test(value)) {
    return [Number(value.replaceAll('x', '0')), Number(value.replaceAll('x', '9'))];
  }
  const [, from, until] = /^(\d{3})-(\d{3})$/.exec(value) ?? [];
  if (Number(from) <= Number(until)) return [Number(from), Number(until)];
  const [, comparison, digits] = /^([<>]=?)(\d{3})$/.exec(value) ?? [];
  if (comparison === undefined) return undefined;
  const step = comparison.endsWith('=') ? 0 : 1;
  // Starting at 1 keeps requests with no response out of `<400`.
  return comparison.startsWith('>') ? [Number(digits) + step, Infinity] : [1, Number(digits) - step];
}

/** `NaN` for anything that is neither an age nor a real date. A time with no zone is local. */
function startTime(value: string, now: number): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)([a-z])$/.exec(value.toLowerCase()) ?? [];
  if (unit !== undefined) return now - Number(amount) * (UNIT_MS[unit] ?? NaN);
  const [, day, time = '00:00'] = ISO_TIME.exec(value.toUpperCase()) ?? [];
  // Date.parse would roll 30 February over into March.
  if (day === undefined || new Date(day).getUTCDate() !== Number(day.slice(-2))) return NaN;
  return Date.parse(`${day}T${time}`);
}

export function parseTerm(text: string, token: ValueToken, now: number): Term {
  const { field = 'anywhere', value, valuePosition, isPattern } = token;
  if (field === 'since') {
    const time = isPattern ? NaN : startTime(value, now);
    if (!Number.isNaN(time)) return { kind: 'since', time };
    throw new QueryError(
      text,
      valuePosition,
      'since: takes an age (15m, 2h, 3d) or a date (2030-01-31, 2030-01-31T14:00).',
    );
  }
  if (isPattern) {
    try {
      return { kind: 'text', field, needle: { pattern: new Pattern(value) } };
    } catch (error) {
      throw error instanceof PatternError ? new QueryError(text, valuePosition, error.message) : error;
    }
  }
  if (field === 'status') {
    const range = statusRange(value.toLowerCase());
    if (range) return { kind: 'status', min: range[0], max: range[1] };
    throw new QueryError(text, valuePosition, 'status: takes 404, 5xx, >=400, 200-299, or 0 for no response.');
  }
  return { kind: 'text', field, needle: { literal: foldCase(value) } };
}
