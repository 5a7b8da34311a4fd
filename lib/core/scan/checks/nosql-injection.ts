import { type Contrast, contrasts, equation, firstOf, keepsToBaseline, outdoesCanary } from '../repeat.ts';
import type { Change, PointCheck, Subject } from '../subject.ts';
import { isNumeric, type Point } from '../target.ts';

const BY_OPERATOR = 'The value may be a query operator. The answer follows it, as the proof and the control show.';
const BY_CONDITION =
  'The answer follows a JavaScript condition added to the value, as in a $where clause: true in the proof, and false in the control.';

function operator({ kind }: Point, name: string, operand: string | number): Change {
  if (kind === 'json') return { value: JSON.stringify({ [name]: operand }), raw: true };
  return { value: String(operand), nameSuffix: `[${name}]` };
}

function* contrastsFor(subject: Subject): Generator<Contrast> {
  const { point, markers, changed, broke, writes } = subject;
  const [asBefore, showsMore] = [keepsToBaseline(subject), outdoesCanary(subject)];
  if (['json', 'query', 'form'].includes(point.kind)) {
    const own = point.kind === 'json' && isNumeric(point) ? Number(point.value) : point.value;
    const widened = (holds: boolean): Change => operator(point, holds ? '$ne' : '$eq', markers.word());
    // A write gets only an operator that matches what the value itself does, beside one that does not exist.
    const same = (holds: boolean): Change => operator(point, holds ? '$eq' : '$qe', own);
    yield writes
      ? { value: same, promises: asBefore, seen: BY_OPERATOR }
      : { value: widened, promises: showsMore, seen: BY_OPERATOR };
  }

  const condition = (holds: boolean): string => equation(markers, holds, '===');
  for (const quote of [...(isNumeric(point) ? [''] : []), "'", ...(broke ? ['"'] : [])]) {
    const rest = (last: string): string => quote && `${quote}a${quote}===${quote}${last}`;
    const joined = (start: string, by: string, holds: boolean, last: string): string =>
      [start + quote, condition(holds), rest(last)].filter(Boolean).join(by);
    if (changed)
      yield { value: (holds) => joined(point.value, '&&', holds, 'a'), promises: asBefore, seen: BY_CONDITION };
    // Where the true value matches nothing, only a condition that widens the query shows.
    if (writes || (changed && !broke)) continue;
    const nothing = (): string => (quote ? markers.word() : `-${markers.number(4)}`);
    yield { value: (holds) => joined(nothing(), '||', holds, 'b'), promises: showsMore, seen: BY_CONDITION };
  }
}

export const nosqlInjection: PointCheck = {
  id: 'nosql-injection',
  title: 'NoSQL injection',
  severity: 'high',
  cwe: 943,
  impact: 'Query operators, and true or false conditions. A write gets none that would match more.',
  description:
    'The value becomes part of a database query, as an operator or as code. An attacker can make the query match other records, and so pass a sign-in or read data that is not theirs.',
  remedy: 'Accept only a string or a number here, never an object. Build no $where clause or other code from input.',
  supersedes: ['database-error'],
  find: (subject) => firstOf(contrastsFor(subject), (contrast) => contrasts(subject, contrast)),
};
