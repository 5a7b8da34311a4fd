import type { Findings } from './finding.ts';
import { handleFor, handlesIn, UNKEPT_ID } from './handle.ts';
import { type Author, clearsFloor } from './randomness.ts';
import type { Registry } from './registry.ts';
import { type Match, TooManyMatches, ValueIndex } from './value-index.ts';

const MAX_UNKEPT_LENGTH = 64 * 1024;

/** Where a text holds secrets, in order, with the longer first of two that start together. Spans may overlap. */
export function locateSecrets(registry: Registry, text: string, found: Findings, author: Author): Match[] {
  if (found.full) throw new TooManyMatches();
  registry.keep(found.all, () => author);
  const positions: Match[] = [];
  const unkept = new Set<string>();
  for (const { start, end, value, kind, doubtful } of found.all) {
    const secret = registry.withValue(value);
    if (secret ? !secret.masked : doubtful) continue;
    if (end > start) positions.push({ start, end, id: secret?.id ?? UNKEPT_ID });
    if (!secret && value.length <= MAX_UNKEPT_LENGTH && clearsFloor(value, kind, 'target')) unkept.add(value);
  }
  return positions
    .concat(registry.findValues(text), findUnkept(text, unkept))
    .toSorted((a, b) => a.start - b.start || b.end - a.end);
}

function findUnkept(text: string, values: ReadonlySet<string>): Match[] {
  if (values.size === 0) return [];
  const index = new ValueIndex();
  for (const value of values) index.add({ id: UNKEPT_ID, value, masked: true });
  return index.find(text);
}

/** Replaces secrets by handles. What lies within a handle is left alone, so masked text stays as it is. */
export function replaceSecrets(text: string, matches: readonly Match[]): string {
  if (matches.length === 0) return text;
  const handles = handlesIn(text);
  let handle = handles.next().value;
  const pieces: string[] = [];
  let from = 0;
  for (const match of matches) {
    let { start, end } = match;
    while (handle && handle.end <= start) handle = handles.next().value;
    if (handle && handle.start <= start) start = handle.end;
    else if (handle && handle.start < end && end < handle.end) end = handle.start;
    if (end <= Math.max(from, start)) continue;
    pieces.push(text.slice(from, start), handleFor(match.id));
    from = end;
  }
  return pieces.join('') + text.slice(from);
}
