import type { Comparison, Difference } from '../compare/exchanges.ts';
import type { MaskedExchange } from '../masked-exchange.ts';
import { boundary, counted, countTokens, shareLines, shorten, shortenTo } from './budget.ts';
import { describeOutcome } from './exchange.ts';

const LEAD_CHARS = 30;
const PARTS = ['request', 'response'] as const;

/** Two long values are shown from just before where they part. */
function describeDifference({ where, before, after }: Difference, tokens: number): string {
  const place = shorten(where.replace(/^(?:request|response) /, ''), 120);
  if (before === undefined || after === undefined)
    return `${before === undefined ? '+' : '-'} ${place}: ${shortenTo(before ?? after ?? '', tokens)}`;
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = same > 2 * LEAD_CHARS ? boundary(before, same - LEAD_CHARS) : 0;
  const [left, right] = [before, after].map((text) => (start > 0 ? '…' : '') + shortenTo(text.slice(start), tokens));
  return `~ ${place}: ${left} → ${right}`;
}

export function describeComparison(
  before: MaskedExchange,
  after: MaskedExchange,
  comparisons: Record<(typeof PARTS)[number], Comparison>,
  tokens: number,
): string {
  const partial = [before, after].flatMap((exchange) =>
    PARTS.flatMap((part) =>
      exchange[part]?.incomplete ? [`The ${part} body of #${exchange.id} is incomplete, so more may differ.`] : [],
    ),
  );
  const opening = [shortenTo(describeOutcome(before), 100), shortenTo(describeOutcome(after), 100), ...partial];
  const aside = PARTS.flatMap((part) => [...comparisons[part].setAside]);
  const closing = aside.length > 0 ? [shortenTo(`Set aside as volatile: ${aside.join(', ')}`, tokens / 8)] : [];

  const left = tokens - countTokens([...opening, ...closing].join('\n')) - 80;
  const lines = PARTS.map((part) =>
    comparisons[part].differences.map((difference) => describeDifference(difference, Math.max(30, tokens / 30))),
  );
  const fitting = shareLines(lines, left);
  const sections = PARTS.flatMap((part, index) => {
    const { count } = comparisons[part];
    const shown = fitting[index] ?? [];
    const more = shown.length < count ? [`[${count - shown.length} more. Raise max_tokens, or use read_body.]`] : [];
    return [
      `${part === 'request' ? 'Request' : 'Response'}: ${count === 0 ? 'same' : counted(count, 'difference')}`,
      ...shown,
      ...more,
    ];
  });
  return [...opening, ...sections, ...closing].join('\n');
}
