import { toByteString } from '../core/body-text.ts';
import type { Bytes } from '../core/exchange.ts';
import { sliceWhole } from './exact-text.ts';

export const MOST_MATCHES = 10_000;

export interface Match {
  from: number;
  to: number;
}

function findAll(text: string, wanted: string, flags: string): Match[] {
  if (wanted === '') return [];
  return text
    .matchAll(new RegExp(RegExp.escape(wanted), flags))
    .take(MOST_MATCHES)
    .map(({ index }) => ({ from: index, to: index + wanted.length }))
    .toArray();
}

export function findText(text: string, wanted: string): Match[] {
  return findAll(text, wanted, 'gi');
}

/** `0x00 ff` finds those bytes. Anything else is looked for as UTF-8 text, in exactly that case. */
export function findBytes(bytes: Bytes, wanted: string): Match[] {
  if (wanted === '') return [];
  const hex = /^0x((?:[\da-f]{2})+)$/i.exec(wanted.replaceAll(' ', ''))?.[1];
  const needle = hex === undefined ? new TextEncoder().encode(wanted) : Uint8Array.fromHex(hex);
  return findAll(toByteString(bytes), toByteString(needle), 'g');
}

/** A stretch of a text, and where each match that starts in it falls there. */
export function textPage(
  whole: string,
  matches: readonly Match[],
  offset: number,
  limit: number,
): { text: string; matches: Map<Match, Match> } {
  const start = sliceWhole(whole, 0, offset).length;
  const text = sliceWhole(whole, offset, offset + limit);
  const within = matches.filter(({ from }) => from >= start && from < start + text.length);
  const moved = (match: Match): Match => ({ from: match.from - start, to: Math.min(match.to - start, text.length) });
  return { text, matches: new Map(within.map((match) => [match, moved(match)])) };
}
