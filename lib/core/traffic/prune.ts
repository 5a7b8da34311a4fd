import { Churn } from './churn.ts';
import type { Change } from './disk.ts';
import type { History } from './history.ts';
import { buildPack, type Pack, packSize, partIds, partSize } from './pack.ts';
import { readParts } from './read.ts';
import { buildSegment, rowsOf, type Segment } from './segment.ts';

/** Removes the rows. Their parts may be shared, so erasing those is left to `sweep`. */
export async function removal(history: History, ids: ReadonlySet<number>): Promise<Change> {
  const segments: Segment[] = [];
  const removedSegments: number[] = [];
  for (const segment of history.segments) {
    if (segment.ids.every((id) => ids.has(id))) {
      removedSegments.push(segment.key);
    } else if (segment.ids.some((id) => ids.has(id))) {
      // Rebuilding a million rows in one go would block the worker for seconds.
      await new Promise((resolve) => setTimeout(resolve));
      segments.push(
        buildSegment(
          segment.key,
          rowsOf(segment).filter(({ id }) => !ids.has(id)),
        ),
      );
    }
  }
  const removedIds = [...ids].filter(
    (id) => history.journal.has(id) || history.annotations.has(id) || history.streams.has(id),
  );
  return { counters: { ...history.counters, sweepDue: true }, removedIds, removedSegments, segments };
}

async function rewrite(history: History, pack: Pack, used: Uint8Array): Promise<void> {
  const ids = partIds(pack);
  const parts = await readParts(
    history,
    ids.filter((id) => used[id]),
  );
  const { counters } = history;
  await history.commit({
    counters: { ...counters, nextPack: counters.nextPack + 1 },
    removedPacks: [pack.key],
    packs: [
      buildPack(
        counters.nextPack,
        pack.firstPart,
        ids.map((id) => parts.get(id)),
      ),
    ],
  });
}

/** Erases every part that no row uses, a pack at a time. If it is interrupted, `sweepDue` has it run again. */
export async function sweep(history: History): Promise<void> {
  const used = new Uint8Array(history.counters.nextPart);
  for (const { parts } of history.segments) {
    for (const id of parts) used[id] = 1;
  }
  // Whole packs go first, which on a full disk makes room for rewriting the others.
  const unused = history.packs.filter((pack) => !partIds(pack).some((id) => used[id]));
  await history.commit({ removedPacks: unused.map(({ key }) => key) });
  const churn = new Churn();
  for (const pack of history.packs) {
    if (!partIds(pack).some((id) => !used[id] && partSize(pack, id) > 0)) continue;
    await rewrite(history, pack, used);
    churn.count(packSize(pack));
  }
  await history.commit({ counters: { ...history.counters, sweepDue: false } });
}
