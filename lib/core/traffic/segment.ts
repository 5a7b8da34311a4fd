import { PART_KINDS } from './part.ts';
import type { Row, Traits } from './row.ts';

/** Rows in order of id, as columns: quick to load and to scan, and light on the garbage collector. It never changes. */
export interface Segment {
  /** No more than its first id, and more than every id in the segments before it. */
  key: number;
  ids: Uint32Array;
  startedAt: Float64Array;
  durationMs: Float64Array;
  parentIds: Uint32Array;
  sizes: Uint32Array;
  /** Every URL, end to end. Row `i` has the stretch between offsets `i` and `i + 1`. */
  urls: string;
  urlOffsets: Uint32Array;
  /** For each row, an index into `traits`. */
  traitsOf: Uint32Array;
  traits: Traits[];
  /** Four part ids a row. */
  parts: Uint32Array;
}

const COLUMN_BYTES_PER_ROW = 52;

export function buildSegment(key: number, rows: readonly Row[]): Segment {
  const { length } = rows;
  const segment: Segment = {
    key,
    ids: new Uint32Array(length),
    startedAt: new Float64Array(length),
    durationMs: new Float64Array(length),
    parentIds: new Uint32Array(length),
    sizes: new Uint32Array(length),
    urls: rows.map((row) => row.url).join(''),
    urlOffsets: new Uint32Array(length + 1),
    traitsOf: new Uint32Array(length),
    traits: [],
    parts: new Uint32Array(length * PART_KINDS.length),
  };
  const known = new Map<string, number>();
  let urlOffset = 0;
  for (const [index, row] of rows.entries()) {
    const json = JSON.stringify(row.traits);
    const traits = known.get(json) ?? segment.traits.push(JSON.parse(json)) - 1;
    known.set(json, traits);
    urlOffset += row.url.length;
    segment.ids[index] = row.id;
    segment.startedAt[index] = row.startedAt;
    segment.durationMs[index] = row.durationMs;
    segment.parentIds[index] = row.parentId;
    segment.sizes[index] = row.size;
    segment.urlOffsets[index + 1] = urlOffset;
    segment.traitsOf[index] = traits;
    segment.parts.set(row.parts, index * PART_KINDS.length);
  }
  return segment;
}

export function urlAt({ urls, urlOffsets }: Segment, index: number): string {
  return urls.slice(urlOffsets[index], urlOffsets[index + 1]);
}

export function rowAt(segment: Segment, index: number): Row {
  const traits = segment.traits[segment.traitsOf[index] ?? -1];
  if (!traits) throw new RangeError(`The segment has no row ${index}.`);
  return {
    id: segment.ids[index] ?? 0,
    startedAt: segment.startedAt[index] ?? 0,
    durationMs: segment.durationMs[index] ?? 0,
    parentId: segment.parentIds[index] ?? 0,
    size: segment.sizes[index] ?? 0,
    url: urlAt(segment, index),
    traits,
    parts: PART_KINDS.map((_, side) => segment.parts[index * PART_KINDS.length + side] ?? 0),
  };
}

export function rowsOf(segment: Segment): Row[] {
  return Array.from(segment.ids, (_, index) => rowAt(segment, index));
}

export function segmentSize(segment: Segment): number {
  return segment.ids.length * COLUMN_BYTES_PER_ROW + segment.urls.length;
}
