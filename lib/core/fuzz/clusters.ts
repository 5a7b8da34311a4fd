import { HASH_MASK } from './fingerprint.ts';
import type { FuzzAnswer } from './stored.ts';

/** A finished step. One with no answer says why in `fault`. */
export interface Outcome {
  index: number;
  exchangeId?: number;
  answer?: FuzzAnswer;
  fault?: string;
}

type Answered = Outcome & { answer: FuzzAnswer };

/** A wording this rare is no pattern. */
const RARE = 2;
/** With more rare wordings or extracted values than this, they are what varies and not what stands out. */
const MOST_VARIANTS = 8;
const SLOW_MS = 2000;

const isAnswered = (outcome: Outcome): outcome is Answered => outcome.answer !== undefined;

function groups<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[][] {
  return [...Map.groupBy(items, keyOf).values()];
}

export function isSlowAmong(outcomes: readonly Outcome[]): (outcome: Outcome) => boolean {
  const times = Float64Array.from(outcomes.filter(isAnswered), ({ answer }) => answer.durationMs).toSorted();
  const limit = 5 * (times[(times.length - 1) >> 1] ?? 0) + SLOW_MS;
  return ({ answer }) => answer !== undefined && answer.durationMs > limit;
}

/** A word of the payload may be the page's own too. It counts as such if that gives a more common wording. */
function commonest({ content, echoes }: FuzzAnswer, counts: ReadonlyMap<number, number>): number {
  let candidates = [content];
  for (const echo of echoes) candidates = candidates.concat(candidates.map((hash) => (hash + echo) & HASH_MASK));
  return candidates.reduce((best, hash) => ((counts.get(hash) ?? 0) > (counts.get(best) ?? 0) ? hash : best));
}

function byWording(outcomes: readonly Answered[]): Answered[][] {
  const counts = new Map<number, number>();
  for (const { answer } of outcomes) counts.set(answer.content, (counts.get(answer.content) ?? 0) + 1);
  const wordings = groups(outcomes, ({ answer }) => commonest(answer, counts));
  const rare = groups(
    wordings.filter(({ length }) => length <= RARE),
    ([first]) => first?.answer.shape,
  );
  return [
    ...wordings.filter(({ length }) => length > RARE),
    ...rare.flatMap((alike) => (alike.length > MOST_VARIANTS ? [alike.flat()] : alike)),
  ];
}

/** Splits where no response is of a length in between. */
function byLength(outcomes: readonly Answered[]): Answered[][] {
  const bands: Answered[][] = [];
  let reach = -1;
  for (const outcome of outcomes.toSorted((a, b) => a.answer.least - b.answer.least)) {
    if (outcome.answer.least > reach) bands.push([]);
    bands.at(-1)?.push(outcome);
    reach = Math.max(reach, outcome.answer.most * 1.15 + 8);
  }
  return bands;
}

function byExtract(outcomes: readonly Answered[]): Answered[][] {
  const values = groups(outcomes, ({ answer }) => answer.extracted);
  if (values.length <= MOST_VARIANTS) return values;
  return groups(outcomes, ({ answer }) => answer.extracted === undefined);
}

/** Responses that are alike, with the smallest cluster first and each in the order of sending. */
export function clustersOf(outcomes: readonly Outcome[]): Outcome[][] {
  const isSlow = isSlowAmong(outcomes);
  const answered = groups(outcomes.filter(isAnswered), (outcome) => `${outcome.answer.status} ${isSlow(outcome)}`)
    .flatMap(byWording)
    .flatMap(byLength)
    .flatMap(byExtract);
  const unanswered = groups(
    outcomes.filter((outcome) => !outcome.answer),
    ({ fault }) => fault,
  );
  const clusters: Outcome[][] = [...answered, ...unanswered];
  const statuses = Map.groupBy(outcomes, ({ answer }) => answer?.status);
  const withItsStatus = ([first]: Outcome[]): number => statuses.get(first?.answer?.status)?.length ?? 0;
  return clusters
    .map((cluster) => cluster.toSorted((a, b) => a.index - b.index))
    .toSorted(
      (a, b) => a.length - b.length || withItsStatus(a) - withItsStatus(b) || (a[0]?.index ?? 0) - (b[0]?.index ?? 0),
    );
}
