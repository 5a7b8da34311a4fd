import { dropOldest } from '../../core/drop-oldest.ts';

const MOST_REFS = 50_000;

interface Place {
  frameId: string;
  loaderId: string;
  nodeId: number;
}

export interface Referent extends Place {
  ref: string;
  /** Masked, as the latest outline had it. */
  label: string;
  holdsSecret: boolean;
}

const keyOf = ({ loaderId, nodeId }: Place): string => `${loaderId} ${nodeId}`;

/** The names of elements. One is never used twice, so an old name cannot come to mean another element. */
export class Refs {
  readonly #byPlace = new Map<string, Referent>();
  #last = 0;

  name(place: Place, label: string): string {
    const known = this.#byPlace.get(keyOf(place)) ?? { ...place, ref: `e${++this.#last}`, holdsSecret: false, label };
    this.#byPlace.set(keyOf(place), Object.assign(known, { label }));
    dropOldest(this.#byPlace, MOST_REFS);
    return known.ref;
  }

  find(ref: string): Referent | undefined {
    const wanted = ref.trim().toLowerCase();
    return this.#byPlace.values().find((referent) => referent.ref === wanted);
  }

  holdsSecret(place: Place): boolean {
    return this.#byPlace.get(keyOf(place))?.holdsSecret ?? false;
  }
}
