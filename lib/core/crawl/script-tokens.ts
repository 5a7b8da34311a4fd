import { type Token, tokenizer, tokTypes } from 'acorn';

/** Each new start after a syntax error may scan the rest of the script once more. */
const MOST_RESTARTS = 30;
const LONGEST_NAME = 200;

/** A `name` has its dots, as in `this.http.get`. A `join` is any way of adding to a string. */
export interface Piece {
  kind: 'text' | 'name' | 'join' | 'mark' | 'comment' | 'broken';
  value: string;
}

const JOIN: Piece = { kind: 'join', value: '+' };

function valueOf(token: Token): string {
  return 'value' in token && typeof token.value === 'string' ? token.value : token.type.label;
}

function* tokensOf(source: string): Generator<Token | Piece> {
  const comments: Piece[] = [];
  const onComment = (_: boolean, value: string): void => void comments.push({ kind: 'comment', value });
  let start = 0;
  for (let restarts = 0; start < source.length; restarts++) {
    if (restarts > MOST_RESTARTS) return yield { kind: 'broken', value: '' };
    let end = 0;
    try {
      for (const token of tokenizer(source.slice(start), { ecmaVersion: 'latest', onComment })) {
        if (comments.length > 0) yield* comments.splice(0);
        end = token.end;
        yield token;
      }
      return yield* comments;
    } catch (error) {
      yield* comments.splice(0);
      const at = error instanceof SyntaxError && 'pos' in error ? Number(error.pos) : 0;
      start += Math.max(end, at) + 1;
    }
  }
}

/** A script's tokens, with `+`, templates and `.concat()` all reduced to joins. */
export function* piecesOf(source: string): Generator<Piece> {
  let name = '';
  let last = tokTypes.eof;
  let isInConcat = false;
  for (const token of tokensOf(source)) {
    if ('kind' in token) {
      yield token;
      continue;
    }
    const { type } = token;
    const isMember = last === tokTypes.dot || last === tokTypes.questionDot;
    const wasBrace = last === tokTypes.braceR;
    last = type;
    if (type === tokTypes.dot || type === tokTypes.questionDot || type === tokTypes.backQuote) continue;
    if (isMember) {
      name = `${name}.${valueOf(token)}`.slice(-LONGEST_NAME);
      continue;
    }
    const opensConcat = type === tokTypes.parenL && name.endsWith('.concat');
    if (opensConcat) name = name.slice(0, -'.concat'.length);
    if (name !== '') yield { kind: 'name', value: name };
    name = type === tokTypes.name || type === tokTypes._this ? valueOf(token) : '';
    if (name !== '') continue;

    if (opensConcat || (isInConcat && type === tokTypes.comma) || type === tokTypes.dollarBraceL) yield JOIN;
    else if (type === tokTypes.template && wasBrace) yield* [JOIN, { kind: 'text', value: valueOf(token) } as const];
    else if (type === tokTypes.string || type === tokTypes.template) yield { kind: 'text', value: valueOf(token) };
    else if (type === tokTypes.plusMin && valueOf(token) === '+') yield JOIN;
    else if (type !== tokTypes.braceR && !(isInConcat && type === tokTypes.parenR))
      yield { kind: 'mark', value: valueOf(token) };
    if (type === tokTypes.parenL || type === tokTypes.parenR) isInConcat = opensConcat;
  }
  if (name !== '') yield { kind: 'name', value: name };
}
