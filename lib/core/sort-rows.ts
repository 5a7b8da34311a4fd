import type { ExchangeSummary } from './exchange.ts';
import type { Pace } from './traffic/search/pace.ts';
import type { SortColumn } from './workbench-api.ts';

const HOST_AND_PATH = /^[^/]*\/\/(?:[^/?#]*@)?([^/?#]*)([^]*)/;

function keyOf(row: ExchangeSummary, column: SortColumn): string | number {
  if (column === 'host' || column === 'path') return HOST_AND_PATH.exec(row.url)?.[column === 'host' ? 1 : 2] ?? '';
  return (column === 'comment' ? row.annotation?.comment : row[column]) ?? '';
}

/** Takes ids from the highest down. Only the distinct keys are sorted, and most columns have few. */
export async function sortRows(
  ids: Uint32Array,
  { column, descending }: { column: SortColumn; descending: boolean },
  summaryOf: (id: number) => ExchangeSummary | undefined,
  pace: Pace,
): Promise<Uint32Array> {
  if (column === 'id') return descending ? ids : ids.toReversed();
  const groups = new Map<string | number, number[]>();
  for (const [index, id] of ids.entries()) {
    if (index % 1024 === 0 && pace.due) await pace.pause();
    const row = summaryOf(id);
    if (!row) continue;
    const key = keyOf(row, column);
    const group = groups.get(key);
    if (group) group.push(id);
    else groups.set(key, [id]);
  }
  const keys = [...groups.keys()].toSorted((a, b) => (a < b ? 1 : -1));
  const sorted = Uint32Array.from(keys.flatMap((key) => groups.get(key) ?? []));
  return descending ? sorted : sorted.toReversed();
}
