import { bodyText } from '../body-text.ts';
import { type Exchange, headerValue, mediaType } from '../exchange.ts';
import type { Lens } from '../lens.ts';
import { findMarker } from './markers.ts';

const MAX_READ_CHARS = 2_000_000;

/** An exchange as checks read it. */
export interface Answer {
  exchange: Exchange;
  /** 0 when there was no response. */
  status: number;
  /** The real body. It is searched only for what a check chose, such as its own marker. */
  text: string;
  /** The masked body and redirect. Whatever a caller can steer is held against this, so that an audit is no oracle. */
  shown: string;
  /** The values that were put into the request. */
  sent: string;
  /** The page that a write redirected to. */
  landing?: Answer;
}

export function answerOf(exchange: Exchange, lens: Pick<Lens, 'body' | 'url'>): Answer {
  const { response } = exchange;
  if (!response) return { exchange, status: 0, text: '', shown: '', sent: '' };
  const location = lens.url(headerValue(response.headers, 'location') ?? '');
  const shown = lens.body(response) ?? `${response.body.bytes.length} bytes`;
  const text = (bodyText(response) ?? '').slice(0, MAX_READ_CHARS);
  return { exchange, status: response.status, text, shown: `${location} ${shown.slice(0, MAX_READ_CHARS)}`, sent: '' };
}

/** What a user would be looking at afterwards. */
export function pageOf(answer: Answer): Answer {
  return answer.landing ?? answer;
}

export function headerOf({ exchange }: Answer, name: string): string | undefined {
  return headerValue(exchange.response?.headers ?? [], name);
}

export function typeOf({ exchange }: Answer): string {
  return mediaType(exchange.response?.headers ?? []);
}

export function hasFailed({ status }: Answer): boolean {
  return status === 0 || status >= 500;
}

export function isRedirect({ status }: Answer): boolean {
  return status >= 300 && status < 400;
}

/** Whether a browser would render it as markup. */
export function isPage(answer: Answer): boolean {
  const isDownload = /^\s*attachment/i.test(headerOf(answer, 'content-disposition') ?? '');
  return /^(?:|text\/html|application\/xhtml\+xml)$/.test(typeOf(answer)) && !isDownload && !isRedirect(answer);
}

/** The first match in the answer, or in the page that it led to. */
export function matchIn(answer: Answer, pattern: RegExp): string | undefined {
  return (pattern.exec(answer.text) ?? pattern.exec(pageOf(answer).text))?.[0];
}

export function isInHeaders({ exchange }: Answer, marker: string): boolean {
  return exchange.response?.headers.some(([, value]) => findMarker(value, marker) >= 0) ?? false;
}
