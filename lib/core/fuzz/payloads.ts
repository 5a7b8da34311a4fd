import type { Lens } from '../lens.ts';
import type { Payloads } from './stored.ts';

const BRACED = /\{(-?\d{1,40})\.\.(-?\d{1,40})(?:\.\.-?(\d{1,40}))?\}/;
const PLAIN = /^\s*(\d{1,40})\s*(?:-|–|\.\.)\s*(\d{1,40})(?:\s+step\s+(\d{1,40}))?\s*$/i;

/** A range's values are worked out only when they are wanted. */
export interface Values {
  length: number;
  at(index: number): string | undefined;
}

export const isRange = (text: string): boolean => PLAIN.test(text) || BRACED.test(text);

const magnitude = (number: bigint): bigint => (number < 0n ? -number : number);

/** As a shell reads it: a leading zero pads every number, and the text around the braces is kept. */
function readRange(text: string): Values {
  const match = PLAIN.exec(text) ?? BRACED.exec(text);
  if (!match) throw new Error(`"${text.slice(0, 100)}" is not a range. Write it like 1-100 or INV-{001..500..10}.`);
  const { 0: whole, 1: first = '', 2: last = '', 3: stride = '1', index: start } = match;
  const [before, after] = [text.slice(0, start), text.slice(start + whole.length)];
  if (BRACED.test(after)) throw new Error('A range has one pair of braces. Use two points to combine two ranges.');
  if (BigInt(stride) === 0n) throw new Error("A range's step cannot be 0.");
  const [from, to] = [BigInt(first), BigInt(last)];
  const step = to < from ? -BigInt(stride) : BigInt(stride);
  const digits = [first, last].map((number) => number.replace('-', ''));
  const width = digits.some((number) => /^0\d/.test(number)) ? Math.max(...digits.map(({ length }) => length)) : 0;
  return {
    length: Number((to - from) / step) + 1,
    at: (index) => {
      const number = from + BigInt(index) * step;
      return `${before}${number < 0n ? '-' : ''}${String(magnitude(number)).padStart(width, '0')}${after}`;
    },
  };
}

export function countSecrets(lists: readonly Payloads[], lens: Pick<Lens, 'text'>): number {
  return lists.flat().filter((value) => lens.text(value) !== value).length;
}

export function valuesOf(payloads: Payloads): Values {
  return typeof payloads === 'string' ? readRange(payloads) : payloads;
}
