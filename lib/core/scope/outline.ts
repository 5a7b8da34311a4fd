// An outline shows what a regular expression spells out. It is the expression's literal text in lower case, with
// `^` and `$` for anchors, `?` for an unescaped dot and `*` for anything else that varies. There is one outline for
// each way through the alternatives: `^(www\.)?a.test` has `^www.a?test` and `^a?test`.

const MAX_OUTLINES = 2000;
const MAX_DEPTH = 50;

const TOKEN = new RegExp(
  [
    /\\Q.*?(?:\\E|$)/,
    /\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]{1,3}|\\./,
    /\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]/,
    /\(\?[a-zA-Z-]*[:)]|\(\?P?<\w+>/,
    /(?:[*+?]|\{\d+(?:,\d*)?\})\??/,
    /./,
  ]
    .map((part) => part.source)
    .join('|'),
  'gs',
);
const QUANTIFIER = /^([*+?]|\{\d)/;
const FLAGS = /^\(\?[a-zA-Z-]*\)$/;

/** The source must be a valid expression. */
export function outlines(source: string): string[] {
  const tokens = (source.match(TOKEN) ?? []).filter((token) => !FLAGS.test(token)).flatMap(unquote);
  return alternatives(tokens.toReversed(), 0);
}

function unquote(token: string): string[] {
  if (!token.startsWith('\\Q')) return [token];
  return Array.from(token.slice(2).replace(/\\E$/, ''), (character) => character.replace(/\W/, '\\$&'));
}

/** Takes tokens from the end of `pending`, as far as the bracket that closes the current group. */
function alternatives(pending: string[], depth: number): string[] {
  const finished: string[] = [];
  let current = [''];
  for (let token = pending.pop(); token !== undefined && token !== ')'; token = pending.pop()) {
    if (token === '|') {
      finished.push(...current);
      current = [''];
      continue;
    }
    const isGroup = token.startsWith('(');
    if (isGroup && depth === MAX_DEPTH) throw tooComplex();
    let choices = isGroup ? alternatives(pending, depth + 1) : [outlineOf(token)];
    const quantifier = pending.at(-1) ?? '';
    if (QUANTIFIER.test(quantifier)) {
      pending.pop();
      choices = repeat(choices, quantifier);
    }
    if (finished.length + current.length * choices.length > MAX_OUTLINES) throw tooComplex();
    current = current.flatMap((start) => choices.map((choice) => start + choice));
  }
  return [...new Set([...finished, ...current])];
}

function outlineOf(token: string): string {
  if (token === '.') return '?';
  if (token === '^' || token === '\\A') return '^';
  if (token === '$' || token === '\\z') return '$';
  const literal = /^(?:\\(\W)|\[\\?(\.)\]|(.))$/s.exec(token)?.slice(1).join('');
  return literal === undefined || '^$?*'.includes(literal) ? '*' : literal.toLowerCase();
}

function repeat(choices: string[], quantifier: string): string[] {
  if (choices.every((choice) => /^[?*]+$/.test(choice))) return ['*'];
  const present = quantifier.startsWith('?') ? choices : choices.map((choice) => `*${choice}`);
  return /^([?*]|\{0)/.test(quantifier) ? ['', ...present] : present;
}

function tooComplex(): Error {
  return new Error('The regular expression has too many alternatives or nested groups. Split it into several rules.');
}
