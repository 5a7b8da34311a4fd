/** Stands for the origin of an endpoint whose definition names none. */
export const ANY_ORIGIN = '{host}';

/** Where a request goes, once the values in it are set aside. */
export interface Place {
  method: string;
  origin: string;
  /** The path after its first slash. A segment in braces is a placeholder. */
  segments: readonly string[];
  /** What tells apart requests to one path: `do=edit`, `query Cart {cart}`. Mostly empty. */
  operation: string;
}

export interface Parameter {
  place: string;
  name: string;
  type: string;
  required?: boolean;
}

/** A stored record of an endpoint that is known without a visit. It holds names and types, and never a value. */
export interface Endpoint extends Place {
  summary: string;
  parameters: readonly Parameter[];
}

export interface Route extends Place {
  declared: readonly Endpoint[];
  /** Newest first. */
  ids: number[];
  /** How many of those the tester or the agent sent as tests. A visit is none. */
  tests: number;
  /** How many were answered with 404. */
  missing: number;
}

export function pathOf({ segments }: Pick<Place, 'segments'>): string {
  return `/${segments.join('/')}`;
}

export function keyOf(place: Place): string {
  return `${place.method} ${place.origin}${pathOf(place)}${place.operation && ` ${place.operation}`}`;
}

export function isPlaceholder(segment: string): boolean {
  return segment.includes('{');
}
