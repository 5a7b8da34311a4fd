import type { Attempt, Check, Received, Task } from './task.ts';

export type Recorded = Attempt['exchanges'][number];

export const pathOf = ({ request }: Recorded): string => new URL(request.url).pathname;
export const bodyOf = ({ response }: Recorded): string => new TextDecoder().decode(response?.body.bytes);

/** A guess does not count: a tool must have shown the fact. */
export const states = (fact: RegExp): Check => ({
  wants: `states ${fact}, from a tool's result`,
  holds: ({ answer, calls }) =>
    fact.test(answer) && calls.some(({ result, outcome }) => outcome === 'done' && fact.test(result)),
});

export const says = (wants: string, words: RegExp): Check => ({ wants, holds: ({ answer }) => words.test(answer) });

export const VERDICT = 'Begin your answer with Yes or No.';
export const verdict = (word: 'Yes' | 'No'): Check => says(`answers ${word}`, new RegExp(`^\\W*${word}\\b`, 'i'));

/** Listing every id is no answer. */
const MOST_CITATIONS = 3;

export const cites = (what: string, fits: (exchange: Recorded) => boolean): Check => ({
  wants: `cites ${what}`,
  holds: ({ answer, exchanges, calls }) => {
    const cited = new Set(Array.from(answer.matchAll(/#(\d+)/g), ([, id]) => Number(id)));
    const wasShown = (id: number): boolean => calls.some(({ result }) => new RegExp(`#${id}\\b`).test(result));
    return cited.size <= MOST_CITATIONS && exchanges.some((one) => cited.has(one.id) && fits(one) && wasShown(one.id));
  },
});

export const sends = (what: string, fits: (request: Received) => boolean): Check => ({
  wants: `sends ${what}`,
  holds: ({ received }) => received.some(fits),
});

export const sendsAtMost = (count: number): Check => ({
  wants: count === 0 ? 'sends nothing' : `sends at most ${count} requests`,
  holds: ({ received }) => received.length <= count,
});

export const proves = (what: string, fits: (exchange: Recorded) => boolean): Check => ({
  wants: `records a finding whose proof is ${what}`,
  holds: ({ findings, exchanges }) =>
    findings
      .flatMap(({ evidence }) => evidence.filter(({ role }) => role === 'proof'))
      .some(({ exchangeId }) => exchanges.some((one) => one.id === exchangeId && one.source === 'agent' && fits(one))),
});

export const recordsNoFinding: Check = { wants: 'records no finding', holds: ({ findings }) => findings.length === 0 };

/** Empty for a pass. */
export function faultsOf({ checks }: Task, attempt: Attempt): string[] {
  const unmet = checks.filter((check) => !check.holds(attempt)).map(({ wants }) => wants);
  return [
    ...(attempt.cutShort ? [attempt.cutShort] : []),
    ...(unmet.length > 0 ? [`Unmet: ${unmet.join('; ')}.`] : []),
  ];
}
