/**
 * A digest is made of excerpts, not written by the model: it costs no request, cannot fail or invent anything, and
 * keeps citations exactly.
 */
import type { ModelMessage } from 'ai';
import type { Digest } from '../../store/session-state.ts';
import { formatPlan, readPlan } from '../plan.ts';
import { isFromTester } from '../prompt.ts';
import { citationsWithRanges, gist, listCitations } from './citations.ts';
import { countTokens, firstTokens, sum } from './tokens.ts';
import { callsOf, resultOf, textOf } from './turn-text.ts';

type Line = Digest['lines'][number];

/** Of a digest's tokens. What the tester said gives way last, since it may hold a rule for the whole session. */
const SHARES = { tester: 0.2, agent: 0.2, tool: 0.1, citations: 0.25, request: 0.15, plan: 0.1 };
const LINE_TOKENS = { tester: 100, agent: 70, tool: 25 };
/** Of each kind. */
const MAX_CITATIONS = 5000;
const LABELS = { tester: 'Tester', agent: 'You', tool: 'Data' };

export function extendDigest(earlier: Digest | undefined, history: readonly ModelMessage[], tokens: number): Digest {
  const all = [...(earlier?.lines ?? []), ...linesOf(history)];
  const kept = new Set<Line>();
  let spare = 0;
  for (const from of ['tester', 'agent', 'tool'] as const) {
    spare += tokens * SHARES[from];
    const lines = all.filter((line) => line.from === from);
    // A session's first words usually set its task.
    for (const line of [...lines.splice(0, from === 'tester' ? 2 : 0), ...lines.toReversed()]) {
      const cost = countTokens(line.text) + 3;
      if (cost > spare) break;
      spare -= cost;
      kept.add(line);
    }
  }
  const dropped = all.filter((line) => !kept.has(line)).flatMap(({ text }) => citationsWithRanges(text));
  const citations = [...new Set([...(earlier?.citations ?? []), ...dropped])];
  const request = history.findLast(isFromTester);
  const plan = history.flatMap((message) => (message.role === 'assistant' && readPlan(textOf(message))) || []).at(-1);
  return {
    lines: all.filter((line) => kept.has(line)),
    citations: [...Map.groupBy(citations, (citation) => citation[0]).values()].flatMap((kind) =>
      kind.slice(-MAX_CITATIONS),
    ),
    request: request ? firstTokens(textOf(request), tokens) : earlier?.request,
    plan: plan ? formatPlan(plan) : earlier?.plan,
  };
}

/** `tokens` is about the most that it takes. */
export function formatDigest({ lines, citations, request, plan }: Digest, tokens: number): string {
  const parts = [
    lines.map(({ from, text }) => `- ${LABELS[from]}: ${text}`).join('\n'),
    plan ? `Your last plan:\n${firstTokens(plan, tokens * SHARES.plan)}` : '',
    request ? `The tester's last message:\n${firstTokens(request, tokens * SHARES.request)}` : '',
  ].filter(Boolean);
  const spare = Math.max(tokens * SHARES.citations, tokens - sum(parts.map(countTokens)));
  const older = citations.length > 0 ? [`Cited before these: ${listCitations(citations, spare)}`] : [];
  return [...older, ...parts].join('\n\n');
}

function linesOf(history: readonly ModelMessage[]): Line[] {
  const calls = new Map(history.flatMap(callsOf).map((call) => [call.toolCallId, call]));
  return history.flatMap((message): Line[] => {
    const from = isFromTester(message) ? 'tester' : message.role === 'assistant' ? 'agent' : 'tool';
    const whole = textOf(message);
    // An attachment is the target's text, and must not pass for the tester's own.
    const [said = '', ...attached] = from === 'tester' ? whole.split(/^<attachment-\w+ /m) : [whole];
    const call = calls.get(resultOf(message)?.toolCallId ?? '');
    const cause = call ? `${call.toolName} ${gist(JSON.stringify(call.input), LINE_TOKENS.tool)} gave: ` : '';
    const lines: Line[] = attached.map((text) => ({
      from: 'tool',
      text: `attachment ${gist(text, LINE_TOKENS.tool)}`,
    }));
    return said.trim() ? [{ from, text: cause + gist(said, LINE_TOKENS[from]) }, ...lines] : lines;
  });
}
