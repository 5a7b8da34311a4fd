import { exactText, textBody, toByteString } from '../body-text.ts';
import { headerLine, headerValue, type HttpRequest } from '../exchange.ts';
import { HTTP_TOKEN } from '../request/sendable.ts';
import { hexEscape } from './body-notation.ts';
import { portable } from './tab-request.ts';

/** Linux takes at most 128 KiB in one argument. */
const MAX_ARGUMENT_BYTES = 100_000;
/** A terminal acts on control characters as they are pasted, and format characters can hide or reorder text. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;

function quoteBytes(bytes: string): string {
  const escaped = bytes.replace(/[^ -~]|[\\'!]/g, (byte) => {
    if (byte === '\n' || byte === '\r') return byte === '\n' ? '\\n' : '\\r';
    return byte === '\\' ? '\\\\' : hexEscape(byte);
  });
  return `$'${escaped}'`;
}

/** One shell word, whatever the text holds. */
function quote(text: string): string {
  return UNSEEN.test(text) ? quoteBytes(toByteString(textBody(text).bytes)) : `'${text.replaceAll("'", `'\\''`)}'`;
}

function asCurl({ method, url, headers, body: { bytes } }: HttpRequest): string {
  const hasBody = bytes.length > 0;
  const isPiped = bytes.includes(0) || bytes.length > MAX_ARGUMENT_BYTES;
  const text = exactText(bytes);
  const data = (): string => `--data-raw ${text === undefined ? quoteBytes(toByteString(bytes)) : quote(text)}`;
  const methodOption = method === 'HEAD' && !hasBody ? '--head' : `-X ${quote(method)}`;
  const words = [
    `${isPiped ? `printf %s ${bytes.toBase64()} | base64 -d | ` : ''}curl ${quote(url)}`,
    /[[\]{}]/.test(url) && '--globoff',
    /\/\.\.?(?:[/?]|$)/.test(url) && '--path-as-is',
    method !== (hasBody ? 'POST' : 'GET') && methodOption,
    ...headers.map(([name, value]) => `-H ${quote(value.trim() === '' ? `${name};` : `${name}: ${value}`)}`),
    hasBody && headerValue(headers, 'content-type') === undefined && `-H 'Content-Type:'`,
    headerValue(headers, 'accept-encoding') !== undefined && '--compressed',
    hasBody && (isPiped ? '--data-binary @-' : data()),
  ];
  return words.filter(Boolean).join(' \\\n  ');
}

function literal(text: string): string {
  return JSON.stringify(text).replace(new RegExp(UNSEEN, 'gu'), (unseen) =>
    unseen.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}

function asFetch({ method, url, headers, body: { bytes } }: HttpRequest): string {
  const text = exactText(bytes);
  const body =
    text === undefined ? `Uint8Array.from(atob("${bytes.toBase64()}"), (c) => c.charCodeAt(0))` : literal(text);
  return [
    `await fetch(${literal(url)}, {`,
    `  method: ${literal(method)},`,
    '  headers: [',
    ...headers.map(([name, value]) => `    [${literal(name)}, ${literal(value)}],`),
    '  ],',
    ...(bytes.length > 0 ? [`  body: ${body},`] : []),
    // A page may not set Cookie itself.
    `  credentials: "${headerValue(headers, 'cookie') === undefined ? 'omit' : 'include'}",`,
    '});',
  ].join('\n');
}

function asRaw({ method, url, headers, body: { bytes } }: HttpRequest): string {
  const text = exactText(bytes);
  if (text === undefined || text.includes('\0'))
    throw new Error('The body is binary, and raw text would spoil it. Copy it as curl or fetch.');
  const [, host = '', target = ''] = /^[^/]*\/\/(?:[^/?#]*@)?([^/?#]*)([^#]*)/.exec(url) ?? [];
  return [
    `${method} ${target.startsWith('/') ? '' : '/'}${target} HTTP/1.1`,
    ...(headerValue(headers, 'host') === undefined ? [`Host: ${host}`] : []),
    ...headers.map(headerLine),
    ...(bytes.length > 0 ? [`Content-Length: ${bytes.length}`] : []),
    '',
    text,
  ].join('\r\n');
}

const FORMATS = { curl: asCurl, fetch: asFetch, raw: asRaw };

export function formatRequest(given: HttpRequest, format: keyof typeof FORMATS): string {
  const request = portable({ ...given, url: given.url.replace(/^ws/i, 'http') });
  const { method, url, headers, body } = request;
  // curl would take an address that starts with a dash as an option, and a header that starts with @ as a file.
  if (!/^https?:\/\//i.test(url)) throw new Error('Only a request with a whole http or https URL can be copied.');
  const badName = [method, ...headers.map(([name]) => name)].find((name) => !HTTP_TOKEN.test(name));
  if (badName !== undefined) throw new Error(`"${badName.slice(0, 40)}" is not a valid method or header name.`);
  if (/[\0\r\n]/.test(url + headers.join())) throw new Error('The URL or a header holds a line break or a NUL.');
  if (body.incomplete) throw new Error(`The body is incomplete (${body.incomplete}), so a copy would not be the same.`);
  return FORMATS[format](request);
}
