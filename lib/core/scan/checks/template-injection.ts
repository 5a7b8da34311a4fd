import { hasFailed } from '../answer.ts';
import type { Markers } from '../markers.ts';
import { type Bait, firstOf, provokes } from '../repeat.ts';
import type { PointCheck } from '../subject.ts';

type Syntax = (sum: string) => string;

const TEMPLATES: Syntax[] = [
  (sum) => `{{${sum}}}`,
  (sum) => `\${${sum}}`,
  (sum) => `<%=${sum}%>`,
  (sum) => `#{${sum}}`,
  (sum) => `@(${sum})`,
];
const ALL_TEMPLATES: Syntax = (sum) => TEMPLATES.map((syntax) => syntax(sum)).join(' ');
/** A calculator is meant to multiply, but has no arrays. */
const CODE: Syntax[] = [(sum) => `[${sum}][0]`, (sum) => `'+[${sum}][0]+'`, (sum) => `"+[${sum}][0]+"`];

const SEEN = 'An expression in the value was worked out: the response holds the product of its two numbers.';

function bait(markers: Markers, syntax: Syntax): Bait {
  const [a, b] = [markers.number(4), markers.number(4)];
  // Some engines group the digits of a number.
  const digits = String(a * b).replace(/\B(?=(?:\d{3})+$)/g, '[,.\\s]?');
  return { value: syntax(`${a}*${b}`), sign: new RegExp(`(?<!\\d)${digits}(?!\\d)`) };
}

export const templateInjection: PointCheck = {
  id: 'template-injection',
  title: 'Template or expression injection',
  severity: 'high',
  cwe: 1336,
  impact: 'A multiplication, in the syntax of common template engines.',
  description:
    'The server evaluates the value as a template or as an expression. In most engines, that lets an attacker read the data of the application and run code on the server.',
  remedy: 'Pass input to a fixed template as data. Never join it into the text of a template or of code.',
  async find(subject) {
    const { markers, echoed, broke, sender } = subject;
    if (!echoed && !broke) return undefined;
    const attempt = (syntax: Syntax): ReturnType<typeof provokes> =>
      provokes(subject, () => bait(markers, syntax), SEEN);
    const together = await attempt(ALL_TEMPLATES);
    if (together) return together;
    // One engine's syntax can be an error in another's.
    const { last } = sender;
    const upset = last && (hasFailed(last) || last.status !== subject.accepted.answer.status);
    return firstOf([...(broke ? CODE : []), ...(upset ? TEMPLATES : [])], attempt);
  },
};
