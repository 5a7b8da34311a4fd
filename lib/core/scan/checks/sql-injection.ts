import { mark } from '../../checks/check.ts';
import { hasFailed, matchIn } from '../answer.ts';
import type { Proof } from '../probe.ts';
import { type Contrast, contrasts, equation, firstOf, keepsToBaseline, outdoesCanary, twice } from '../repeat.ts';
import type { PointCheck, Subject } from '../subject.ts';
import { isNumeric } from '../target.ts';

/** Errors of a statement's syntax alone. A bound value of the wrong type raises others. */
const SYNTAX_ERROR = new RegExp(
  [
    /You have an error in your SQL syntax|SQLSTATE\[42(?:000|601)\]|SQLSyntaxErrorException|BadSqlGrammarException/,
    /unterminated quoted (?:string|identifier) at or near|syntax error at or near|PG::SyntaxError/,
    /Unclosed quotation mark (?:after|before) the character string|Incorrect syntax near/,
    /ORA-0(?:0907|0911|0933|1740|1756)|SQLCODE=-(?:10|104)\b|Syntax error (?:in string )?in query expression/,
    /unrecognized token: |near (?:"|\\"|&quot;|&#34;)[^\n]{1,200}?: syntax error|SQLITE_ERROR: incomplete input/,
    /malformed string: |unexpected token: [^\n]{1,200} in statement|Syntax error in SQL statement|QuerySyntaxException/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
const SORTS = /(?:^|_)(?:sort|order|orderby|sortby|column|col|field|dir|direction)(?:_|$)/;
const ID = /(?:^|_)id$/;
const COLUMN = /^(?:\w+[._])?(?:id|(?:user)?name|title|price|date|created|updated|at|asc|desc)(?: (?:asc|desc))?$/i;

const BY_ERROR = 'A stray quote in the value makes the database report a syntax error. The control gets none.';
const BY_CONDITION = 'The answer follows a condition added to the value: true in the proof, and false in the control.';
const BY_FUNCTION = 'The value may call an SQL function, as in the proof, but not an unknown one, as in the control.';

async function byError(subject: Subject): Promise<Proof | undefined> {
  const { point, markers, baseline, canary } = subject;
  if (!matchIn(canary.answer, SYNTAX_ERROR) || matchIn(baseline, SYNTAX_ERROR)) return undefined;
  return firstOf(["'", '"'], (quote) =>
    twice(async () => {
      const proof = await subject.send(point.value + markers.word() + quote);
      const error = matchIn(proof, SYNTAX_ERROR);
      if (error === undefined) return undefined;
      // Outside a string, two quotes are as wrong as one.
      const doubled = await subject.send(point.value + markers.word() + quote + quote);
      const control = matchIn(doubled, SYNTAX_ERROR) ? await subject.send(point.value) : doubled;
      if (matchIn(control, SYNTAX_ERROR)) return undefined;
      return { proof, control, seen: BY_ERROR, highlights: mark('response.body', error) };
    }),
  );
}

/** The statement goes on as it was written, with nothing cut off, so a write can only ever touch fewer rows. */
function narrowed(value: string, quote: string, condition: string): string {
  return `${value}${quote} AND ${condition}${quote && ` AND ${quote}a${quote} LIKE ${quote}a`}`;
}

function* contrastsFor(subject: Subject): Generator<Contrast> {
  const { point, markers, changed, broke, writes } = subject;
  const bare = isNumeric(point) ? [''] : [];
  const quotes = changed ? [...bare, "'", ...(broke ? ['"'] : [])] : [];
  const asBefore = keepsToBaseline(subject);
  for (const quote of quotes) {
    const value = (holds: boolean): string => narrowed(point.value, quote, equation(markers, holds));
    yield { value, promises: asBefore, seen: BY_CONDITION };
  }

  // Where the true value matches nothing, only a condition that widens the query shows. A write never gets one.
  if (!writes && !(changed && !broke && isNumeric(point))) {
    const inEitherQuote = (holds: boolean): string => {
      const condition = equation(markers, holds);
      return `${markers.word()}' OR ${condition} OR 'x" OR ${condition} OR "x'='y`;
    };
    const unquoted = (holds: boolean): string => `-${markers.number(4)} OR ${equation(markers, holds)}`;
    const promises = outdoesCanary(subject);
    yield { value: inEitherQuote, promises, seen: BY_CONDITION };
    // A crawl may have had no true value to put where a number belongs.
    const mayBeBare = isNumeric(point) || (!changed && point.role === 'input' && (!point.value || subject.isNamed(ID)));
    if (mayBeBare) yield { value: unquoted, promises, seen: BY_CONDITION };
  }

  const call = (holds: boolean): string => `${holds ? 'abs' : 'abz'}(${markers.number(4)})`;
  if (changed && (subject.isNamed(SORTS) || COLUMN.test(point.value)))
    yield { value: (holds) => `${point.value},${call(holds)}`, promises: asBefore, seen: BY_FUNCTION };
  for (const quote of broke && !hasFailed(subject.baseline) ? [...bare, "'"] : []) {
    const value = (holds: boolean): string => narrowed(point.value, quote, `0<${call(holds)}`);
    yield { value, promises: (answer) => !hasFailed(answer), seen: BY_FUNCTION };
  }
}

export const sqlInjection: PointCheck = {
  id: 'sql-injection',
  title: 'SQL injection',
  severity: 'high',
  cwe: 89,
  impact: 'Quotes, and true or false conditions. No delay, no second statement, and no OR in a write.',
  description:
    'The value becomes part of an SQL statement. An attacker can rewrite the statement, and so read, and often change, whatever the database account can.',
  remedy:
    'Bind every value as a parameter of a prepared statement. Choose names of columns and directions from a fixed list.',
  supersedes: ['database-error'],
  find: async (subject) =>
    (await byError(subject)) ?? firstOf(contrastsFor(subject), (contrast) => contrasts(subject, contrast)),
};
