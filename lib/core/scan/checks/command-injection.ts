import { matchIn } from '../answer.ts';
import type { Markers } from '../markers.ts';
import { type Bait, firstOf, provokes } from '../repeat.ts';
import type { PointCheck, Subject } from '../subject.ts';

const NAMES = /(?:^|_)(?:cmd|command|exec|run|shell|ping|host(?:name)?|ip|addr(?:ess)?|domain|target|args?)(?:_|$)/;
const SHELL_ERROR = /\b(?:ba|da)?sh: (?:-c: )?(?:line )?\d|unexpected EOF|Unterminated quoted string|Command failed/;
const SEEN = 'A command added to the value ran: the response holds the result of its arithmetic.';

type Form = (markers: Markers) => Bait;

function echoing(write: (command: string) => string): Form {
  return (markers) => {
    const [word, a, b] = [markers.word(), markers.number(3), markers.number(3)];
    return { value: write(`echo ${word}$((${a}*${b}))`), sign: new RegExp(`${word}${a * b}`, 'i') };
  };
}

function adding(write: (a: number, b: number) => string): Form {
  return (markers) => {
    const [a, b] = [markers.number(8), markers.number(8)];
    return { value: write(a, b), sign: new RegExp(`(?<!\\d)${a + b}(?!\\d)`) };
  };
}

/** It works bare and in either kind of quotes. A pipe, unlike a semicolon, cannot end an SQL statement early. */
const IN_ANY_QUOTES = echoing((echo) => `|${echo} #'|${echo} #"|${echo} #`);

function* otherForms({ writes, point }: Subject): Generator<Form> {
  yield echoing((echo) => `&${echo}`);
  yield echoing((echo) => `$(${echo})`);
  yield adding((a, b) => `|expr ${a} + ${b}`);
  yield adding((a, b) => `&set /a ${a}+${b}`);
  if (point.kind !== 'header') yield echoing((echo) => `\n${echo}`);
  if (!writes) yield echoing((echo) => `;${echo}`);
}

export const commandInjection: PointCheck = {
  id: 'command-injection',
  title: 'Command injection',
  severity: 'critical',
  cwe: 78,
  impact: 'A shell command that only prints the result of a sum.',
  description:
    "The value becomes part of a shell's command line. An attacker can run any command as the application's account.",
  remedy: 'Start programs with a list of arguments and no shell, and check each value against a strict pattern.',
  find(subject) {
    const { point, markers, canary } = subject;
    const isLikely = subject.isNamed(NAMES) || matchIn(canary.answer, SHELL_ERROR) !== undefined;
    return firstOf([IN_ANY_QUOTES, ...(isLikely ? otherForms(subject) : [])], (form) => {
      const bait = (): Bait => {
        const { value, sign } = form(markers);
        return { value: (point.value || markers.word()) + value, sign };
      };
      return provokes(subject, bait, SEEN);
    });
  },
};
