import {
  boundary,
  CONTENT_TOKENS,
  counted,
  countTokens,
  fit,
  fitLines,
  shorten,
  shortenTo,
} from '../core/describe/budget.ts';
import { describeBinary } from '../core/describe/exchange.ts';
import type { MaskedStreamMessage } from '../core/masked-exchange.ts';
import { selectMarkup } from '../core/select/css.ts';
import { selectJson, type Selection } from '../core/select/json-path.ts';
import type { Handler } from './handler.ts';

const MATCH_CONTEXT_CHARS = 80;
const LEAST_TOKENS_A_RESULT = 150;
const MESSAGES_AT_ONCE = 200;
const MOST_MESSAGES_SEARCHED = 20_000;

function readRange(text: string, offset: number, length: number | undefined, argument = 'offset'): string {
  if (offset > 0 && offset >= text.length) throw new Error(`It has only ${text.length} characters. Lower ${argument}.`);
  const start = boundary(text, offset);
  const rest = text.slice(start);
  const wanted = length === undefined ? fit(rest, CONTENT_TOKENS) : text.slice(start, boundary(text, offset + length));
  // A range that ends inside the first character or handle still moves on.
  const piece = wanted || (/^(?:\{\{secret:\d+\}\}|.)/su.exec(rest)?.[0] ?? '');
  const end = start + piece.length;
  if (piece.length === text.length) return text || '[The body is empty.]';
  return `${piece}\n[Characters ${start} to ${end} of ${text.length}.${end < text.length ? ` Read on with ${argument}=${end}.` : ''}]`;
}

function excerpt(text: string, index: number, length: number): string {
  const from = boundary(text, Math.max(0, index - MATCH_CONTEXT_CHARS));
  return text.slice(from, boundary(text, index + length + MATCH_CONTEXT_CHARS)).replace(/\s+/g, ' ');
}

function readMatches(text: string, match: string, offset: number): string {
  const pattern = new RegExp(RegExp.escape(match), 'gi');
  const places: number[] = [];
  let count = 0;
  pattern.lastIndex = offset;
  // No more can be shown than there are tokens, so the rest are only counted.
  while (pattern.test(text)) if (count++ < CONTENT_TOKENS) places.push(pattern.lastIndex - match.length);
  const excerpts = places
    .values()
    .map((index) => shortenTo(`@${index}: ${excerpt(text, index, match.length)}`, CONTENT_TOKENS));
  const shown = fitLines(excerpts, CONTENT_TOKENS);
  const more = shown.length < count ? [`[Read on with offset=${places[shown.length]}.]`] : [];
  return [`${counted(count, 'match', 'matches')} in ${text.length} characters`, ...shown, ...more].join('\n');
}

/** `length` asks for that many characters of each result. */
function readSelection(selection: Selection, offset: number, length: number | undefined): string {
  const { count } = selection;
  const budget = Math.max(CONTENT_TOKENS, length ?? 0);
  const each = Math.max(LEAST_TOKENS_A_RESULT, Math.floor(budget / Math.max(count - offset, 1)) - 15);
  const lines: string[] = [];
  let [spent, isCut] = [0, false];
  for (let index = offset; index < count; index++) {
    const { label, text } = selection.at(index);
    const whole = `${label}: ${text}`;
    const line = length === undefined ? shortenTo(whole, each) : `${label}: ${shorten(text, length)}`;
    spent += countTokens(line) + 1;
    if (spent > budget && lines.length > 0) break;
    isCut ||= line !== whole;
    lines.push(line);
  }
  const next = offset + lines.length;
  return [
    counted(count, 'result'),
    ...lines,
    ...(isCut ? ['[To read what was cut, select less or raise length.]'] : []),
    ...(next < count ? [`[${count - next} more: offset=${next}]`] : []),
  ].join('\n');
}

export const readBody: Handler<'read_body'> = async (args, { traffic }) => {
  const { id, part, offset = 0, length, match, json_path, selector } = args;
  if ([match, json_path, selector].filter(Boolean).length > 1)
    throw new Error('Give only one of match, json_path and selector.');
  const exchange = await traffic.require(id);
  const message = exchange[part];
  if (!message) throw new Error(`#${id} has no response: ${exchange.error ?? 'none arrived'}.`);
  const warning = message.incomplete && `[Body incomplete: ${message.incomplete}.]`;
  const text = message.text();
  if (text === '' && warning) return warning;

  const read = (): string => {
    if (text === undefined) return describeBinary(message);
    if (json_path) return readSelection(selectJson(text, json_path), offset, length);
    if (selector)
      return readSelection(selectMarkup(text, selector, /(?<!xhtml\+)xml$/.test(message.mediaType)), offset, length);
    return match ? readMatches(text, match, offset) : readRange(text, offset, length);
  };
  return warning ? `${read()}\n${warning}` : read();
};

function messageHead({ at, direction, kind }: MaskedStreamMessage, index: number): string {
  return `${index} ${new Date(at).toISOString().slice(11, 23)} ${direction}${kind === 'text' ? '' : ` ${shorten(kind, 40)}`}:`;
}

function messageLine(message: MaskedStreamMessage, index: number, wanted: RegExp | undefined): string | undefined {
  const text = message.text();
  const found = wanted?.exec(text ?? '');
  if (found === null) return undefined;
  const whole = text ?? describeBinary(message);
  const start = shortenTo(whole, LEAST_TOKENS_A_RESULT);
  const shown =
    found && start !== whole ? `…${excerpt(whole, found.index, found[0].length)}…` : start.replace(/\s+/g, ' ');
  return `${messageHead(message, index)} ${shown}${message.incomplete ? ` [incomplete: ${message.incomplete}]` : ''}`;
}

export const listStreamMessages: Handler<'list_stream_messages'> = async (args, { traffic }) => {
  const { id, offset = 0, limit, match, from } = args;
  const {
    total,
    rows: [first],
  } = await traffic.streamMessages(id, { offset, limit: 1 });
  if (total === 0)
    return `#${id} has no stream messages. Find streams with search_traffic: type:websocket OR type:event-stream.`;
  if (!first) throw new Error(`#${id} has only ${counted(total, 'message')}. Lower offset.`);
  if (from !== undefined)
    return `${messageHead(first, offset)}\n${readRange(first.text() ?? describeBinary(first), from, undefined, 'from')}`;

  const wanted = match === undefined ? undefined : new RegExp(RegExp.escape(match), 'i');
  const lines: string[] = [];
  let [next, left] = [offset, limit === undefined ? CONTENT_TOKENS : Infinity];
  const isFull = (): boolean => left < 0 || lines.length === limit;
  while (!isFull() && next < Math.min(total, offset + MOST_MESSAGES_SEARCHED)) {
    const { rows } = await traffic.streamMessages(id, { offset: next, limit: MESSAGES_AT_ONCE });
    if (rows.length === 0) break;
    for (const message of rows) {
      const line = messageLine(message, next, wanted);
      left -= line === undefined ? 0 : countTokens(line) + 1;
      if (isFull() && lines.length > 0) break;
      if (line !== undefined) lines.push(line);
      next++;
    }
  }
  return [
    `${counted(total, 'message')}${wanted ? `; ${lines.length} of the ${next - offset} searched match` : ''}`,
    ...lines,
    ...(lines.some((line) => line.includes('…'))
      ? ['[To read one whole, give its number as offset, and from=0.]']
      : []),
    ...(next < total ? [`[${total - next} more: offset=${next}]`] : []),
  ].join('\n');
};
