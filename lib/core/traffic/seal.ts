import type { Exchange } from '../exchange.ts';
import type { Change, Counters } from './disk.ts';
import { digestLargeBodies, type Draft, Drafts } from './drafts.ts';
import { type History, weigh } from './history.ts';
import { buildPack, type NewPack } from './pack.ts';
import { contentOf, NO_PART, PART_KINDS } from './part.ts';
import { type Row, toRow } from './row.ts';
import { buildSegment, rowsOf, type Segment, segmentSize } from './segment.ts';

const PACK_BYTES = 8 * 1024 * 1024;
const SEGMENT_ROWS = 8192;
/** New rows join the last segment while it is smaller than this, so that large bodies do not make many tiny segments. */
const OPEN_SEGMENT_BYTES = 64 * 1024;

function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** Turns exchanges into rows and packs, for one transaction. */
class Sealer {
  readonly packs: NewPack[] = [];
  readonly counters;
  readonly #history: History;
  readonly #byDigest = new Map<string, Draft>();

  constructor(history: History) {
    this.#history = history;
    this.counters = { ...history.counters };
  }

  /** Makes at most one pack. */
  async rows(exchanges: readonly Exchange[]): Promise<Row[]> {
    const contents = exchanges.flatMap((exchange) => PART_KINDS.map((kind) => contentOf(exchange, kind)));
    const digests = await digestLargeBodies(contents);
    const drafts = new Drafts(this.#byDigest, this.#history.partsByDigest);
    const parts = contents.map((content) => content && drafts.share(content, digests.get(content)));
    this.#pack(drafts.fresh);
    return exchanges.map((exchange, index) => {
      const ids = PART_KINDS.map((_, side) => parts[index * PART_KINDS.length + side]?.id ?? NO_PART);
      return toRow(exchange, ids);
    });
  }

  #pack(drafts: readonly Draft[]): void {
    if (drafts.length === 0) return;
    // Like beside like makes for sparse filters, and keeps binary bodies out of the way of a scan.
    const ordered = drafts.toSorted(
      ({ part: a }, { part: b }) => compareText(a.kind, b.kind) || compareText(a.contentType, b.contentType),
    );
    const firstPart = this.counters.nextPart;
    for (const draft of ordered) draft.id = this.counters.nextPart++;
    this.packs.push(
      buildPack(
        this.counters.nextPack++,
        firstPart,
        ordered.map(({ part }) => part),
      ),
    );
  }
}

function* batches(exchanges: readonly Exchange[]): Generator<Exchange[]> {
  let batch: Exchange[] = [];
  let bytes = 0;
  for (const exchange of exchanges) {
    batch.push(exchange);
    bytes += weigh(exchange);
    if (bytes < PACK_BYTES && batch.length < SEGMENT_ROWS) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

/** Moves the journal, and these newer exchanges, into segments and packs. */
export async function seal(history: History, added: readonly Exchange[]): Promise<Change & { counters: Counters }> {
  const sealer = new Sealer(history);
  const segments: Segment[] = [];
  for (const batch of batches([...history.journal.values(), ...added])) {
    const rows = await sealer.rows(batch);
    const last = segments.length === 0 ? history.segments.at(-1) : undefined;
    const isOpen = last !== undefined && segmentSize(last) < OPEN_SEGMENT_BYTES;
    segments.push(isOpen ? buildSegment(last.key, [...rowsOf(last), ...rows]) : buildSegment(rows[0]?.id ?? 0, rows));
  }
  const counters = { ...sealer.counters, nextId: Math.max(history.counters.nextId, (added.at(-1)?.id ?? 0) + 1) };
  return { counters, clearJournal: history.journal.size > 0, segments, packs: sealer.packs };
}

/** The parts that this leaves unused are erased by the next sweep. */
export async function reseal(history: History, segment: Segment, exchange: Exchange): Promise<Change> {
  const sealer = new Sealer(history);
  const replacement = await sealer.rows([exchange]);
  const rows = rowsOf(segment).flatMap((row) => (row.id === exchange.id ? replacement : [row]));
  return { counters: sealer.counters, segments: [buildSegment(segment.key, rows)], packs: sealer.packs };
}
