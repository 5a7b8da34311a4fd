import { decodeForm, decodeLayer } from './escapes.ts';
import { handleFor, UNKEPT_ID } from './handle.ts';
import { HANDED_OUT } from './learn.ts';
import { locateSecrets } from './mask.ts';
import type { Registry } from './registry.ts';
import { type Part, type Stretch, withStretches } from './request-parts.ts';
import type { Secret } from './secret.ts';
import { SYNTAXES } from './slot.ts';

/** A secret on its way out. */
export interface Use {
  secret: Secret;
  stretch: Stretch;
  isWhole: boolean;
}

/** A use that has to ask the tester. */
export interface Concern {
  id: number;
  place: string;
  reason: 'origin' | 'place' | 'part' | 'unkept';
}

function seenAt({ uses }: Secret, origin: string): boolean {
  return uses.some((use) => use.origin === origin);
}

export function judge({ secret, stretch, isWhole }: Use, origin: string): Concern | undefined {
  const { id, uses } = secret;
  const { place, isFiller } = stretch;
  if (!seenAt(secret, origin)) return { id, place, reason: 'origin' };
  const fits = (used: string): boolean => used === place || (used === HANDED_OUT && place === 'bearer');
  if (isFiller || !uses.some((use) => use.origin === origin && fits(use.place))) return { id, place, reason: 'place' };
  return isWhole ? undefined : { id, place, reason: 'part' };
}

/** `show` masks, because an edit can put a real value into a name or a host. */
export function describe({ id, place, reason }: Concern, origin: string, show: (text: string) => string): string {
  const start = `${handleFor(id)} would be sent`;
  const where = place === 'bearer' ? 'the bearer token' : show(place);
  switch (reason) {
    case 'origin':
      return `${start} to ${show(origin)}, where it has not been seen (in ${where}).`;
    case 'place':
      return `${start} in ${where}, where it has not been sent before.`;
    case 'part':
      return `${start} as only a part of the value of ${where}.`;
    case 'unkept':
      return `${where} of the original holds more secrets than Sidescope can follow through an edit.`;
  }
}

function keyOf({ place, raw }: Stretch): string {
  return `${place.length}:${place}${raw}`;
}

/** Real values from `before` that the edits in `after` send somewhere new. */
export function* carriedConcerns(
  registry: Registry,
  before: { parts: readonly Part[]; origin: string | undefined },
  after: { parts: readonly Part[]; origin: string },
): Generator<Concern> {
  const { origin } = after;
  const hasMoved = origin !== before.origin;
  const keysBefore = new Set(before.parts.flatMap(({ stretches }) => stretches.map(keyOf)));
  const keysAfter = new Set(after.parts.flatMap(({ stretches }) => stretches.map(keyOf)));
  const isEdited = (stretch: Stretch): boolean => !keysBefore.has(keyOf(stretch));
  const edited = after.parts.flatMap(({ stretches }) => stretches.filter(isEdited));
  if (!hasMoved && edited.length === 0) return;

  const carried = new Set<Secret>();
  const displaced = new Set<Secret>();
  for (const part of before.parts) {
    const stays = new Map<Stretch, boolean>();
    for (const [{ id }, stretch] of withStretches(part, locateSecrets(registry, part.text, part.find(), 'unknown'))) {
      const secret = registry.get(id);
      const { place } = stretch;
      if (!stays.has(stretch)) stays.set(stretch, keysAfter.has(keyOf(stretch)));
      if (!secret) {
        if (hasMoved || !stays.get(stretch)) yield { id: UNKEPT_ID, place, reason: 'unkept' };
        continue;
      }
      carried.add(secret);
      if (!stays.get(stretch)) displaced.add(secret);
      else if (hasMoved && !seenAt(secret, origin)) yield { id, place, reason: 'origin' };
    }
  }

  const uses: Use[] = [];
  const editedSet = new Set(edited);
  for (const part of after.parts) {
    if (!part.stretches.some((stretch) => editedSet.has(stretch))) continue;
    const matches = registry.findValues(part.text).toSorted((a, b) => a.start - b.start);
    for (const [{ id, start, end }, stretch] of withStretches(part, matches)) {
      const secret = registry.get(id);
      if (!secret || !carried.has(secret) || !editedSet.has(stretch)) continue;
      uses.push({ secret, stretch, isWhole: start === stretch.start && end === stretch.end });
    }
  }
  // A value too plain to be masked everywhere is followed only once it has left its place.
  const plain = [...displaced].filter(({ byValue }) => !byValue);
  for (const stretch of plain.length > 0 ? edited : []) {
    const value = SYNTAXES[stretch.syntax].decode(stretch.raw);
    const readings = [stretch.raw, value, decodeForm(value), decodeLayer(value)];
    for (const secret of plain) {
      if (readings.some((text) => text.includes(secret.value)))
        uses.push({ secret, stretch, isWhole: value === secret.value });
    }
  }
  for (const use of uses) {
    const concern = judge(use, origin);
    if (!concern) continue;
    // An edit can make such a value part of a name, where no lens would find it.
    const place = plain.reduce((name, { id, value }) => name.replaceAll(value, handleFor(id)), concern.place);
    yield { ...concern, place };
  }
}
