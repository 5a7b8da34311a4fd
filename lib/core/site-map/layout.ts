import type { Pace } from '../traffic/search/pace.ts';
import { DeclaredPaths } from './declared-paths.ts';
import { generalize } from './generalize.ts';
import { declaredForms } from './operation.ts';
import { type Endpoint, keyOf, pathOf, type Place } from './route.ts';

interface Slot extends Place {
  declared: readonly Endpoint[];
}

export interface Layout {
  /** By origin, path, operation and method. */
  slots: readonly Slot[];
  /** For each visited place, an index into `slots`. */
  indexOf: ReadonlyMap<Place, number>;
}

function declaredFor({ method, operation }: Place, onPath: readonly Endpoint[]): Endpoint[] {
  const fields = declaredForms(operation);
  return onPath.filter((endpoint) =>
    fields.length > 0
      ? fields.includes(endpoint.operation)
      : endpoint.method === method && [operation, ''].includes(endpoint.operation),
  );
}

/** Merges visited places into routes, and adds the declared endpoints that no visit accounts for. */
export async function layOut(places: readonly Place[], endpoints: readonly Endpoint[], pace: Pace): Promise<Layout> {
  const declaredPaths = new DeclaredPaths(endpoints);
  const visits: { place: Place; declared: Endpoint[]; isFree: boolean; segments: string[] }[] = [];
  for (const place of places) {
    if (pace.due) await pace.pause();
    const onPath = declaredPaths.find(place);
    const declared = declaredFor(place, onPath ?? []);
    visits.push({ place, declared, isFree: !onPath, segments: [...(declared[0] ?? onPath?.[0] ?? place).segments] });
  }
  const free = Map.groupBy(
    visits.filter(({ isFree }) => isFree),
    ({ place }) => place.origin,
  );
  for (const members of free.values()) {
    const paths = members.map(({ segments }) => segments);
    await generalize(paths, pace);
  }

  const accounted = new Set(visits.flatMap(({ declared }) => declared));
  const routes = new Map<string, { slot: Slot; order: string; members: Place[] }>();
  const add = ({ method, origin, operation }: Place, segments: readonly string[], declared: Endpoint[]): Place[] => {
    const slot = { method, origin, segments, operation, declared };
    const key = keyOf(slot);
    const route = routes.get(key) ?? { slot, order: [origin, pathOf(slot), operation, method].join('\0'), members: [] };
    routes.set(key, route);
    return route.members;
  };
  for (const { place, segments, declared } of visits) {
    if (pace.due) await pace.pause();
    add(place, segments, declared).push(place);
  }
  for (const endpoint of endpoints) if (!accounted.has(endpoint)) add(endpoint, endpoint.segments, [endpoint]);

  const sorted = [...routes.values()].toSorted((a, b) => (a.order < b.order ? -1 : 1));
  const indexOf = new Map<Place, number>();
  for (const [index, { members }] of sorted.entries()) {
    if (pace.due) await pace.pause();
    for (const place of members) indexOf.set(place, index);
  }
  return { slots: sorted.map(({ slot }) => slot), indexOf };
}
