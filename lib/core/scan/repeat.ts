import { mark } from '../checks/check.ts';
import { type Answer, hasFailed, matchIn, pageOf } from './answer.ts';
import { areEqual, tellingWords } from './likeness.ts';
import type { Markers } from './markers.ts';
import type { Proof } from './probe.ts';
import type { Change, Subject } from './subject.ts';

/** Neither a drift, a cycle nor an alternation follows this order. A page that varies by itself is given all of it. */
const TURNS = Array.from('TFFTFTTFFTTFTFFT', (letter) => letter === 'T');
const QUIET_TURNS = 8;

/** The second result of an attempt that succeeds twice. Each attempt makes markers of its own. */
export async function twice<Result>(attempt: () => Promise<Result | undefined>): Promise<Result | undefined> {
  return (await attempt()) === undefined ? undefined : attempt();
}

/** The first result that one of the items gives. */
export async function firstOf<Item, Result>(
  items: Iterable<Item>,
  attempt: (item: Item) => Promise<Result | undefined>,
): Promise<Result | undefined> {
  for (const item of items) {
    const result = await attempt(item);
    if (result !== undefined) return result;
  }
  return undefined;
}

export interface Bait {
  value: string;
  /** What only an interpreter of the value could have written. */
  sign: RegExp;
}

/** Proves that a value makes its sign appear, where the true value does not. */
export function provokes(subject: Subject, makeBait: () => Bait, seen: string): Promise<Proof | undefined> {
  const control = subject.baseline;
  return twice(async () => {
    const { value, sign } = makeBait();
    if (matchIn(control, sign) !== undefined) return undefined;
    const proof = await subject.send(value);
    const found = matchIn(proof, sign);
    return found === undefined ? undefined : { proof, control, seen, highlights: mark('response.body', found) };
  });
}

/** `8123-4000=4123`, or a false one that looks just the same. */
export function equation(markers: Markers, holds: boolean, equals = '='): string {
  const [part, rest] = [markers.number(4), markers.number(4)];
  return `${part + rest + (holds ? 0 : markers.number(2))}-${part}${equals}${rest}`;
}

export interface Contrast {
  /** Gives a fresh value of either kind. */
  value(holds: boolean): string | Change;
  /** Whether the first answer to a value that holds makes the rest worth sending. */
  promises(answer: Answer): boolean;
  seen: string;
}

/** Proves that two kinds of value, which only an interpreter tells apart, get different answers every time. */
export async function contrasts(subject: Subject, contrast: Contrast): Promise<Proof | undefined> {
  const yes: Answer[] = [];
  const no: Answer[] = [];
  let telling: string[] = [];
  let varies = false;
  for (const [turn, holds] of TURNS.entries()) {
    if (turn === QUIET_TURNS && !varies) break;
    const own = holds ? yes : no;
    const [first] = own;
    let answer = await subject.send(contrast.value(holds));
    if (first && hasFailed(answer) && !hasFailed(first)) answer = await subject.send(contrast.value(holds));
    if (turn === 0 && !contrast.promises(answer)) return undefined;
    varies ||= first !== undefined && !areEqual(first, answer);
    own.push(answer);
    telling = tellingWords(yes, no);
    if (turn > 0 && telling.length === 0) return undefined;
  }
  const [proof, control] = [yes.at(-1), no.at(-1)];
  if (!proof || !control) return undefined;
  const only = telling.filter((word) => word.length > 3 && !pageOf(control).text.toLowerCase().includes(word));
  const words = only.slice(0, 3).map((word) => new RegExp(word, 'i').exec(pageOf(proof).text)?.[0]);
  return { proof, control, seen: contrast.seen, highlights: mark('response.body', ...words), confidence: 'firm' };
}

/** Whether an answer may be what the true value gets. Where answers change anyway, only the status can say no. */
export function keepsToBaseline({ baseline, canary, alike, varies, writes }: Subject): (answer: Answer) => boolean {
  const distance = (answer: Answer): number => tellingWords([answer], [baseline]).length;
  return (answer) =>
    answer.status === baseline.status &&
    (writes || varies || alike(answer, baseline) || 2 * distance(answer) < distance(canary.answer));
}

/** Whether an answer may hold more than a value that matches nothing gets. */
export function outdoesCanary({ canary, alike, varies }: Subject): (answer: Answer) => boolean {
  return (answer) => answer.status > 0 && answer.status < 400 && (varies || !alike(answer, canary.answer));
}
