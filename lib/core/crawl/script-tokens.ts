import { type Token, tokenizer, tokTypes } from 'acorn';

/** Each new start after a syntax error may scan the rest of the script once more. */
const MOST_RESTARTS = 30;
const LONGEST_NAME = 200;
const LONGEST_LIST = 40;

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

function* plainPiecesOf(source: string): Generator<Piece> {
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
    if (name !== '' && valueOf(token) === '+=' && type === tokTypes.assign) {
      yield* [{ kind: 'mark', value: '=' }, { kind: 'name', value: name }, JOIN] as const;
      name = '';
      continue;
    }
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

const isMark = ({ kind, value }: Piece, mark: string): boolean => kind === 'mark' && value === mark;

/** Gives the pieces of `[a, "b"].join("/")` as those of `a + "/" + "b"`, if that is what they are. */
function joinedList(pieces: readonly Piece[]): Piece[] | undefined {
  const [end, call, , glue] = pieces.slice(-5);
  if (!end || !isMark(end, ']') || call?.value !== '.join' || glue?.kind !== 'text' || !/^\/?$/.test(glue.value))
    return undefined;
  return pieces.slice(1, -5).flatMap((piece) => (isMark(piece, ',') ? [JOIN, glue, JOIN] : [piece]));
}

/** A script's tokens, with `+`, `+=`, templates, `.concat()` and `.join()` all reduced to joins. */
export function* piecesOf(source: string): Generator<Piece> {
  const list: Piece[] = [];
  for (const piece of plainPiecesOf(source)) {
    const opens = isMark(piece, '[');
    if (opens || list.length > LONGEST_LIST) yield* list.splice(0);
    if (opens || list.length > 0) list.push(piece);
    else yield piece;
    if (list.length > 0 && isMark(piece, ')')) {
      yield* joinedList(list) ?? list;
      list.length = 0;
    }
  }
  yield* list;
}
