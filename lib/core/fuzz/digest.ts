import { counted, countTokens, fitLines, shortenTo } from '../describe/budget.ts';
import { clustersOf, isSlowAmong, type Outcome } from './clusters.ts';

/** With the call, the task's own line and get_task, a whole job stays under 500 tokens. */
const DIGEST_TOKENS = 290;
const EXAMPLES = 3;
const STATUSES_SHOWN = 6;

/** Gives the masked payload of a step, cut to about that many tokens. */
export type ShowPayload = (index: number, tokens: number) => string;

export function quote(text: string, tokens: number): string {
  return JSON.stringify(shortenTo(text, tokens));
}

function sizes(cluster: readonly Outcome[]): string {
  const all = Uint32Array.from(cluster, ({ answer }) => answer?.size ?? 0).toSorted();
  return all[0] === all.at(-1) ? `${all[0]}B` : `${all[0]}-${all.at(-1)}B`;
}

function statusCounts(outcomes: readonly Outcome[]): string {
  const statuses = [...Map.groupBy(outcomes, ({ answer }) => answer?.status ?? 'unanswered')]
    .toSorted(([, a], [, b]) => b.length - a.length)
    .map(([status, { length }]) => `${length}×${status}`);
  return statuses.slice(0, STATUSES_SHOWN).join(' ') + (statuses.length > STATUSES_SHOWN ? ' …' : '');
}

export function digestOf(outcomes: readonly Outcome[], showPayload: ShowPayload): string {
  const clusters = clustersOf(outcomes);
  const largest = clusters.at(-1);
  if (!largest) return 'No results yet.';
  const isSlow = isSlowAmong(outcomes);

  const example = ({ index, exchangeId, answer }: Outcome): string => {
    const extracted = answer?.extracted === undefined ? '' : ` → ${quote(answer.extracted, 12)}`;
    return `${exchangeId === undefined ? '' : `#${exchangeId} `}${showPayload(index, 12)}${extracted}`;
  };
  const line = (cluster: readonly Outcome[], examples: number): string => {
    const [first = { index: 0 }] = cluster;
    const slow = isSlow(first) ? ' slow' : '';
    const kind = first.answer ? `${first.answer.status} ${sizes(cluster)}${slow}` : shortenTo(first.fault ?? '', 35);
    const shown = fitLines(cluster.slice(0, examples).map(example), 45);
    return `${cluster.length}× ${kind}: ${shown.join(', ')}${shown.length < cluster.length ? ', …' : ''}`;
  };

  const head = `${counted(outcomes.length, 'result')} (${statusCounts(outcomes)}) in ${counted(clusters.length, 'cluster')}, outliers first:`;
  const last = line(largest, 1);
  const others = clusters.slice(0, -1);
  const lines = fitLines(
    others.values().map((cluster) => line(cluster, EXAMPLES)),
    DIGEST_TOKENS - countTokens(head + last) - 25,
  );
  const left = others.length - lines.length;
  const more = left > 0 ? [`[${counted(left, 'more cluster')}. get_task with offset lists every result.]`] : [];
  return [head, ...lines, ...more, last].join('\n');
}
