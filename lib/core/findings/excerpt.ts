import { bodyText } from '../body-text.ts';
import { counted, shorten } from '../describe/budget.ts';
import { type Exchange, headerText, type Message } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { type MaskedMessage, maskExchange, withoutSlices } from '../masked-exchange.ts';
import type { Span } from '../secrets/handle.ts';
import type { Highlight } from './finding.ts';
import { locate } from './locate.ts';
import { type Stretch, stretchesOf } from './stretches.ts';

export type { Stretch };

export interface Excerpt {
  request: Stretch[];
  response: Stretch[];
}

const LONGEST_LINE = 400;
const MOST_HEADERS = 50;
const WHOLE_BODY = 1500;
/** Of a long body that has highlights, enough to tell what it is. */
const BODY_OPENING = 160;

interface MessageText {
  headers: string;
  body: string;
  /** Why `body` is not all that was sent. */
  lack: string | undefined;
}

interface ExchangeText {
  method: string;
  url: string;
  request: MessageText;
  response: (MessageText & { status: string }) | undefined;
  error: string | undefined;
}

function messageText(message: Message | MaskedMessage, lens: Lens | undefined): MessageText {
  const { size, incomplete } = 'body' in message ? { ...message.body, size: message.body.bytes.length } : message;
  const body = 'body' in message ? bodyText(message) : message.text();
  const lacks = [
    body === undefined && `binary body, ${counted(size, 'byte')}`,
    incomplete && `incomplete: ${lens?.text(incomplete) ?? incomplete}`,
  ];
  return { headers: headerText(message.headers), body: body ?? '', lack: lacks.filter(Boolean).join('; ') };
}

function exchangeText(exchange: Exchange, lens: Lens | undefined): ExchangeText {
  const { request, response, error } = lens ? maskExchange(exchange, withoutSlices(lens)) : exchange;
  return {
    method: request.method,
    url: request.url,
    request: messageText(request, lens),
    response: response && {
      ...messageText(response, lens),
      status: `HTTP ${response.status} ${response.statusText}`.trim(),
    },
    error,
  };
}

/** One long header must not push the others out, since a header's absence can be the evidence. */
function lineOpenings(text: string): Span[] {
  return text
    .matchAll(/\n?[^\n]+/g)
    .take(MOST_HEADERS)
    .map(({ index, 0: line }) => ({ start: index, end: index + Math.min(line.length, LONGEST_LINE) }))
    .toArray();
}

function remark(text: string): Stretch {
  return { text: `[${shorten(text, LONGEST_LINE)}]`, omitted: true };
}

function cutMessage(
  firstLine: readonly Stretch[],
  { headers, body, lack }: MessageText,
  marksIn: (part: 'headers' | 'body', text: string) => Span[],
): Stretch[] {
  const stretches = [...firstLine];
  if (headers)
    stretches.push({ text: '\n' }, ...stretchesOf(headers, lineOpenings(headers), marksIn('headers', headers)));
  if (body) {
    const marks = marksIn('body', body);
    const end = body.length > WHOLE_BODY && marks.length > 0 ? BODY_OPENING : WHOLE_BODY;
    stretches.push({ text: '\n\n' }, ...stretchesOf(body, [{ start: 0, end }], marks));
  }
  if (lack) stretches.push({ text: body ? '\n' : '\n\n' }, remark(lack));
  return joinPlain(stretches);
}

function joinPlain(stretches: readonly Stretch[]): Stretch[] {
  const isPlain = ({ marked, omitted }: Stretch): boolean => !marked && !omitted;
  const joined: Stretch[] = [];
  for (const stretch of stretches) {
    const last = joined.at(-1);
    if (last && isPlain(last) && isPlain(stretch)) last.text += stretch.text;
    else joined.push({ ...stretch });
  }
  return joined;
}

/** Masks the exchange once, however many excerpts are then cut from it. */
export function excerpter(exchange: Exchange, lens: Lens | undefined): (highlights: readonly Highlight[]) => Excerpt {
  const revision = lens?.revision;
  const first = exchangeText(exchange, lens);
  // A later part may have taught a value that an earlier one repeats.
  const { method, url, request, response, error } = revision === lens?.revision ? first : exchangeText(exchange, lens);

  return (highlights) => {
    const marksIn = (part: Highlight['part'], text: string): Span[] =>
      locate(
        text,
        highlights.flatMap((highlight) => (highlight.part === part ? highlight.text : [])),
        lens,
      );
    const requestLine = [
      { text: `${shorten(method, LONGEST_LINE)} ` },
      ...stretchesOf(url, [{ start: 0, end: LONGEST_LINE }], marksIn('url', url)),
    ];
    // The copy frees the body: a slice of a string keeps the whole of it alive.
    return structuredClone({
      request: cutMessage(requestLine, request, (part, text) => marksIn(`request.${part}`, text)),
      response: response
        ? cutMessage([{ text: shorten(response.status, LONGEST_LINE) }], response, (part, text) =>
            marksIn(`response.${part}`, text),
          )
        : [remark(error ? `no response: ${error}` : 'no response')],
    });
  };
}

/** The request and the response as text of a bounded length, with what is long cut to the highlights' surroundings. */
export function excerpt(exchange: Exchange, highlights: readonly Highlight[], lens: Lens | undefined): Excerpt {
  return excerpter(exchange, lens)(highlights);
}
