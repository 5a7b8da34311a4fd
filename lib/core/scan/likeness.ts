import { steady } from '../compare/volatile.ts';
import { decodeLayer } from '../secrets/escapes.ts';
import type { Answer } from './answer.ts';
import { MARKER } from './markers.ts';

const WORD = /[\p{L}\p{N}]+/gu;
const HANDLE = /\{\{secret:\d+\}\}/g;
/** A shorter word is part of any value by chance. */
const LEAST_PIECE = 4;

type Counts = Map<string, number>;

const counted = new WeakMap<Answer, Counts>();

const wordsIn = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** Words survive every way of encoding punctuation, so an echo can be set aside however it was escaped. */
function countsOf(answer: Answer): Counts {
  const known = counted.get(answer);
  if (known) return known;
  const counts: Counts = new Map([[`status ${answer.status} ${answer.landing?.status}`, 1]]);
  const text = steady(decodeLayer(decodeLayer(`${answer.shown} ${answer.landing?.shown ?? ''}`)));
  for (const word of wordsIn(text.replace(HANDLE, ''))) counts.set(word, (counts.get(word) ?? 0) + 1);
  counted.set(answer, counts);
  return counts;
}

/** An application may cut a value short, or drop its punctuation, before it echoes it. */
function echoTest(answers: readonly Answer[]): (word: string) => boolean {
  const sent = answers.map((answer) => wordsIn(answer.sent));
  const whole = new Set(sent.flat());
  const joined = sent.map((words) => words.join('')).join(' ');
  return (word) => whole.has(word) || MARKER.test(word) || (word.length >= LEAST_PIECE && joined.includes(word));
}

/** Words that every one of `these` has more often than any of `those`, or less often. Echoes of input do not count. */
export function tellingWords(these: readonly Answer[], those: readonly Answer[]): string[] {
  const [ours, theirs] = [these.map(countsOf), those.map(countsOf)];
  const isEcho = echoTest([...these, ...those]);
  const exceeds = (more: Counts[], fewer: Counts[], word: string): boolean =>
    more.every((one) => fewer.every((other) => (one.get(word) ?? 0) > (other.get(word) ?? 0)));
  const exceeding = (more: Counts[], fewer: Counts[]): string[] =>
    [...(more[0]?.keys() ?? [])].filter((word) => exceeds(more, fewer, word) && !isEcho(word));
  return [...exceeding(ours, theirs), ...exceeding(theirs, ours)];
}

export function areEqual(one: Answer, other: Answer): boolean {
  return tellingWords([one], [other]).length === 0;
}

export type Alike = (one: Answer, other: Answer) => boolean;

/** How a request is answered when nothing is done to it. */
export interface Baseline {
  answer: Answer;
  /** Allows for as much change as there was between two such answers. */
  alike: Alike;
  /** Its words change by themselves, so one pair of answers says little. */
  varies: boolean;
}

export function baselineFrom(answer: Answer, twin: Answer): Baseline {
  const noise = new Set(tellingWords([answer], [twin]));
  const hasDigit = (word: string): boolean => /\d/.test(word);
  const numbersVary = noise.values().some(hasDigit);
  const allowed = [...noise].filter((word) => !hasDigit(word)).length;
  const matters = (word: string): boolean => !noise.has(word) && !(numbersVary && hasDigit(word));
  const alike: Alike = (one, other) =>
    one.status === other.status && tellingWords([one], [other]).filter(matters).length <= allowed;
  return { answer, alike, varies: allowed > 0 };
}
