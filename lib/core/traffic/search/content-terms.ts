import { isInSlab, release } from '../../slab.ts';
import { Churn } from '../churn.ts';
import type { Pack } from '../pack.ts';
import {
  type Content,
  contentOf,
  contentText,
  decodePart,
  NO_PART,
  type Part,
  PART_KINDS,
  type PartKind,
} from '../part.ts';
import { readParts } from '../read.ts';
import type { Segment } from '../segment.ts';
import { type Chunk, messageContent } from '../stream-chunk.ts';
import { maskContent } from './masking.ts';
import type { Matcher, Verdict } from './matcher.ts';
import { filterRows, type RowTest, type Run, type Selection, sightOf } from './run.ts';
import { NO, UNKNOWN, YES } from './view.ts';

/** Reads that are under way while one result is being scanned. */
const PACKS_AHEAD = 2;
const CHUNKS_AHEAD = 16;

const POSSIBLE = 1;
const WANTED = 2;

async function* readAhead<Item, Result>(
  items: readonly Item[],
  ahead: number,
  read: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const reading: Promise<Result>[] = [];
  for (const item of items) {
    const result = read(item);
    // A failure surfaces when its turn comes, or not at all if the search has ended by then.
    result.catch(() => undefined);
    reading.push(result);
    if (reading.length > ahead) yield* reading.splice(0, 1);
  }
  yield* reading;
}

/** `onPlain` is called if masking turns out to change nothing. */
function matchContent({ view: { lens } }: Run, matcher: Matcher, content: Content, onPlain?: () => void): Verdict {
  const raw = contentText(content);
  if (!lens || raw === undefined) return matcher.matches(raw);
  if (!matcher.mayMatchMasked(raw)) return false;
  const masked = maskContent(lens, content, raw);
  if (masked === raw) onPlain?.();
  return matcher.matches(masked);
}

/** By part id: `POSSIBLE` for the undecided parts that their block's filter does not rule out. */
function screen(run: Run, matcher: Matcher, kind: PartKind, verdicts: Uint8Array, plain: Uint8Array): Uint8Array {
  const marks = new Uint8Array(run.nextPart);
  for (const { blocks } of run.packs) {
    for (const { kind: blockKind, from, to, filter } of blocks) {
      if (blockKind !== kind || !matcher.mayMatchMaskedIn(filter)) continue;
      const onlyIfMasked = !matcher.mayMatchIn(filter);
      for (let id = from; id < to; id++) {
        if (verdicts[id] === UNKNOWN && !(onlyIfMasked && plain[id] === YES)) marks[id] = POSSIBLE;
      }
    }
  }
  return marks;
}

function wantedIn({ firstPart, labelOf }: Pack, marks: Uint8Array): number[] {
  const ids: number[] = [];
  for (let id = firstPart; id < firstPart + labelOf.length; id++) {
    if (marks[id] === WANTED) ids.push(id);
  }
  return ids;
}

/** Headers or bodies. Each distinct part is read at most once, and only if a selected row uses it. */
export async function matchParts(run: Run, selection: Selection, matcher: Matcher, kind: PartKind): Promise<Selection> {
  const { history, view, pace, journal } = run;
  const side = PART_KINDS.indexOf(kind);
  const partAt = ({ parts }: Segment, index: number): number => parts[index * PART_KINDS.length + side] ?? NO_PART;
  const verdicts = view.verdicts(matcher.key, run.nextPart);
  const plain = view.plainParts(run.nextPart);
  const marks = screen(run, matcher, kind, verdicts, plain);

  await filterRows(run, selection, (segment) => {
    const sees = sightOf(run, segment);
    return (index) => {
      const part = partAt(segment, index);
      if (marks[part] === POSSIBLE && sees(index)) marks[part] = WANTED;
      return false;
    };
  });

  const churn = new Churn();
  const judge = (id: number, part: Part): Verdict => {
    churn.count(part.bytes.length);
    const content = decodePart(part);
    if (plain[id] === YES) return matcher.matches(contentText(content));
    return matchContent(run, matcher, content, () => (plain[id] = YES));
  };
  const groups = run.packs.map((pack) => wantedIn(pack, marks)).filter((ids) => ids.length > 0);
  for await (const parts of readAhead(groups, PACKS_AHEAD, (ids) => readParts(history, ids))) {
    for (const [id, part] of parts) {
      if (!isInSlab(part.bytes)) churn.count(part.bytes.length);
      const verdict = matcher.mayMatchPart(part) && judge(id, part);
      verdicts[id] = (typeof verdict === 'boolean' ? verdict : await verdict) ? YES : NO;
      if (pace.due) await pace.pause();
    }
    for (const { bytes } of parts.values()) release(bytes);
  }

  const testFor = (segment: Segment): RowTest => {
    if (segment !== run.segments.at(-1)) return (index) => verdicts[partAt(segment, index)] === YES;
    const sees = sightOf(run, segment);
    return async (index, id) => {
      if (pace.due) await pace.pause();
      const exchange = journal.get(id);
      const content = exchange && contentOf(exchange, kind);
      return content !== undefined && sees(index) && matchContent(run, matcher, content);
    };
  };
  return filterRows(run, selection, testFor);
}

export async function matchStreams(run: Run, selection: Selection, matcher: Matcher): Promise<Selection> {
  const { history, pace } = run;
  const passed = new Uint8Array(selection.length);
  if (history.streams.size === 0) return passed;
  const visible = await filterRows(run, selection, (segment) => {
    const sees = sightOf(run, segment);
    return (index, id) => history.streams.has(id) && sees(index);
  });
  const chunks = [...history.streams.values()]
    .flat()
    .filter(({ exchangeId, filter }) => visible[exchangeId] && matcher.mayMatchMaskedIn(filter));
  const read = async (chunk: Chunk): Promise<[number, Content[]]> => {
    const messages = passed[chunk.exchangeId] ? [] : await history.disk.readChunk(chunk);
    return [chunk.exchangeId, messages.map(messageContent)];
  };
  for await (const [id, contents] of readAhead(chunks, CHUNKS_AHEAD, read)) {
    for (const content of contents) {
      if (!passed[id] && (await matchContent(run, matcher, content))) passed[id] = 1;
      if (pace.due) await pace.pause();
    }
  }
  return passed;
}
