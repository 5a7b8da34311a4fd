import { type ExchangeSummary, type Header, headerLine } from '../exchange.ts';
import type { MaskedExchange, MaskedMessage } from '../masked-exchange.ts';
import { countTokens, fit, fitLines, share, shorten, shortenTo } from './budget.ts';

type BodyPart = 'request' | 'response';

/** One stretch of a description, which can be told in more or fewer tokens. */
interface Part {
  full: string;
  cut(tokens: number): string;
}

const ROW_URL_CHARS = 160;
const INTRO_LINE_TOKENS = 120;
/** Room for the sentence that says what a cut left out. */
const NOTE_TOKENS = 45;

export function describeRow({ id, method, url, status, mediaType, size, source, annotation }: ExchangeSummary): string {
  const result =
    status === 0 ? ['failed'] : [status, shorten(mediaType.replace(/^(?:application|text)\//, ''), 40), `${size}B`];
  const tags = [annotation?.status ?? [], annotation?.tags ?? []].flat().map((tag) => `[${tag}]`);
  return [
    `#${id}`,
    shorten(method, 20),
    shorten(url, ROW_URL_CHARS),
    ...result,
    source === 'browser' ? '' : `(${source})`,
    shorten(tags.join(' '), 120),
  ]
    .filter((word) => word !== '')
    .join(' ');
}

export function describeOutcome({ id, request, response, error }: MaskedExchange): string {
  const result = response ? `${response.status} ${response.size}B` : `failed: ${error ?? 'no response'}`;
  return `#${id} ${request.method} ${shorten(request.url, ROW_URL_CHARS)} ${result}`;
}

export function describeBinary(message: MaskedMessage): string {
  return `[binary ${message.mediaType || 'data'}, ${message.size} bytes, sha256 ${message.sha256()}]`;
}

function headPart(firstLine: string, headers: readonly Header[]): Part {
  const lines = [firstLine, ...headers.filter(([name]) => !name.startsWith(':')).map(headerLine)];
  return {
    full: lines.join('\n'),
    cut: (tokens) => {
      const shares = share(
        lines.map((line) => countTokens(line, tokens)),
        tokens - NOTE_TOKENS,
      );
      const short = lines.map((line, index) => shorten(line, Math.max(60, fit(line, shares[index] ?? 0).length)));
      const kept = fitLines(short, tokens - NOTE_TOKENS / 2);
      const missing = lines.length - kept.length;
      return [
        ...kept,
        `[Cut${missing > 0 ? `, and ${missing} more headers` : ''}. Raise max_tokens in get_exchange.]`,
      ].join('\n');
    },
  };
}

function bodyPart(id: number, part: BodyPart, message: MaskedMessage): Part {
  const text = message.text() ?? describeBinary(message);
  const warning = message.incomplete ? `[Body incomplete: ${message.incomplete}.]` : '';
  const join = (...lines: string[]): string =>
    lines
      .filter(Boolean)
      .map((line) => `\n${line}`)
      .join('');
  return {
    full: join(text, warning),
    cut: (tokens) => {
      const start = fit(text, tokens - NOTE_TOKENS);
      const more = `[Cut at ${start.length} of ${text.length} characters. Read on: read_body id=${id} part=${part} offset=${start.length}]`;
      return join(start, more, warning);
    },
  };
}

function responseParts({ id, response }: MaskedExchange): Part[] {
  if (!response) return [];
  return [
    headPart(`${response.status} ${response.statusText}`.trim(), response.headers),
    bodyPart(id, 'response', response),
  ];
}

/** Each part has a budget of its own, so a huge header cannot crowd out a small response. */
function tell(intro: readonly string[], parts: readonly Part[], tokens: number): string {
  const opening = intro.map((line) => shortenTo(line, Math.max(INTRO_LINE_TOKENS, tokens / 16))).join('\n');
  const needs = parts.map(({ full }) => countTokens(full, tokens));
  const shares = share(needs, tokens - countTokens(opening) - 2 * parts.length);
  const told = parts.map((part, index) => (shares[index] === needs[index] ? part.full : part.cut(shares[index] ?? 0)));
  // Heads are at even places, and each opens a paragraph.
  return [opening, ...told.map((text, index) => (index % 2 === 0 ? `\n${text}` : text))].filter(Boolean).join('\n');
}

function notes({ error, remarks = [], annotation, response }: MaskedExchange): string[] {
  return [
    ...(error ? [`Failed: ${error}`] : []),
    ...(remarks.length > 0 ? [remarks.join(' ')] : []),
    ...(response?.status === 101 || response?.mediaType === 'text/event-stream'
      ? ['list_stream_messages gives its messages.']
      : []),
    ...(annotation?.comment ? [`Comment: ${annotation.comment}`] : []),
  ];
}

export function describeExchange(exchange: MaskedExchange, tokens: number): string {
  const { id, request, source, startedAt, durationMs, parentId } = exchange;
  const from = parentId === undefined ? '' : `, from #${parentId}`;
  const title = `#${id} ${source}${from}, ${new Date(startedAt).toISOString()}, ${Math.round(durationMs)} ms`;
  const requestParts = [
    headPart(`${request.method} ${request.url}`, request.headers),
    bodyPart(id, 'request', request),
  ];
  return tell([title, ...notes(exchange)], [...requestParts, ...responseParts(exchange)], tokens);
}

/** For a request just sent: the caller knows what it asked for, so only the answer is told in full. */
export function describeAnswer(intro: readonly string[], exchange: MaskedExchange, tokens: number): string {
  return tell(
    [...intro, ...notes({ ...exchange, error: exchange.response && exchange.error })],
    responseParts(exchange),
    tokens,
  );
}
