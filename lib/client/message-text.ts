import { bodyText } from '../core/body-text.ts';
import { type Exchange, type Header, headerLine, mediaType, type Message } from '../core/exchange.ts';
import { formatCount } from './format.ts';
import { prettyJson } from './pretty-json.ts';

export type Syntax = 'json' | 'html' | 'xml' | 'javascript' | 'css' | 'form';

/** A message, and the text that stands above its body. */
export interface ShownMessage {
  head: string;
  message: Message;
}

const SYNTAXES: readonly [RegExp, Syntax][] = [
  [/json/, 'json'],
  [/html/, 'html'],
  [/xml/, 'xml'],
  [/(?:java|ecma)script/, 'javascript'],
  [/css/, 'css'],
  [/x-www-form-urlencoded/, 'form'],
];

/** JSON is often served under another type, so the text has a say. */
export function syntaxOf({ headers }: Pick<Message, 'headers'>, text: string): Syntax | undefined {
  if (/^\s*(?:\{\s*"|\[\s*[[{"\d])/.test(text.slice(0, 100))) return 'json';
  const type = mediaType(headers);
  return SYNTAXES.find(([pattern]) => pattern.test(type))?.[1];
}

function withHead(firstLine: string, message: Message): ShownMessage {
  const lines = message.headers.map(headerLine);
  return { head: [firstLine, ...lines].join('\n'), message };
}

export function shownRequest({ request }: Exchange): ShownMessage {
  return withHead(`${request.method} ${request.url}`, request);
}

export function shownResponse({ response }: Exchange): ShownMessage | undefined {
  return (
    response &&
    withHead(`${response.protocol.toUpperCase()} ${response.status} ${response.statusText}`.trim(), response)
  );
}

/** One decoded field a line. */
export function prettyForm(text: string): string {
  return Array.from(new URLSearchParams(`&${text}`), ([name, value]) => `${name} = ${value}`).join('\n');
}

/**
 * What a diff compares. The browser decides the order and case of header names, so those are set aside. Bodies whose
 * text does not hold every byte are told apart by their hashes.
 */
export async function comparableText(shown: ShownMessage | undefined): Promise<string> {
  if (shown === undefined) return '(no response)';
  const { bytes, incomplete } = shown.message.body;
  const text = bodyText(shown.message);
  const headers = shown.message.headers
    .map(([name, value]): Header => [name.toLowerCase(), value])
    .toSorted(([a], [b]) => a.localeCompare(b));
  const parts = [withHead(shown.head.split('\n', 1).join(), { ...shown.message, headers }).head];
  if (text) parts.push(prettyJson(text) ?? text);
  if (text === undefined || text.includes('\uFFFD')) {
    const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)).toHex();
    parts.push(`(binary data: ${formatCount(bytes.length, 'byte')}, SHA-256 ${hash})`);
  }
  if (incomplete !== undefined) parts.push(`(incomplete: ${incomplete})`);
  return parts.join('\n\n');
}
