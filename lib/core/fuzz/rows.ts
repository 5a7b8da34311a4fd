import { toCsv } from '../csv.ts';
import type { FuzzRow, FuzzSort } from './api.ts';
import { clustersOf, type Outcome } from './clusters.ts';
import { scheduleOf } from './schedule.ts';
import type { FuzzJob } from './stored.ts';

const collator = new Intl.Collator('en', { numeric: true });

/** Outliers first. */
export function rowsOf(job: FuzzJob, outcomes: readonly Outcome[]): FuzzRow[] {
  const schedule = scheduleOf(job);
  const isNamed = job.points.length > 1;
  return clustersOf(outcomes).flatMap((cluster, place) =>
    cluster.map(({ index, exchangeId, answer, fault }) => ({
      number: index + 1,
      cluster: place + 1,
      alike: cluster.length,
      payload: schedule
        .at(index)
        .map(({ point, value }) => (isNamed ? `${point}=${value}` : value))
        .join(', '),
      exchangeId,
      status: answer?.status,
      size: answer?.size,
      durationMs: answer?.durationMs,
      note: answer?.extracted ?? fault,
    })),
  );
}

export function sortedRows(rows: readonly FuzzRow[], { column, descending }: FuzzSort): FuzzRow[] {
  return rows.toSorted(({ [column]: a }, { [column]: b }) => {
    // An empty cell goes last either way.
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    const order = typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b));
    return descending ? -order : order;
  });
}

export function rowsAsCsv(rows: FuzzRow[]): string {
  return toCsv(['number', 'cluster', 'alike', 'payload', 'status', 'size', 'durationMs', 'note', 'exchangeId'], rows);
}
